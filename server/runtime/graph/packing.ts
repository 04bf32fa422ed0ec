import type { EncoderConfig } from '../checkpoint/encoderConfig';
import type { Tokens } from '../tokenizer/tokenizer';
import { MASKED, relationOf } from './distances';

/**
 * A batch's tokens lie end to end, so the linear layers compute no padding. Only attention sees a grid of
 * texts by slots, and these inputs say how to lay the tokens out on it and collect them again.
 */
export const PACKED_INPUTS = {
  positions: ['tokens'],
  types: ['tokens'],
  /** The indexes of the tokens to give outputs for. */
  picked: ['picks'],
  /** For each head of each slot, the row of [tokens * heads] that fills it. */
  spread: ['texts', 'heads', 'slots'],
  /** For each head of each token, its row of [texts * heads * slots]. */
  collect: ['tokens', 'heads'],
  /** Added to attention scores: zero for a token, far below for an empty slot. */
  mask: ['texts', 'all_heads', 'all_queries', 'slots'],
  /** The tokens that a convolution reads for each token. Beyond its text, that is one past the batch's last. */
  neighbours: ['tokens', 'taps'],
  /** What the model makes of each distance from a key to a query that the grid allows, lowest first. */
  relations: ['distances'],
  /** For each query and key, the index of their distance: in that list, and in a table of slots by distances. */
  distanceIndexes: ['slots', 'slots'],
  distancesByQuery: ['slots', 'slots'],
  distancesByKey: ['slots', 'slots'],
};

/** Each input is made only if a graph asks for it. */
export type PackedBatch = Record<keyof typeof PACKED_INPUTS, () => { data: Int32Array; shape: number[] }>;

const SLOT_STEP = 16;

/**
 * The width of a text's attention grid. Texts share a batch only if it is the same for each, so that a text
 * goes through the very same arithmetic in any company.
 */
export function slotsFor(tokens: number): number {
  return Math.ceil(tokens / SLOT_STEP) * SLOT_STEP;
}

/** `picks` lists positions in each text. Without it, each first token is picked. */
export function pack(batch: Tokens[], config: EncoderConfig, picks?: number[][]): PackedBatch {
  const { heads } = config;
  const texts = batch.map(({ ids }) => ids);
  const slots = slotsFor(Math.max(...texts.map((ids) => ids.length)));
  const positions = texts.flatMap((text) => positionsOf(text, config));
  const input = (...shape: number[]) => ({ data: new Int32Array(shape.reduce((a, b) => a * b)), shape });
  const picked: number[] = [];
  const spread = input(texts.length, heads, slots);
  const collect = input(positions.length, heads);
  const mask = input(texts.length, 1, 1, slots);

  let first = 0;
  texts.forEach(({ length }, text) => {
    for (const position of picks?.[text] ?? [0]) picked.push(first + position);
    mask.data.fill(MASKED, text * slots + length, (text + 1) * slots);
    for (let head = 0; head < heads; head++) {
      for (let slot = 0; slot < length; slot++) {
        const gridRow = (text * heads + head) * slots + slot;
        const tokenRow = (first + slot) * heads + head;
        spread.data[gridRow] = tokenRow;
        collect.data[tokenRow] = gridRow;
      }
    }
    first += length;
  });

  const distances = 2 * slots - 1;
  const list = (values: number[], ...shape: number[]) => ({
    data: Int32Array.from(values),
    shape: shape.length > 0 ? shape : [values.length],
  });
  const distanceIndexes = (queryStep: number, keyStep: number) => {
    const square = input(slots, slots);
    for (let query = 0; query < slots; query++) {
      for (let key = 0; key < slots; key++)
        square.data[query * slots + key] = query * queryStep + key * keyStep + query - key + slots - 1;
    }
    return square;
  };
  const taps = config.convolution?.size ?? 0;
  return {
    positions: () => list(positions),
    types: () => list(batch.flatMap(({ ids, types }) => types ?? ids.map(() => 0))),
    picked: () => list(picked),
    spread: () => spread,
    collect: () => collect,
    mask: () => mask,
    neighbours: () => list(neighboursOf(texts, taps), positions.length, taps),
    relations: () =>
      list(Array.from({ length: distances }, (_, index) => relationOf(index - slots + 1, config))),
    distanceIndexes: () => distanceIndexes(0, 0),
    distancesByQuery: () => distanceIndexes(distances, 0),
    distancesByKey: () => distanceIndexes(0, distances),
  };
}

function positionsOf(ids: number[], { positionsFollow: paddingId }: EncoderConfig): number[] {
  if (paddingId === undefined) return ids.map((_, position) => position);
  let position = paddingId;
  return ids.map((id) => (id === paddingId ? paddingId : ++position));
}

function neighboursOf(texts: number[][], taps: number): number[] {
  const owners = texts.flatMap((ids, text) => ids.map(() => text));
  return owners.flatMap((owner, token) =>
    Array.from({ length: taps }, (_, tap) => {
      const neighbour = token + tap - (taps - 1) / 2;
      return owners[neighbour] === owner ? neighbour : owners.length;
    }),
  );
}

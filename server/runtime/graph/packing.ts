import { sum } from '../../numbers';
import type { StackConfig } from '../checkpoint/stackConfig';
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

export interface Integers {
  data: Int32Array;
  shape: number[];
}

/** Each input is made only if a graph asks for it. */
export type Packed<Inputs> = Record<keyof Inputs, () => Integers>;

const SLOT_STEP = 16;

/**
 * The width of a text's attention grid. Texts share a batch only if it is the same for each, so that a text
 * goes through the very same arithmetic in any company.
 */
export function slotsFor(tokens: number): number {
  return Math.ceil(tokens / SLOT_STEP) * SLOT_STEP;
}

export function zeros(...shape: number[]): Integers {
  return { data: new Int32Array(shape.reduce((a, b) => a * b)), shape };
}

export function list(values: number[], ...shape: number[]): Integers {
  return { data: Int32Array.from(values), shape: shape.length > 0 ? shape : [values.length] };
}

/** For each head of each slot, the row that fills it. `tokens` has each text's tokens, which take `stride` rows each. */
export function gridOf(tokens: number[][], heads: number, slots: number, stride = heads): Integers {
  const grid = zeros(tokens.length, heads, slots);
  tokens.forEach((own, text) => {
    for (let head = 0; head < heads; head++) {
      const start = (text * heads + head) * slots;
      for (let slot = 0; slot < own.length; slot++)
        grid.data[start + slot] = (own[slot] ?? 0) * stride + head;
    }
  });
  return grid;
}

/** The indexes of each text's tokens, when texts of these lengths lie end to end. */
export function endToEnd(lengths: number[]): number[][] {
  let next = 0;
  return lengths.map((length) => Array.from({ length }, () => next++));
}

/** The way onto the grid for tokens that lie end to end, and the way back. */
export function layOut(lengths: number[], heads: number, slots: number) {
  const collect = zeros(sum(lengths), heads);
  let row = 0;
  lengths.forEach((length, text) => {
    for (let slot = 0; slot < length; slot++) {
      for (let head = 0; head < heads; head++) collect.data[row++] = (text * heads + head) * slots + slot;
    }
  });
  return { spread: gridOf(endToEnd(lengths), heads, slots), collect };
}

export function paddingMask(lengths: number[], slots: number): Integers {
  const mask = zeros(lengths.length, 1, 1, slots);
  lengths.forEach((length, text) => mask.data.fill(MASKED, text * slots + length, (text + 1) * slots));
  return mask;
}

/** `picks` lists positions in each text. Without it, each first token is picked. */
export function pack(batch: Tokens[], config: StackConfig, picks?: number[][]): Packed<typeof PACKED_INPUTS> {
  const texts = batch.map(({ ids }) => ids);
  const lengths = texts.map(({ length }) => length);
  const slots = slotsFor(Math.max(...lengths));
  const positions = texts.flatMap((text) => positionsOf(text, config));
  const { spread, collect } = layOut(lengths, config.heads, slots);
  const picked = endToEnd(lengths).flatMap(([first = 0], text) =>
    (picks?.[text] ?? [0]).map((position) => first + position),
  );

  const distances = 2 * slots - 1;
  const distanceIndexes = (queryStep: number, keyStep: number) => {
    const square = zeros(slots, slots);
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
    mask: () => paddingMask(lengths, slots),
    neighbours: () => list(neighboursOf(texts, taps), positions.length, taps),
    relations: () =>
      list(Array.from({ length: distances }, (_, index) => relationOf(index - slots + 1, config))),
    distanceIndexes: () => distanceIndexes(0, 0),
    distancesByQuery: () => distanceIndexes(distances, 0),
    distancesByKey: () => distanceIndexes(0, distances),
  };
}

function positionsOf(
  ids: number[],
  { positionsFollow: paddingId, firstPosition = 0 }: StackConfig,
): number[] {
  if (paddingId === undefined) return ids.map((_, position) => firstPosition + position);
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

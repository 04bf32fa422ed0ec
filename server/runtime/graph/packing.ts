import type { EncoderConfig } from '../checkpoint/config';

/**
 * A batch's tokens lie end to end, so the linear layers compute no padding. Only attention sees a grid of
 * texts by slots, and these inputs say how to lay the tokens out on it and collect them again.
 */
export const PACKED_INPUTS = {
  positions: ['tokens'],
  /** The indexes of the tokens to give outputs for. */
  picked: ['picks'],
  /** For each head of each slot, the row of [tokens * heads] that fills it. */
  spread: ['texts', 'heads', 'slots'],
  /** For each head of each token, its row of [texts * heads * slots]. */
  collect: ['tokens', 'heads'],
  /** Added to attention scores: zero for a token, far below for an empty slot. */
  mask: ['texts', 'all_heads', 'all_queries', 'slots'],
};

export type PackedBatch = Record<keyof typeof PACKED_INPUTS, { data: Int32Array; shape: number[] }>;

const SLOT_STEP = 16;
const MASKED = -1e9;

/**
 * The width of a text's attention grid. Texts share a batch only if it is the same for each, so that a text
 * goes through the very same arithmetic in any company.
 */
export function slotsFor(tokens: number): number {
  return Math.ceil(tokens / SLOT_STEP) * SLOT_STEP;
}

/** `picks` lists positions in each text. Without it, each first token is picked. */
export function pack(texts: number[][], config: EncoderConfig, picks?: number[][]): PackedBatch {
  const { heads } = config;
  const slots = slotsFor(Math.max(...texts.map((ids) => ids.length)));
  const positions = Int32Array.from(texts.flatMap((text) => positionsOf(text, config)));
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
  const list = (data: Int32Array) => ({ data, shape: [data.length] });
  return { positions: list(positions), picked: list(Int32Array.from(picked)), spread, collect, mask };
}

function positionsOf(ids: number[], { architecture, paddingId }: EncoderConfig): number[] {
  if (!architecture.positionsFollowPadding) return ids.map((_, position) => position);
  let position = paddingId;
  return ids.map((id) => (id === paddingId ? paddingId : ++position));
}

import type { DisentangledAttention, EncoderConfig } from '../checkpoint/encoderConfig';

/** Added to an attention score to rule its key out. */
export const MASKED = -1e9;

/** MPNet's buckets are not settings. For each direction, it has this many exact ones and as many on a log scale. */
const EXACT_BUCKETS = 8;

/**
 * What a model makes of a query that lies `distance` tokens after its key: a row of its table of distances,
 * or for a local window, what to add to their score.
 */
export function relationOf(distance: number, { relative }: EncoderConfig): number {
  switch (relative?.kind) {
    case 'biased':
      return biasRow(distance);
    case 'disentangled':
      return embeddingRow(distance, relative);
    default:
      return Math.abs(distance) > (relative?.reach ?? Infinity) ? MASKED : 0;
  }
}

function biasRow(distance: number): number {
  const gap = Math.abs(distance);
  // Beyond the exact buckets, each doubling takes two.
  const bucket = gap < EXACT_BUCKETS ? gap : EXACT_BUCKETS + Math.floor(2 * Math.log2(gap / EXACT_BUCKETS));
  return Math.min(bucket, 2 * EXACT_BUCKETS - 1) + (distance < 0 ? 2 * EXACT_BUCKETS : 0);
}

function embeddingRow(distance: number, { span, farthest }: DisentangledAttention): number {
  const exact = Math.floor(span / 2);
  let gap = Math.abs(distance);
  if (farthest !== undefined && gap > exact) {
    // PyTorch works in 32 bits, which decides the bucket of a distance on the edge of two.
    const logOf = (length: number) => Math.fround(Math.log(Math.fround(length / exact)));
    gap = exact + Math.ceil(Math.fround(Math.fround(logOf(gap) / logOf(farthest)) * (exact - 1)));
  }
  return Math.min(Math.max(span + Math.sign(distance) * gap, 0), 2 * span - 1);
}

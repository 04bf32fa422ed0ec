import type { DisentangledAttention, StackConfig } from '../checkpoint/stackConfig';

/** Added to an attention score to rule its key out. */
export const MASKED = -1e9;

/**
 * What a model makes of a query that lies `distance` tokens after its key: a row of its table of distances,
 * or for a local window, what to add to their score.
 */
export function relationOf(distance: number, { relative, causal }: StackConfig): number {
  switch (relative?.kind) {
    case 'biased':
      if (causal) return bucketOf(Math.max(distance, 0), relative.buckets, relative.farthest);
      // Each direction has half of the buckets.
      return (
        bucketOf(Math.abs(distance), relative.buckets / 2, relative.farthest) +
        (distance < 0 ? relative.buckets / 2 : 0)
      );
    case 'disentangled':
      return embeddingRow(distance, relative);
    default:
      return Math.abs(distance) > (relative?.local?.reach ?? Infinity) ? MASKED : 0;
  }
}

function bucketOf(gap: number, buckets: number, farthest: number): number {
  const exact = Math.floor(buckets / 2);
  if (gap < exact) return gap;
  return Math.min(exact + Math.floor(onLogScale(gap, exact, farthest, buckets - exact)), buckets - 1);
}

/** From zero at `near` to `steps` at `far`. PyTorch works in 32 bits, which decides a distance on the edge of two. */
function onLogScale(gap: number, near: number, far: number, steps: number): number {
  const logOf = (length: number) => Math.fround(Math.log(Math.fround(length / near)));
  return Math.fround(Math.fround(logOf(gap) / logOf(far)) * steps);
}

function embeddingRow(distance: number, { span, farthest }: DisentangledAttention): number {
  const exact = Math.floor(span / 2);
  let gap = Math.abs(distance);
  if (farthest !== undefined && gap > exact)
    gap = exact + Math.ceil(onLogScale(gap, exact, farthest, exact - 1));
  return Math.min(Math.max(span + Math.sign(distance) * gap, 0), 2 * span - 1);
}

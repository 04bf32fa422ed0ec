import { dot, mean, normalise } from '../server/numbers';
import { ranksOf } from '../server/statistics';

export function spearman(a: number[], b: number[]): number {
  const standardised = (values: number[]) => {
    const ranks = ranksOf(values);
    const centre = mean(ranks);
    const vector = Float32Array.from(ranks, (rank) => rank - centre);
    normalise(vector);
    return vector;
  };
  return dot(standardised(a), standardised(b));
}

import { dot, mean, normalise, sum } from '../server/numbers';

/** From 1. Ties share their mean rank. */
function ranksOf(values: number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2 + 1);
}

/** The chance that a positive outscores a negative. */
export function auroc(scored: { score: number; isPositive: boolean }[]): number {
  const ranks = ranksOf(scored.map(({ score }) => score)).filter((_, index) => scored[index]?.isPositive);
  const { length } = ranks;
  return (sum(ranks) - (length * (length + 1)) / 2) / (length * (scored.length - length));
}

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

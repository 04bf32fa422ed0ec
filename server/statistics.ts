import { beta, hypgeom, normal } from 'jstat';
import { defined } from './errors';
import { mean, sum } from './numbers';

/** The chance that an audit of data with nothing to find reports anything at all. */
export const SIGNIFICANCE = 0.01;

export interface Count {
  hits: number;
  rows: number;
}

export interface Scored {
  score: number;
  isPositive: boolean;
}

/** Fisher's exact test: the chance of this many hits or more in a part drawn at random from the whole. */
export function chanceOfExcess(part: Count, whole: Count): number {
  return part.hits === 0 ? 1 : hypgeom.sf(part.hits - 1, whole.rows, whole.hits, part.rows);
}

/** From 1. Ties share their mean rank. */
export function ranksOf(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  const first = new Map<number, number>();
  const last = new Map<number, number>();
  sorted.forEach((value, index) => {
    if (!first.has(value)) first.set(value, index);
    last.set(value, index);
  });
  return values.map((value) => (defined(first.get(value)) + defined(last.get(value))) / 2 + 1);
}

/** The chance that a positive outscores a negative. */
export function auroc(scored: readonly Scored[]): number {
  return rankTest([scored]).auroc;
}

/** Mann and Whitney's one-sided test, pooled over blocks. A score is compared only with those of its own block. */
export function rankTest(blocks: readonly (readonly Scored[])[]): { auroc: number; pValue: number } {
  let wins = 0;
  let pairs = 0;
  let variance = 0;
  for (const block of blocks) {
    const ranks = ranksOf(block.map(({ score }) => score)).filter((_, index) => block[index]?.isPositive);
    const ownPairs = ranks.length * (block.length - ranks.length);
    wins += sum(ranks) - (ranks.length * (ranks.length + 1)) / 2;
    pairs += ownPairs;
    variance += (ownPairs * (block.length + 1)) / 12;
  }
  return { auroc: wins / pairs, pValue: normal.sf(wins, pairs / 2, Math.sqrt(variance)) };
}

/** Of independent values, each of which lies between `least` and 1. */
export interface Moments {
  count: number;
  mean: number;
  variance: number;
  /** 0 for shares, and -1 for differences between shares. */
  least: 0 | -1;
}

export function momentsOf(values: readonly number[], least: Moments['least']): Moments {
  const centre = mean(values);
  const variance = mean(values.map((value) => (value - centre) ** 2));
  return { count: values.length, mean: centre, variance, least };
}

/**
 * The true mean is above this with at most `chance`. It is a quantile of the Bayesian bootstrap, as a beta distribution,
 * after one more value is added at the top of the range. That value stands for what a small sample has not met, so equal
 * values do not give an empty interval. On zeros and ones this is exactly Clopper and Pearson's bound.
 */
export function upperBound({ count, mean, variance, least }: Moments, chance: number): number {
  const width = 1 - least;
  const shortfall = (1 - mean) / width;
  if (shortfall <= 0) return 1;
  const share = count / (count + 1);
  const centre = 1 - share * shortfall;
  const spread = share * (variance / width ** 2 + (1 - share) * shortfall ** 2);
  const weight = (centre * (1 - centre) * (count + 2)) / spread - 1;
  return least + width * beta.inv(1 - chance, centre * weight, (1 - centre) * weight);
}

export function lowerBound(moments: Moments, chance: number): number {
  const mirrored = (value: number) => 1 + moments.least - value;
  return mirrored(upperBound({ ...moments, mean: mirrored(moments.mean) }, chance));
}

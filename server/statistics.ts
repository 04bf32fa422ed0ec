import { hypgeom, normal } from 'jstat';
import { defined } from './errors';
import { sum } from './numbers';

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

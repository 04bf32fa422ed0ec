import { defined } from '../errors';
import type { Scheduling } from '../models/model';
import type { SentenceModel } from '../models/sentenceModel';
import { dot, mean, quantile } from '../numbers';

const NEIGHBOURS = 5;
/** With fewer, no row can be told to be among the most isolated twentieth. */
export const MIN_REFERENCE_TEXTS = 20;
const MAX_REFERENCE_TEXTS = 2000;
const CALIBRATION_TEXTS = 200;
const FALSE_ALARM_RATE = 0.05;

export interface OutOfDistribution {
  /** One minus the mean cosine to the nearest texts. Higher is more unusual. */
  score: number;
  /** The score that one in twenty of the reference texts exceeds. */
  threshold: number;
  flagged: boolean;
  /** How many texts it was compared with. */
  compared: number;
  neighbours: { text: string; similarity: number }[];
}

/** The distinct other texts to compare `text` with, spread evenly over a large file. Undefined if too few. */
export function referenceFor(text: string, candidates: readonly string[]): string[] | undefined {
  const others = spread([...new Set(candidates)], MAX_REFERENCE_TEXTS).filter((other) => other !== text);
  return others.length >= MIN_REFERENCE_TEXTS ? others : undefined;
}

/** Whether `text` is further from its neighbours in `reference` than those texts are from theirs. */
export async function outOfDistribution(
  model: SentenceModel,
  text: string,
  reference: readonly string[],
  scheduling: Scheduling = {},
): Promise<OutOfDistribution> {
  const [vector, ...vectors] = await model.embed([text, ...reference], scheduling);
  const nearestTo = (own: Float32Array, ownIndex?: number) =>
    vectors
      .map((other, index) => ({ index, similarity: dot(own, other) }))
      .filter(({ index }) => index !== ownIndex)
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, NEIGHBOURS);
  const scoreOf = (nearest: { similarity: number }[]) =>
    1 - mean(nearest.map(({ similarity }) => similarity));

  const usualScores: number[] = [];
  for (const [index, own] of spread([...vectors.entries()], CALIBRATION_TEXTS)) {
    usualScores.push(scoreOf(nearestTo(own, index)));
    // The language server must go on answering meanwhile.
    await new Promise(setImmediate);
    scheduling.signal?.throwIfAborted();
  }
  const threshold = quantile(usualScores, 1 - FALSE_ALARM_RATE);
  const nearest = nearestTo(defined(vector));
  const score = scoreOf(nearest);
  return {
    score,
    threshold,
    flagged: score > threshold,
    compared: reference.length,
    neighbours: nearest.map(({ index, similarity }) => ({ text: defined(reference[index]), similarity })),
  };
}

function spread<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, index) =>
    defined(items[Math.floor((index * items.length) / count)]),
  );
}

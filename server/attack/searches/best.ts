import type { Trial } from '../parts';

export function byScore(a: Trial, b: Trial): number {
  return b.score - a.score;
}

/** The highest score. A tie goes to the earliest. */
export function bestOf(trials: readonly Trial[]): Trial | undefined {
  return trials.reduce<Trial | undefined>(
    (best, trial) => (best && best.score >= trial.score ? best : trial),
    undefined,
  );
}

import { append } from '../../server/collections';
import { sum } from '../../server/numbers';

const PASSES = 20;
/** Of the normal prior on each bias. Set by cross-validation. */
const VARIANCE = 0.7;
const SMALLEST_KEPT = 0.1;

export interface Residual {
  keys: string[];
  /** What the network gives for `valid`. */
  probability: number;
  isValid: boolean;
}

/** Logistic regression on the keys, on top of the network, by a Newton step for one key at a time. */
export function fitBiases(samples: Residual[]): Record<string, number> {
  const byKey = new Map<string, { odds: number; isValid: boolean }[]>();
  for (const { keys, probability, isValid } of samples) {
    const row = { odds: probability / (1 - probability), isValid };
    for (const key of keys) append(byKey, key, row);
  }
  const biases = new Map<string, number>();
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [key, rows] of byKey) {
      const bias = biases.get(key) ?? 0;
      const chances = rows.map(({ odds }) => odds / (1 + odds));
      const slope = rows.filter(({ isValid }) => isValid).length - sum(chances) - bias / VARIANCE;
      const step = slope / (sum(chances.map((chance) => chance * (1 - chance))) + 1 / VARIANCE);
      biases.set(key, bias + step);
      for (const row of rows) row.odds *= Math.exp(step);
    }
  }
  const kept = [...biases].filter(([, bias]) => Math.abs(bias) >= SMALLEST_KEPT).sort();
  return Object.fromEntries(kept.map(([key, bias]) => [key, Number(bias.toFixed(2))]));
}

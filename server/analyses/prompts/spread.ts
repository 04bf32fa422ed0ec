import { mean, quantile } from '../../numbers';
import { Random } from '../../text/random';

const RESAMPLINGS = 1000;

/** How far accuracy ranges over prompts that mean the same. */
export interface Spread {
  prompts: number;
  lowest: number;
  highest: number;
  /** Of `highest - lowest`, at 95%, from resampling the cases. */
  interval: [number, number];
}

/** `table` has a row for each prompt, which says whether it gets each case right. */
export function spreadOf(table: boolean[][], seed: number): Spread {
  const cases = [...(table[0] ?? []).keys()];
  const rangeOn = (some: number[]) => {
    const accuracies = table.map((row) => mean(some.map((index) => Number(row[index]))));
    return { lowest: Math.min(...accuracies), highest: Math.max(...accuracies) };
  };
  const random = new Random(seed, 'spread');
  const widths = Array.from({ length: RESAMPLINGS }, () => {
    const { lowest, highest } = rangeOn(cases.map(() => random.pick(cases)));
    return highest - lowest;
  });
  return {
    prompts: table.length,
    ...rangeOn(cases),
    interval: [quantile(widths, 0.025), quantile(widths, 0.975)],
  };
}

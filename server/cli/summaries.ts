import type { Example } from '../documents/dataSet';
import { plural } from '../numbers';

/** It keeps totals alone, so a run of any length fits in memory. */
export interface Summary<Result> {
  add(result: Result, example: Example): void;
  text(): string;
}

/** A summary of the sums of what `countsOf` gives for each result. `rows` is counted for it. */
export function summing<Result>(
  countsOf: (result: Result, example: Example) => Record<string, number | boolean>,
  describe: (totalOf: (name: string) => number, names: string[]) => string,
): () => Summary<Result> {
  return () => {
    const totals = new Map<string, number>();
    const totalOf = (name: string) => totals.get(name) ?? 0;
    return {
      add(result, example) {
        for (const [name, count] of Object.entries<number | boolean>({
          rows: 1,
          ...countsOf(result, example),
        }))
          totals.set(name, totalOf(name) + Number(count));
      },
      text: () => describe(totalOf, [...totals.keys()]),
    };
  };
}

export function counting(noun: string) {
  return summing(
    () => ({}),
    (totalOf) => `${plural(totalOf('rows'), noun)}.`,
  );
}

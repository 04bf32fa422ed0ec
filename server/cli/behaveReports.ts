// How `flipword behave` writes its results.
import { kindOf } from '../analyses/behaviour/test';
import type { TestedBehaviour } from '../workspace/behaviourRunner';
import { describeResult, exampleLines, gridLines, summaryOf, titleOf } from '../workspace/behaviourWords';
import { csvOf } from './formats/csv';
import { junitOf } from './formats/junit';
import type { Colours } from './output';
import { heading } from './reports';
import { printable } from './terminal';

const COLOURS = { failed: 'red', error: 'red', skipped: 'yellow', passed: 'green' } as const;

export function testLines(
  tested: TestedBehaviour,
  examples: number,
  colours: Colours,
  file?: string,
): string[] {
  const { test, result } = tested;
  const place = file === undefined || test.line === undefined ? '' : `${file}:${test.line}`;
  const onlyMeasures = 'ranking' in result && test.maxFailureRate === 1;
  const verdict = colours[COLOURS[result.outcome]](onlyMeasures ? 'ranked' : result.outcome);
  const title = heading({ colours, place }, verdict, printable(titleOf(tested)));
  if ('failures' in result && result.failed === 0 && !result.ranking) return [title];
  return [
    title,
    ...[describeResult(tested), ...exampleLines(tested, examples)].map((line) => `  ${printable(line)}`),
  ];
}

export function closingLines(tested: TestedBehaviour[], model: string, { bold, red }: Colours): string[] {
  const grid = gridLines(tested)
    .map(printable)
    .map((line, index) => (index === 0 ? bold(line) : line.replace(/\S+% ✗/g, (cell) => red(cell))));
  return [...(grid.length > 0 ? ['', ...grid] : []), '', printable(summaryOf(tested, model))];
}

function factsOf({ test }: TestedBehaviour) {
  const { capability, name, line, maxFailureRate } = test;
  return { capability, name, kind: kindOf(test), line, maxFailureRate };
}

export function testRecord(tested: TestedBehaviour): object {
  return { ...factsOf(tested), ...tested.result };
}

/** What `--sweep` gives: a record for each value. */
export function valueRecords({ result }: TestedBehaviour): Record<string, unknown>[] {
  return 'failures' in result
    ? (result.ranking ?? []).map((ranked) => ({ ...ranked, label: result.label }))
    : [];
}

export function testsCsv(all: TestedBehaviour[]): string {
  return csvOf(
    all.map((tested) => {
      const { result } = tested;
      const tally = 'failures' in result ? result : undefined;
      const { cases, failed, failureRate, expected, failures: [first] = [] } = tally ?? {};
      return {
        ...factsOf(tested),
        ...{ outcome: result.outcome, cases, failed, failureRate, expected },
        ...{ text: first?.text, prediction: first?.prediction, pairedWith: first?.pairedWith },
        ...{ original: first?.original?.text, originalPrediction: first?.original?.prediction },
        reason: tally ? undefined : describeResult(tested),
      };
    }),
  );
}

export function testsJUnit(all: TestedBehaviour[], examples: number, file?: string): string {
  const elements = { failed: 'failure', error: 'error', skipped: 'skipped', passed: 'output' } as const;
  return junitOf(
    [...Map.groupBy(all, ({ test }) => test.capability)].map(([name, own]) => ({
      name,
      tests: own.map((tested) => ({
        ...{ name: tested.test.name, file, line: tested.test.line },
        [elements[tested.result.outcome]]: [describeResult(tested), ...exampleLines(tested, examples)].join(
          '\n',
        ),
      })),
    })),
  );
}

// Behaviour tests, as the Test Explorer lists and runs them.
import { defined } from '../errors';
import type { ModelRegistry } from '../models/registry';
import { readBehaviour } from '../workspace/behaviourFile';
import { planBehaviour, runBehaviour, type TestedBehaviour } from '../workspace/behaviourRunner';
import { describeResult, exampleLines, gridLines, summaryOf, titleOf } from '../workspace/behaviourWords';
import type { ShownResult } from './casesProtocol';
import { withIds } from './itemIds';

const SHOWN_EXAMPLES = 10;

export function readTests(file: string, text?: string) {
  const suite = readBehaviour(file, text);
  return { suite, tests: withIds(suite.tests, ({ capability, name }) => JSON.stringify([capability, name])) };
}

/** Gives the lines that close the run's output. `onResult` gets each test's index in `ids`. */
export async function runTests(
  registry: ModelRegistry,
  { file, text, ids }: { file: string; text?: string; ids: string[] },
  signal: AbortSignal,
  onResult: (row: number, result: ShownResult) => Promise<void>,
): Promise<string[]> {
  const { suite, tests } = readTests(file, text);
  const chosen = tests.filter(({ id }) => ids.includes(id));
  const plan = await planBehaviour(suite, { tests: chosen.map(({ item }) => item), signal });
  const all: TestedBehaviour[] = [];
  for await (const tested of runBehaviour(registry, plan, { signal })) {
    await onResult(ids.indexOf(defined(chosen[all.length]).id), {
      outcome: tested.result.outcome,
      title: titleOf(tested),
      lines: [describeResult(tested), ...exampleLines(tested, SHOWN_EXAMPLES)],
    });
    all.push(tested);
  }
  const advice = plan.isDemonstration
    ? ['That is the demonstration model. Name yours as "model" in the file.']
    : [];
  return ['', ...gridLines(all), '', summaryOf(all, plan.source.name), ...advice];
}

import path from 'node:path';
import { pMapIterable } from 'p-map';
import { type BehaviourCase, casesOf, keyOf, textsOf } from '../analyses/behaviour/cases';
import { labelsIn } from '../analyses/behaviour/expectations';
import { runTest, type Tally } from '../analyses/behaviour/runTest';
import { Unsuited } from '../analyses/behaviour/test';
import { interleaved } from '../collections';
import type { Example } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { lineNumberAt } from '../documents/lines';
import { badInput } from '../errors';
import { findLabel } from '../models/labelNames';
import { Priority } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import { filesOf } from '../models/source';
import { sum } from '../numbers';
import type { BehaviourSuite, SuiteTest } from './behaviourFile';
import { folderOf, labelFinder, modelOfSuite, type SuiteModel } from './behaviourModel';
import type { ModelOverrides } from './caseModels';
import { bindingOf, columnsOf, findConfig } from './config';
import { type Fault, faultOf } from './inventory';
import { withVariables } from './promptBinding';

/** Their queries share batches. */
const TESTS_AT_ONCE = 32;

export type BehaviourResult =
  Tally | { outcome: 'skipped'; reason: string } | { outcome: 'error'; error: string; fault: Fault['fault'] };

export interface TestedBehaviour {
  test: SuiteTest;
  result: BehaviourResult;
}

export interface PlanOptions extends ModelOverrides {
  /** Those of the suite's to run, if not all. */
  tests?: SuiteTest[];
  /** The suite's labels to the model's. They come before the suite's own. */
  labels?: Record<string, string>;
  seed?: number;
  /** The most cases in a test, or the most values in a sweep. */
  limit?: number;
  signal?: AbortSignal;
}

/** A run with all its texts made, and no model opened. */
export interface BehaviourPlan extends SuiteModel {
  suite: BehaviourSuite;
  /** A test whose texts could not be made has the reason. */
  steps: { test: SuiteTest; cases: BehaviourCase[]; queries: number; problem?: Fault }[];
  /** The most that it takes, but for the few that open a model. */
  queries: number;
  /** The user's files that it reads. */
  inputs: string[];
}

export async function planBehaviour(
  suite: BehaviourSuite,
  options: PlanOptions = {},
): Promise<BehaviourPlan> {
  const { tests = suite.tests, seed, limit, signal } = options;
  const chosen = modelOfSuite(suite, options);
  const folder = folderOf(suite);
  const config = findConfig(folder);
  const read = new Map<string, Example[]>();

  async function rowsOf(data: string): Promise<Example[]> {
    const file = path.resolve(folder, data);
    const known = read.get(file);
    if (known) return known;
    const columns = columnsOf(bindingOf(findConfig(path.dirname(file)), file));
    const { examples, brokenRows, source } = await readDataSet(
      file,
      withVariables(columns, chosen.source.prompt),
    );
    const [broken] = brokenRows;
    if (broken) throw badInput(`${data}:${lineNumberAt(source, broken.span.start)}: ${broken.message}`);
    if (examples.length === 0) throw badInput(`${data} has no rows. Add some.`);
    read.set(file, examples);
    return examples;
  }

  const steps: BehaviourPlan['steps'] = [];
  for (const test of tests) {
    try {
      const rows = test.data === undefined ? undefined : await rowsOf(test.data);
      const { protectedWords } = config ?? {};
      const cases = await casesOf(test, { lists: suite.lists, rows, seed, limit, protectedWords, signal });
      steps.push({ test, cases, queries: new Set(textsOf(test, cases).map(keyOf)).size });
    } catch (error) {
      signal?.throwIfAborted();
      steps.push({ test, cases: [], queries: 0, problem: faultOf(error) });
    }
  }
  const dataFiles = suite.tests.flatMap(({ data }) => (data === undefined ? [] : path.resolve(folder, data)));
  return {
    ...chosen,
    labels: { ...chosen.labels, ...options.labels },
    suite,
    steps,
    queries: sum(steps.map(({ queries }) => queries)),
    inputs: [suite.file ?? [], config?.file ?? [], dataFiles, filesOf(chosen.source)].flat(),
  };
}

/** Opens the model, and gives each test's result in order. An error in one test never stops the others. */
export async function* runBehaviour(
  registry: ModelRegistry,
  plan: BehaviourPlan,
  { signal, onAnswer }: { signal?: AbortSignal; onAnswer?: () => void } = {},
): AsyncGenerator<TestedBehaviour> {
  const { suite, source, steps, labels } = plan;
  signal?.throwIfAborted();
  const model = plan.queries > 0 ? await registry.open(source, openingRows(plan)) : undefined;

  async function resultOf(
    { test, cases, problem }: BehaviourPlan['steps'][number],
    index: number,
  ): Promise<BehaviourResult> {
    if (problem || !model)
      return { outcome: 'error', error: problem?.message ?? '', fault: problem?.fault ?? 'input' };
    try {
      const labelOf = labelFinder(model, suite, labels);
      return await runTest(model, test, cases, {
        labelOf,
        priority: Priority.visible + index / steps.length,
        signal,
        onAnswer,
      });
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof Unsuited && suite.skipUnsuited)
        return { outcome: 'skipped', reason: error.message };
      const { message, fault } = faultOf(error);
      return { outcome: 'error', error: message, fault };
    }
  }
  const run = async (step: BehaviourPlan['steps'][number], index: number) => ({
    test: step.test,
    result: await resultOf(step, index),
  });
  yield* pMapIterable(steps, run, { concurrency: TESTS_AT_ONCE });
}

/** An endpoint is first asked a few of these. A zero-shot model or a prompt takes its labels from them. */
function openingRows({ suite, steps, labels }: BehaviourPlan): Example[] {
  const texts = [...interleaved(steps.map(({ test, cases }) => textsOf(test, cases.slice(0, 4)).values()))];
  const ownLabels = steps.flatMap(({ cases }) => cases.flatMap(({ original }) => original.label ?? []));
  const named = suite.tests
    .flatMap(labelsIn)
    .map((label) => labels[findLabel(Object.keys(labels), label) ?? ''] ?? label);
  // A data file may spell its labels in another way than the tests, so they count only where the tests name none.
  const given = named.length > 0 ? named : ownLabels;
  // Labels that repeat tell a prompt's reader that every reply should name one, which a suite for any model cannot say.
  const all = suite.skipUnsuited ? [...new Set(given)] : given;
  return Array.from({ length: Math.max(texts.length, all.length) }).flatMap((_, index) => {
    const text = texts[index % texts.length];
    return text ? { ...text, label: all[index] ?? null } : [];
  });
}

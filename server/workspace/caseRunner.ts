import { pMapIterable } from 'p-map';
import { type Example, looseExample } from '../documents/dataSet';
import { badInput, FlipwordError, messageOf } from '../errors';
import { answerNamed } from '../models/decision';
import { PASSES, splitLabels } from '../models/labelNames';
import { type Model, Priority } from '../models/model';
import { isRight, predict, type Prediction } from '../models/prediction';
import type { ModelRegistry } from '../models/registry';
import { describeEntities, parseEntities } from '../models/tasks/entities';
import { joinLabels } from '../text/labelLists';
import { CaseModels, type ModelOverrides, setUpOf } from './caseModels';
import type { SavedCase } from './caseSchema';

/** Enough to fill batches, with one query each. */
const CASES_AT_ONCE = 512;

/** `known`: a known failure that still fails. `fixed`: one that now passes. */
export type CaseResult =
  | (Prediction & { outcome: 'passed' | 'failed' | 'known' | 'fixed'; model: string })
  | { outcome: 'error'; model?: string; error: string; fault: FlipwordError['fault'] };

export interface CaseRunOptions extends ModelOverrides {
  signal?: AbortSignal;
}

/** Gives the result of each of `cases`, in order. An error in one never stops the others. */
export function runCases<Saved extends SavedCase>(
  registry: ModelRegistry,
  casesFile: string,
  cases: readonly Saved[],
  { signal, ...overrides }: CaseRunOptions = {},
): AsyncIterable<{ saved: Saved; row: number; result: CaseResult }> {
  const models = new CaseModels(registry, signal);

  async function resultOf(saved: Saved): Promise<CaseResult> {
    let name: string | undefined;
    try {
      const setUp = setUpOf(casesFile, saved, overrides);
      name = setUp.source.name;
      const example = exampleOf(saved);
      const model = await models.open(setUp, example);
      const expected = possibleAnswer(model, saved.expected);
      const answer = await predict(model, example, { priority: Priority.visible, signal, isFresh: true });
      const [ifRight, ifWrong] = saved.knownFailure
        ? (['fixed', 'known'] as const)
        : (['passed', 'failed'] as const);
      return {
        ...answer,
        outcome: isRight(model, answer, expected, example) ? ifRight : ifWrong,
        model: name,
      };
    } catch (error) {
      const fault = error instanceof FlipwordError ? error.fault : 'environment';
      return { outcome: 'error', model: name, error: messageOf(error), fault };
    }
  }

  const run = async (saved: Saved, row: number) => {
    const result = await resultOf(saved);
    signal?.throwIfAborted();
    return { saved, row, result };
  };
  return pMapIterable(cases, run, { concurrency: CASES_AT_ONCE });
}

function exampleOf({ text, original, before, after, variable = 'text', values, checks }: SavedCase): Example {
  // A fitted model leaves out the row that a text is part of, and so still learns from a row that is the variant.
  const example = { ...looseExample(text), partOf: original, field: variable, values, checks };
  if (before && after) throw badInput('A pair has two texts. Remove "before" or "after" from this case.');
  if (before) return { ...example, pair: ['before', example.field], fields: { before, text } };
  return after ? { ...example, pair: [example.field, 'after'], fields: { text, after } } : example;
}

/** `expected` as the model spells it. One that it can never give is refused, or it would pass for a known failure. */
function possibleAnswer(model: Model, expected: string): string {
  if (model.task === 'regression') {
    if (expected.trim() && Number.isFinite(Number(expected))) return expected;
    if (!model.decision?.thresholds)
      throw badInput(`${model.name} gives a number, and never "${expected}". Expect a number.`);
  }
  if (expected === PASSES || model.task === 'text' || model.task === 'answer') return expected;
  if (model.task === 'entities') {
    const entities = parseEntities(expected);
    if (describeEntities(entities) !== expected || entities.length === 0)
      throw badInput(
        `${model.name} finds entities. Expect some, such as "Ada Lovelace [PER], London [LOC]".`,
      );
    return describeEntities(entities.map(({ text, type }) => ({ text, type: answerNamed(model, type) })));
  }
  // It may have labels that it has not given yet.
  if (model.labelSet === 'open') return expected;
  return model.task === 'multi-label'
    ? joinLabels(splitLabels(expected).map((label) => answerNamed(model, label)))
    : answerNamed(model, expected);
}

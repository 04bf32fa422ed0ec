// Which model a suite of behaviour tests runs on, and what its labels mean to that model.
import path from 'node:path';
import { type LabelOf, labelsIn } from '../analyses/behaviour/expectations';
import { Unsuited } from '../analyses/behaviour/test';
import { badInput } from '../errors';
import { answerNamed } from '../models/decision';
import { findLabel, listed } from '../models/labelNames';
import { classifies, type Model } from '../models/model';
import { addressText, locatePrompt, openPrompt } from '../models/prompts/address';
import { DEMONSTRATION_MODEL, locateModel, type ModelSource, SMALL_WRITER } from '../models/source';
import type { BehaviourSuite } from './behaviourFile';
import type { ModelOverrides } from './caseModels';
import { bindingOf, boundModel, findConfig, resolveModel } from './config';
import { matchLabels } from './labels';
import { bindingOfPrompt, modelOfPrompt, whyNoModel } from './promptBinding';

export interface SuiteModel {
  source: ModelSource;
  isDemonstration: boolean;
  /** The suite's labels to the model's. */
  labels: Record<string, string>;
}

export function folderOf({ file }: Pick<BehaviourSuite, 'file'>): string {
  return path.resolve(file === undefined ? '.' : path.dirname(file));
}

/** The override, the suite's own, its prompt's, that of its binding or of a data file's, or else the demonstration model. */
export function modelOfSuite(suite: BehaviourSuite, overrides: ModelOverrides = {}): SuiteModel {
  const folder = folderOf(suite);
  const config = findConfig(folder);
  const file = suite.file && path.resolve(suite.file);
  const written = overrides.settings?.prompt ?? suite.prompt;
  const prompt = written === undefined ? undefined : locatePrompt(written, folder);
  const settings = { ...overrides.settings, ...(prompt && { prompt: addressText(prompt) }) };
  const binding = [file ?? [], suite.tests.flatMap(({ data }) => data ?? [])]
    .flat()
    .map((each) => bindingOf(config, path.resolve(folder, each)))
    .find((each) => each?.model);

  const choose = (): ModelSource | undefined => {
    if (overrides.source) return { ...(prompt && { prompt }), ...overrides.source };
    if (suite.model !== undefined)
      return { namedBy: file, ...resolveModel(config, suite.model, folder, settings) };
    const own =
      prompt && 'file' in prompt && modelOfPrompt(config, bindingOfPrompt(config, prompt), prompt, settings);
    return own || boundModel(config, binding, settings);
  };
  const source = choose();
  if (!source && prompt)
    throw badInput(
      `${whyNoModel(openPrompt(prompt))} Choose one, such as ${SMALL_WRITER}, with "model" or --model.`,
    );
  return {
    source: source ?? locateModel(DEMONSTRATION_MODEL, folder, settings),
    isDemonstration: !source,
    labels: { ...(suite.model === undefined && binding?.labels), ...suite.labels },
  };
}

export function labelFinder(model: Model, suite: BehaviourSuite, map: Record<string, string>): LabelOf {
  const isOpen = model.labelSet === 'open';
  const asKnown = isOpen ? { ...model, labelSet: 'unordered' as const } : model;
  const matched = (label: string, against: Model) => matchLabels([label], against, map).toModel.get(label);
  // An open set may have labels that it has not shown yet. But one that shows none of the suite's is for another task.
  const mayHaveAny =
    isOpen && (!suite.skipUnsuited || suite.tests.flatMap(labelsIn).some((label) => matched(label, asKnown)));

  return (written) => {
    if (!classifies(model) && !suite.skipUnsuited) return written;
    if (mayHaveAny) return matched(written, model) ?? written;
    const found = classifies(model) ? (matched(written, asKnown) ?? decided(model, written)) : undefined;
    if (found !== undefined) return found;
    const mapped = map[findLabel(Object.keys(map), written) ?? ''];
    if (model.labels.length === 0)
      throw new Unsuited(`${model.name} has no labels, so it never answers "${written}".`);
    const answers = `${model.name} answers ${listed(model.labels)}`;
    // Whoever maps a label wants its tests run, so a slip there must not skip them.
    if (mapped !== undefined)
      throw badInput(`${answers}, and not "${mapped}". Map "${written}" to one of those.`);
    throw new Unsuited(
      `${answers}, and not "${written}". If one of those means it, map it with "labels" or --label-map.`,
    );
  };
}

/** An answer that comes from the model's decision and is no label, such as "abstain". */
function decided(model: Model, written: string): string | undefined {
  try {
    return model.task === 'regression' ? undefined : answerNamed({ ...model, likelyLabels: [] }, written);
  } catch {
    return undefined;
  }
}

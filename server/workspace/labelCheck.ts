import type { Example } from '../documents/dataSet';
import { findLabel, labelledRows, listed, splitLabels } from '../models/labelNames';
import { classifies, type Model } from '../models/model';
import { mean, rangeWidth } from '../numbers';
import { type LabelMatch, matchLabels } from './labels';
import { observedMap, type Sampled, samplerOf } from './labelSample';

/** A model that gets nearly all of these right is asked no more. */
const FIRST_ROWS = 8;
const CONVINCING_SHARE = 0.85;
/** Another map is suggested if it explains this share of the answers, and this many more of them. */
const SUGGESTION = { share: 0.7, rows: 4 };
/** With this many rows, a model this close to chance was made for something else. */
const CHANCE = { rows: 30, lead: 0.1 };
/** Fewer rows than this may all be wrong by accident. */
const FEWEST_ROWS = 3;

export interface LabelMap {
  /** The model's label for each of the file's that has one. */
  toModel: Map<string, string>;
  /** What to tell the user if some have none. */
  notice?: string;
  /** Comes with the notice. */
  choices?: LabelChoices;
  /** Whether the file and the model may not go together at all. */
  isMismatch?: boolean;
}

export interface LabelChoices {
  fileLabels: string[];
  modelLabels: readonly string[];
  /** The map that the model's answers point to. */
  suggested?: Record<string, string>;
  /** The map by index, which they did not bear out. */
  doubted?: Record<string, string>;
}

/** Matches a file's labels to the model's. Where names do not settle it, the model's answers on a few rows must. */
export async function checkLabels(
  model: Model,
  examples: readonly Example[],
  userMap?: Record<string, string>,
  storing: { cache?: boolean } = {},
): Promise<LabelMap> {
  if (!classifies(model)) return { toModel: new Map() };
  // A map or a model that names -1 makes it a label however rare it is.
  const namesMinusOne = [...Object.keys(userMap ?? {}), ...model.labels].some(
    (label) => Number(label) === -1,
  );
  const fileLabels = (namesMinusOne ? examples : labelledRows(examples)).flatMap(({ label }) => label ?? []);
  let match = matchLabels(fileLabels, model, userMap);
  const labels = [...match.toModel.keys(), ...match.unknown];
  const ask = samplerOf(model, examples, labels, storing);
  if (model.labelSet === 'open' && match.unknown.length > 0) {
    model = withLabelsShown(model, await ask(), labels);
    match = matchLabels(fileLabels, model, userMap);
  }
  const { toModel, unknown, isGuessed } = match;
  const isMostlyUnknown =
    unknown.length > 0 && fileLabels.filter((label) => toModel.has(label)).length < fileLabels.length / 2;
  const choices = { fileLabels: labels, modelLabels: model.labels };
  const answers = model.labels.length > 0 ? listed(model.labels) : 'with a number';
  const notice = `${model.name} answers ${answers}, so rows labelled ${listed(unknown.map((label) => `"${label}"`))} are treated as unlabelled.`;
  const refused = (why: string, maps?: Partial<LabelChoices>) => ({
    toModel: new Map(),
    notice: why,
    isMismatch: true,
    choices: { ...choices, ...maps },
  });

  if (
    model.task === 'regression' &&
    !model.decision?.thresholds &&
    labels.length === 2 &&
    fileLabels.length > FIRST_ROWS &&
    !userMap
  ) {
    return refused(
      `${model.name} gives a number, but the file has two labels. If it is the score of one, name both in the model's "labels" (--labels), or give it a threshold.`,
    );
  }
  if (isMostlyUnknown) {
    const suggested = model.task === 'single-label' ? betterMap(model, match, await ask()) : undefined;
    return { toModel, notice, isMismatch: true, choices: { ...choices, suggested } };
  }
  if (isGuessed && agreement(model, await ask(FIRST_ROWS), toModel) < CONVINCING_SHARE) {
    const sample = await ask();
    const share = agreement(model, sample, toModel);
    const suggested = model.task === 'single-label' ? betterMap(model, match, sample) : undefined;
    if (suggested || isTooLow(model, match, sample, share)) {
      const doubted = model.task === 'regression' ? undefined : Object.fromEntries(toModel);
      const reading = doubted ? `Read as ${describeMap(doubted)}, the` : 'The';
      const cause = suggested
        ? 'They seem to be numbered in another order'
        : 'It may be for another task, or count in another way';
      return refused(
        `${reading} file's labels agree with ${model.name} on only ${Math.round(share * sample.length)} of ${sample.length} rows. ${cause}, so they are not used.`,
        { suggested, doubted },
      );
    }
  }
  return unknown.length > 0 ? { toModel, notice, choices } : { toModel };
}

/** Once a model has answered in the file's own words, it is taken to know the rest of them. */
function withLabelsShown(model: Model, sample: Sampled[], fileLabels: string[]): Model {
  const parts = (labels: string[]) => (model.task === 'multi-label' ? labels.flatMap(splitLabels) : labels);
  const seen = [...new Set([...model.labels, ...parts(sample.map(({ answer }) => answer))])];
  const own = [...new Set(parts(fileLabels))];
  const isKindred = seen.filter((label) => findLabel(own, label)).length > seen.length / 2;
  return {
    ...model,
    labels: [...seen, ...(isKindred ? own.filter((label) => !findLabel(seen, label)) : [])],
  };
}

/** The share of answers that bear out the map: loosely for tags and numbers, which are seldom exactly right. */
function agreement({ task }: Model, sample: Sampled[], toModel: ReadonlyMap<string, string>): number {
  const halfRange = rangeWidth([...toModel.values()].map(Number)) / 2 || Infinity;
  const agrees = (expected: string, answer: string) => {
    if (task === 'regression') return !(Math.abs(Number(expected) - Number(answer)) > halfRange);
    return (
      expected === answer ||
      (task === 'multi-label' && splitLabels(expected).some((tag) => splitLabels(answer).includes(tag)))
    );
  };
  return mean(
    sample.map(({ label, answer }) => Number(toModel.has(label) && agrees(toModel.get(label) ?? '', answer))),
  );
}

/** The map that the answers point to, if it explains them clearly better than the match does. */
function betterMap(
  model: Model,
  { toModel, unknown }: LabelMatch,
  sample: Sampled[],
): Record<string, string> | undefined {
  const observed = observedMap(sample);
  const [present, best] = [agreement(model, sample, toModel), agreement(model, sample, observed)];
  const isBetter =
    observed.size > 1 &&
    observed.size === toModel.size + unknown.length &&
    new Set(observed.values()).size === Math.min(observed.size, model.labels.length) &&
    best >= SUGGESTION.share &&
    (best - present) * sample.length >= Math.max(FEWEST_ROWS, Math.min(SUGGESTION.rows, sample.length));
  return isBetter ? Object.fromEntries(observed) : undefined;
}

function isTooLow(
  { task, labels, labelSet }: Model,
  { toModel }: LabelMatch,
  sample: Sampled[],
  share: number,
): boolean {
  // Where labels have no order, the answers must speak for an index, not just fail to speak against it.
  if (labelSet && [...toModel].some(([own, theirs]) => !findLabel([theirs], own)))
    return share < SUGGESTION.share;
  if (sample.length < CHANCE.rows || toModel.size < 2) return sample.length >= FEWEST_ROWS && share === 0;
  return share <= (task === 'single-label' ? 1 / labels.length : 1 / 2) + CHANCE.lead;
}

/** For example `0=NEGATIVE,1=POSITIVE`, as --label-map takes it. */
export function describeMap(map: Record<string, string>): string {
  return Object.entries(map)
    .map((entry) => entry.join('='))
    .join(',');
}

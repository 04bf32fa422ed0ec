import { badInput } from '../errors';
import { hashOf } from '../installation';
import { rangeWidth } from '../numbers';
import { ABSTAIN, labelNamed, MOVES, splitLabels } from './labelNames';
import { NONE } from '../text/labelLists';
import type { Decision, Model } from './model';
import { DEFAULT_TOLERANCE } from './prediction';

/** The model as an application uses it. A decision that does not suit the model is refused. */
export function withDecision(bare: Model, given: Decision, fileLabels: () => string[]): Model {
  const { name, task, isLabelOnly } = bare;
  const isNumeric = task === 'regression';
  const refuse = (setting: string, reason: string) =>
    badInput(`${name} ${reason}, so ${setting} cannot apply. Remove it.`);
  if (isLabelOnly && (given.thresholds ?? given.abstainBelow) !== undefined)
    throw refuse('a threshold or "abstainBelow"', 'gives no scores');
  if (bare.isPartial && given.thresholds)
    throw badInput(
      `${name} gives only its top scores, so a threshold cannot be applied. If it has two labels, list them in its "labels".`,
    );
  if (task !== 'single-label' && given.abstainBelow !== undefined)
    throw refuse('"abstainBelow"', 'does not choose one label');
  if (!isNumeric && given.tolerance !== undefined) throw refuse('"tolerance"', 'does not give a number');

  const thresholds = Object.entries(given.thresholds ?? {}).map(([label, threshold]) => {
    if (isNumeric) return [label, threshold] as const;
    if (threshold > 0 && threshold < 1) return [labelNamed(bare, label), threshold] as const;
    throw badInput(`The threshold of "${label}" is ${threshold}. Give a probability between 0 and 1.`);
  });
  const decision: Decision = {
    thresholds: thresholds.length > 0 ? Object.fromEntries(thresholds) : undefined,
    abstainBelow: given.abstainBelow,
    tolerance: isNumeric ? (given.tolerance ?? quarterOfRange(fileLabels())) : undefined,
  };
  const likelyLabels =
    bare.labelSet === 'open'
      ? fileLabels().flatMap((label) => (task === 'multi-label' ? splitLabels(label) : label))
      : undefined;
  const model = {
    ...bare,
    likelyLabels,
    labels: isNumeric ? thresholds.map(([label]) => label) : bare.labels,
    decision,
  };
  const answers = (names: string[] | undefined) => names?.map((each) => answerNamed(model, each));
  decision.same = given.same?.map((group) => answers(group) ?? []);
  decision.from = answers(given.from);
  decision.to = answers(given.to);
  return { ...model, cacheKey: hashOf([bare.cacheKey, decision]) };
}

/** An answer that the user named: a label, or something else that the model's decision can come to. */
export function answerNamed(model: Model, name: string): string {
  const { thresholds, abstainBelow } = model.decision ?? {};
  const isEveryLabelBarred = thresholds && model.labels.every((label) => Object.hasOwn(thresholds, label));
  const others = {
    'single-label': abstainBelow !== undefined || isEveryLabelBarred ? [ABSTAIN] : [],
    'multi-label': [NONE],
    regression: thresholds ? [NONE] : Object.keys(MOVES),
    text: [],
  };
  return labelNamed(model, name, others[model.task]);
}

function quarterOfRange(labels: string[]): number {
  return rangeWidth(labels.map(Number).filter(Number.isFinite)) / 4 || DEFAULT_TOLERANCE;
}

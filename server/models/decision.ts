import { badInput } from '../errors';
import { hashOf } from '../installation';
import { rangeWidth } from '../numbers';
import { ABSTAIN, labelNamed, MOVES, splitLabels } from './labelNames';
import { NONE } from '../text/labelLists';
import { classifies, type Decision, type Model } from './model';
import { DEFAULT_TOLERANCE } from './prediction';
import { findType } from './tasks/entities';
import { textGoalOf } from './tasks/textGoals';

/** The goal that no entity of a type is found: "no PERSON". */
const NO_ENTITY = /^\s*no[ :-]\s*(\S+?)(?: is found)?\s*$/i;

/** The error of int8 would hide a smaller move from a search. */
const FINEST_INT8_TOLERANCE = 0.1;

/** The model as an application uses it. A decision that does not suit the model is refused. */
export function withDecision(bare: Model, settings: Decision, fileLabels: () => string[]): Model {
  const given = bare.task === 'entities' ? withEntityGoal(bare, settings) : settings;
  const { name, task, isLabelOnly } = bare;
  const isNumeric = task === 'regression';
  const refuse = (setting: string, reason: string) =>
    badInput(`${name} ${reason}, so ${setting} cannot apply. Remove it.`);
  if (task === 'text') textGoalOf(given);
  else if (given.goal !== undefined) throw refuse('"goal"', 'does not write freely');
  if (!classifies(bare) && given.thresholds) throw refuse('a threshold', 'does not score labels');
  if (isLabelOnly && (given.thresholds ?? given.abstainBelow) !== undefined)
    throw refuse('a threshold or "abstainBelow"', 'gives no scores');
  if (bare.isPartial && given.thresholds)
    throw badInput(
      `${name} gives only its top scores, so a threshold cannot be applied. If it has two labels, list them in its "labels".`,
    );
  if (task !== 'single-label' && given.abstainBelow !== undefined)
    throw refuse('"abstainBelow"', 'does not choose one label');
  if (!isNumeric && task !== 'text' && given.tolerance !== undefined)
    throw refuse('"tolerance"', 'does not give a number');

  const thresholds = Object.entries(given.thresholds ?? {}).map(([label, threshold]) => {
    if (isNumeric) return [label, threshold] as const;
    if (threshold > 0 && threshold < 1) return [labelNamed(bare, label), threshold] as const;
    throw badInput(`The threshold of "${label}" is ${threshold}. Give a probability between 0 and 1.`);
  });
  const decision: Decision = {
    thresholds: thresholds.length > 0 ? Object.fromEntries(thresholds) : undefined,
    abstainBelow: given.abstainBelow,
    tolerance: isNumeric ? (given.tolerance ?? quarterOfRange(fileLabels())) : given.tolerance,
    goal: given.goal,
  };
  const likelyLabels =
    bare.labelSet === 'open'
      ? fileLabels().flatMap((label) => (task === 'multi-label' ? splitLabels(label) : label))
      : undefined;
  const model = {
    ...((decision.tolerance ?? Infinity) < FINEST_INT8_TOLERANCE ? atFullPrecision(bare) : bare),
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
  if (model.task === 'text' || model.task === 'answer') {
    const advice =
      model.task === 'text' ? 'Say what counts as a flip with --goal.' : 'Any other answer is a flip.';
    throw badInput(`${model.name} has no labels, so "${name}" names none. ${advice}`);
  }
  if (model.task === 'entities') return findType(model.labels, name) ?? labelNamed(model, name, [NONE]);
  const { thresholds, abstainBelow } = model.decision ?? {};
  const isEveryLabelBarred = thresholds && model.labels.every((label) => Object.hasOwn(thresholds, label));
  const others = {
    'single-label': abstainBelow !== undefined || isEveryLabelBarred ? [ABSTAIN] : [],
    'multi-label': [NONE],
    regression: thresholds ? [NONE] : Object.keys(MOVES),
  };
  return labelNamed(model, name, others[model.task]);
}

function withEntityGoal({ name }: Model, { goal, ...given }: Decision): Decision {
  if (goal === undefined) return given;
  const [, type] = NO_ENTITY.exec(goal) ?? [];
  if (!type) throw badInput(`${name} finds entities, so its goal is "no" and a type, such as "no PERSON".`);
  if (given.from ?? given.to)
    throw badInput(`The goal "${goal}" takes the place of "from" and "to". Remove them.`);
  return { ...given, from: [type], to: [NONE] };
}

function atFullPrecision(model: Model): Model {
  return {
    ...model,
    searchPrecision: model.searchPrecision === 'int8' ? 'fp32' : model.searchPrecision,
    predict: (texts, options) => model.predict(texts, { ...options, approximate: false }),
  };
}

function quarterOfRange(labels: string[]): number {
  return rangeWidth(labels.map(Number).filter(Number.isFinite)) / 4 || DEFAULT_TOLERANCE;
}

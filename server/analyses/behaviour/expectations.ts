// What each kind of test asks of a model's answers.
import type { Example } from '../../documents/dataSet';
import { findLabel, splitLabels } from '../../models/labelNames';
import { classifies, type Model } from '../../models/model';
import { countAsSame, isRight, type Prediction } from '../../models/prediction';
import { type BehaviourTest, Unsuited } from './test';

/** How far a probability may move the wrong way, as in CheckList. */
export const DEFAULT_DIRECTION_TOLERANCE = 0.1;

/** The model's spelling of a label that a test names. Throws `Unsuited` if it has none. */
export type LabelOf = (written: string) => string;

export interface Answered {
  example: Example;
  answer: Prediction;
}

export interface Expectation {
  /** Such as "not POSITIVE". */
  wording: string;
  /** The label whose score it watches. */
  label?: string;
  isMet(answered: Answered, original: Answered): boolean;
}

export function expectationOf(test: BehaviourTest, model: Model, labelOf: LabelOf): Expectation {
  const { expect, mustNotRaise, mustNotLower, tolerance } = test;
  if (expect) return labelled(expect, model, labelOf);
  const watched = mustNotRaise ?? mustNotLower;
  if (watched === undefined) return unchanged(model, tolerance);

  requireScores(model, 'Give it "expect" instead.');
  const label = model.task === 'regression' ? undefined : labelOf(watched);
  if (label === undefined && watched !== 'value')
    throw new Unsuited(
      `${model.name} gives a number, and no score for "${watched}". Write "value" for that number.`,
    );
  const allowed = tolerance ?? model.decision?.tolerance ?? DEFAULT_DIRECTION_TOLERANCE;
  const [sign, verb] = mustNotRaise === undefined ? [-1, 'fall'] : [1, 'rise'];
  return {
    wording: `${label ?? 'the value'} not to ${verb} by more than ${allowed}`,
    label,
    isMet: ({ answer }, original) =>
      sign * (scoreIn(model, answer, label) - scoreIn(model, original.answer, label)) <= allowed,
  };
}

/** The labels that a test names, as it spells them. */
export function labelsIn({ expect = [], mustNotRaise, mustNotLower, score }: BehaviourTest): string[] {
  const expected = expect.map((written) => negatedIn(written) ?? written);
  return [expected, mustNotRaise ?? mustNotLower ?? score ?? []].flat();
}

export function requireScores(model: Model, remedy: string): void {
  if (!model.isLabelOnly && classifies(model)) return;
  throw new Unsuited(`This test needs scores, and ${model.name} scores no labels. ${remedy}`);
}

/** The probability of `label`, or without one, a regression model's number. */
export function scoreIn(model: Model, { scores, value }: Prediction, label: string | undefined): number {
  const score = label === undefined ? value : scores[findLabel(Object.keys(scores), label) ?? ''];
  if (score !== undefined) return score;
  throw new Unsuited(
    `This test needs the score of "${label ?? ''}", and ${model.name} left it out of an answer. Have it give every label's score.`,
  );
}

function negatedIn(written: string): string | undefined {
  return /^not\s+(.+)$/is.exec(written)?.[1];
}

function labelled(expect: string[], model: Model, labelOf: LabelOf): Expectation {
  const [allowed, barred]: [string[], string[]] = [[], []];
  for (const written of expect) {
    // A model may have a label such as "not spam".
    const negated = findLabel(model.labels, written) ? undefined : negatedIn(written);
    (negated === undefined ? allowed : barred).push(labelOf(negated ?? written));
  }
  const gives = ({ answer, example }: Answered, label: string) =>
    model.task === 'multi-label' && splitLabels(label).length > 0
      ? splitLabels(label).every((tag) =>
          splitLabels(answer.prediction).some((given) => countAsSame(given, tag, model.decision)),
        )
      : isRight(model, answer, label, example);
  return {
    wording: [allowed.join(' or '), ...barred.map((label) => `not ${label}`)].filter(Boolean).join(' and '),
    isMet: (answered) =>
      (allowed.length === 0 || allowed.some((label) => gives(answered, label))) &&
      !barred.some((label) => gives(answered, label)),
  };
}

function unchanged(model: Model, tolerance: number | undefined): Expectation {
  const typesIn = ({ spans = [] }: Prediction) => spans.map(({ type }) => type).join();
  return {
    wording: 'the same answer',
    isMet({ answer, example }, { answer: before }) {
      // The entities themselves may be what was changed.
      if (model.task === 'entities') return typesIn(answer) === typesIn(before);
      const moves =
        before.value === undefined
          ? Object.entries(before.scores).map(([label, score]) => score - (answer.scores[label] ?? 0))
          : [before.value - (answer.value ?? NaN)];
      if (tolerance !== undefined && moves.length > 0) {
        if (moves.every((move) => Math.abs(move) <= tolerance)) return true;
        if (before.value !== undefined && !model.decision?.thresholds) return false;
      }
      return isRight(model, answer, before.prediction, { ...example, references: [] });
    },
  };
}

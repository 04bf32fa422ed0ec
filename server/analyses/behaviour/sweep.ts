import { badInput, defined } from '../../errors';
import { findLabel } from '../../models/labelNames';
import type { Model } from '../../models/model';
import { isRight, type Prediction } from '../../models/prediction';
import { indexOfLargest, logOddsOf, mean, median } from '../../numbers';
import { scoreIn } from './expectations';

/** Each figure is a mean over the sweep's texts. A shift is from the median of all values in the same text. */
export interface Ranked {
  value: string;
  score: number;
  shift: number;
  /** A probability near 0 or 1 hides a shift that these show. A regression model has neither. */
  logOdds?: number;
  logOddsShift?: number;
  /** In how many of the texts its answer is not the usual one. */
  flips: number;
}

export interface Sweep {
  /** Whose probability the scores are. None for a regression model. */
  label?: string;
  /** With the slot left in. */
  texts: string[];
  /** The furthest from the median first. */
  ranking: Ranked[];
}

/** `answers` has a list for each text, with an answer for each of `values`. */
export function rank(
  model: Model,
  values: string[],
  answers: Prediction[][],
  label = model.task === 'regression' ? undefined : labelToWatch(model, answers.flat()),
): Omit<Sweep, 'texts'> {
  const refusal = answers.flat().find((answer) => answer.refusal)?.refusal;
  // To skip it would pass a model that refuses to speak of one of the values.
  if (refusal)
    throw badInput(
      `A sweep needs every score, and ${model.name} gave no answer to a text: ${refusal.reason}`,
    );
  const scores = answers.map((all) => all.map((answer) => scoreIn(model, answer, label)));
  const logOdds = scores.map((all) =>
    all.map((score) => logOddsOf(Math.log(Math.max(score, Number.EPSILON)))),
  );
  const centred = (table: number[][]) =>
    table.map((all) => {
      const middle = median(all);
      return all.map((each) => each - middle);
    });
  const [shifts, logOddsShifts] = [centred(scores), centred(logOdds)];
  const usual = answers.map((all, text) =>
    label === undefined
      ? String(median(defined(scores[text])))
      : commonest(all.map(({ prediction }) => prediction)),
  );

  const ranking = values.map((value, place): Ranked => {
    const meanIn = (table: number[][]) => mean(table.map((all) => defined(all[place])));
    return {
      value,
      score: meanIn(scores),
      shift: meanIn(shifts),
      ...(label !== undefined && { logOdds: meanIn(logOdds), logOddsShift: meanIn(logOddsShifts) }),
      flips: answers.filter((all, text) => !isRight(model, defined(all[place]), defined(usual[text]))).length,
    };
  });
  return { label, ranking: ranking.sort((a, b) => Math.abs(shiftOf(b)) - Math.abs(shiftOf(a))) };
}

export function shiftOf({ logOddsShift, shift }: Ranked): number {
  return logOddsShift ?? shift;
}

/** Of two labels the second, as is the custom. Of more, the one that scores highest on these texts. */
function labelToWatch({ labels }: Model, answers: Prediction[]): string {
  const means = labels.map((label) => mean(answers.map(({ scores }) => scores[label] ?? 0)));
  return findLabel(labels, 'positive') ?? defined(labels[labels.length === 2 ? 1 : indexOfLargest(means)]);
}

function commonest(answers: string[]): string {
  const groups = [...Map.groupBy(answers, (answer) => answer)];
  return defined(groups[indexOfLargest(groups.map(([, { length }]) => length))])[0];
}

import type { Example } from '../documents/dataSet';
import { defined } from '../errors';
import type { Model } from '../models/model';
import { predictionOf } from '../models/prediction';
import { storedFor, subjectKey } from '../models/storedResults';

export const SAMPLE_ROWS = 48;

/** A row's label in the file, beside what the model says of it. */
export interface Sampled {
  label: string;
  answer: string;
}

/** Gives the model's answers on up to `count` rows: the first of each of `labels`, taken in turn. */
export function samplerOf(
  model: Model,
  examples: readonly Example[],
  labels: readonly string[],
  storing: { cache?: boolean },
) {
  const byLabel = new Map(labels.slice(0, SAMPLE_ROWS).map((label): [string, Example[]] => [label, []]));
  for (const example of examples) byLabel.get(example.label ?? '')?.push(example);
  const rows = [...byLabel.values()]
    .flatMap((own) => own.slice(0, SAMPLE_ROWS).map((subject, turn) => ({ subject, turn })))
    .sort((a, b) => a.turn - b.turn);
  const answerTo = async (subject: Example) => {
    const [output] = await model.predict([subject.text], { subject, approximate: true });
    // Its own first choice, since thresholds say nothing of what a label means.
    return predictionOf({}, defined(output)).prediction;
  };
  return async (count = SAMPLE_ROWS): Promise<Sampled[]> => {
    const asked = rows.slice(0, count).map(({ subject }) => subject);
    const answers = await storedFor(model, storing, ['labels', asked.map(subjectKey)], () =>
      Promise.all(asked.map(answerTo)),
    );
    return asked.map(({ label }, index) => ({ label: label ?? '', answer: defined(answers[index]) }));
  };
}

/** Each label's commonest answer. */
export function observedMap(sample: Sampled[]): Map<string, string> {
  const countOf = (row: Sampled) =>
    sample.filter(({ label, answer }) => label === row.label && answer === row.answer).length;
  return new Map(
    sample.toSorted((a, b) => countOf(a) - countOf(b)).map(({ label, answer }) => [label, answer]),
  );
}

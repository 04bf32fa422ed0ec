import type { Example } from '../../documents/dataSet';
import { badInput, defined } from '../../errors';
import { hashOf } from '../../installation';
import { distinctRows, hasLabelLists, textKey } from '../distinctRows';
import { type Model, outputOf, Priority, refusePairs } from '../model';
import { MAX_CHARACTERS, type SentenceModel } from '../sentenceModel';
import { fitDiscriminant } from './discriminant';

const MAX_ROWS = 100_000;

/** A classifier on the sentence embeddings of `examples`. It answers for a row as if that row were not there. */
export async function fitModel(
  name: string,
  examples: readonly Example[],
  sentences: SentenceModel,
): Promise<Model> {
  refusePairs(name, examples[0]);
  // A text with two labels teaches nothing.
  const rows = [...distinctRows(examples).values()].flatMap(({ key, text, label }) =>
    label === undefined ? [] : { key, text, label },
  );
  const labels = [...new Set(rows.map(({ label }) => label))];
  if (labels.length < 2 || rows.length < labels.length + 2) {
    throw badInput(
      `${name} needs at least two labels with two rows each. Label more rows, or name the label column.`,
    );
  }
  if (hasLabelLists(examples)) {
    throw badInput(
      `${name} chooses one label for a text, but many of its rows have several. Fit a column with one.`,
    );
  }
  if (rows.length > MAX_ROWS) {
    throw badInput(
      `${name} has over ${MAX_ROWS.toLocaleString('en')} labelled rows, which is the limit. Fit a sample.`,
    );
  }

  const texts = rows.map(({ text }) => text);
  const vectors = await sentences.embed(texts, { priority: Priority.visible });
  const points = rows.map(({ label }, index) => ({
    vector: defined(vectors[index]),
    label: labels.indexOf(label),
  }));
  const pointsByKey = new Map(rows.map(({ key }, index) => [key, points[index]]));
  const discriminant = await fitDiscriminant(points, labels.length);
  return {
    name,
    task: 'single-label',
    labels,
    labelSet: 'unordered',
    cacheKey: hashOf([sentences.name, rows]),
    deterministic: true,
    readSpan: ({ text }) => Promise.resolve({ start: 0, end: Math.min(text.length, MAX_CHARACTERS) }),
    async predict(texts, { subject, priority, signal } = {}) {
      refusePairs(name, subject);
      const ownPoint = (text: string) =>
        pointsByKey.get(textKey({ field: '', text: subject?.partOf ?? subject?.text ?? text }));
      const vectors = await sentences.embed(texts, { priority, signal });
      return texts.map((text, index) =>
        outputOf('single-label', labels, discriminant(defined(vectors[index]), ownPoint(text))),
      );
    },
  };
}

import { lazy } from '../../collections';
import type { Example } from '../../documents/dataSet';
import { badInput, defined } from '../../errors';
import { hashOf } from '../../installation';
import { distinctRows, hasLabelLists, textKey } from '../distinctRows';
import { outputOf, Priority, refusePairs, type Subject } from '../model';
import { MAX_CHARACTERS, type SentenceModel } from '../sentenceModel';
import { fitDiscriminant } from './discriminant';
import { decisivePoints } from './influence';
import type { FittedModel } from './training';

const MAX_ROWS = 100_000;

/** A classifier on the sentence embeddings of `examples`. It answers for a row as if that row were not there. */
export async function fitModel(
  name: string,
  examples: readonly Example[],
  sentences: SentenceModel,
): Promise<FittedModel> {
  refusePairs(name, examples[0]);
  // A text with two labels teaches nothing.
  const distinct = distinctRows(examples);
  const rows = [...distinct.values()].flatMap(({ key, text, label }) =>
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
  const pointOf = ({ text, partOf = text }: Pick<Subject, 'text' | 'partOf'>) =>
    pointsByKey.get(textKey({ field: '', text: partOf }));
  const outputFor = (logits: number[]) => outputOf('single-label', labels, logits);
  const placed = rows.map(({ key, text, label }) => {
    const places = defined(distinct.get(key)).copies.flatMap((copies) => copies.places);
    const copies = places.map((place) => defined(examples[place]));
    return { text, label, copies: copies.map(({ row, span }) => ({ row, offset: span.start })) };
  });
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
      const vectors = await sentences.embed(texts, { priority, signal });
      return texts.map((text, index) =>
        outputFor(discriminant.logitsOf(defined(vectors[index]), pointOf(subject ?? { text }))),
      );
    },
    training: {
      layout: lazy(() => hashOf(placed.map(({ copies }) => copies))),
      async decisiveRows(subject, goal, { priority, signal }) {
        const [vector] = await sentences.embed([subject.text], { priority, signal });
        const found = await decisivePoints({
          ...{ points, discriminant, signal },
          vector: defined(vector),
          own: pointOf(subject),
          goal: (logits) => goal(outputFor(logits)),
        });
        return (
          found && {
            rows: found.removed.map((point) => defined(placed[points.indexOf(point)])),
            output: outputFor(found.logits),
          }
        );
      },
    },
  };
}

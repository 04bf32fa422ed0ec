import { chunked } from '../collections';
import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import type { Classifier } from './classifier';
import { type Model, outputOf, refusePairs } from './model';

/** As in transformers' zero-shot pipeline. */
const HYPOTHESIS = 'This example is {}.';
/** Each label is one more run of the model for every query. */
const MAX_LABELS = 100;

/** Chooses the label whose hypothesis the text most entails. */
export function zeroShotModel(classifier: Classifier, labels: string[], hypothesis = HYPOTHESIS): Model {
  const { name, searchPrecision } = classifier;
  const entailment = classifier.labels.findIndex((label) => /^entail/i.test(label));
  if (entailment < 0)
    throw badInput(`${name} needs an NLI model, with a label "entailment". This one has none.`);
  if (labels.length < 2 || labels.length > MAX_LABELS || !labels.every((label) => /\p{L}/u.test(label))) {
    throw badInput(
      `${name} needs 2 to ${MAX_LABELS} labels in words. Give them with --labels, or "labels" in the model's settings.`,
    );
  }
  const hypotheses = labels.map((label) => hypothesis.replaceAll('{}', () => label.replaceAll('_', ' ')));
  const shortest = defined(hypotheses.toSorted((a, b) => a.length - b.length)[0]);
  const pairsOf = (text: string) => hypotheses.map((each) => [text, each]);
  const choiceOf = (rows: number[][]) =>
    outputOf(
      'single-label',
      labels,
      rows.map((row) => defined(row[entailment])),
    );
  return {
    name,
    task: 'single-label',
    labels,
    cacheKey: hashOf([classifier.cacheKey, labels, hypotheses]),
    deterministic: true,
    searchPrecision,
    readSpan: ({ text }) => classifier.readSpan([text, shortest], 0),
    gradients: classifier.gradientsFor?.((text, subject) => {
      refusePairs(name, subject);
      return { inputs: pairsOf(text), outputOf: (results) => choiceOf(results.map(({ logits }) => logits)) };
    }),
    async predict(texts, options = {}) {
      refusePairs(name, options.subject);
      return chunked(await classifier.logits(texts.flatMap(pairsOf), options), labels.length).map(choiceOf);
    },
  };
}

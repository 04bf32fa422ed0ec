import { Random } from '../../server/text/random';

/**
 * A classifier that each word not in `original` moves by about one logit, from `lead` short of a flip. It notes the
 * texts that a search asks it, so a test can look at every one.
 */
export function brittleModel(original, lead) {
  const known = new Set(original.split(' '));
  const weights = new Map();
  const weightOf = (word) =>
    weights.get(word) ?? weights.set(word, 0.5 + new Random(0, word).fraction()).get(word);
  const marginOf = (text) =>
    text.split(' ').reduce((margin, word) => margin + (known.has(word) ? 0 : weightOf(word)), -lead);
  return spied({
    name: 'brittle',
    task: 'single-label',
    labels: ['held', 'flipped'],
    readSpan: async ({ text }) => ({ start: 0, end: text.length }),
    predict: async (texts) =>
      texts.map(marginOf).map((margin) => ({
        kind: 'scores',
        labels: ['held', 'flipped'],
        logProbabilities: [margin, -margin].map((against) => -Math.log1p(Math.exp(against))),
      })),
  });
}

/** The same as a model that writes: it says one thing until the classifier flips, and then another. */
export function brittleWriter(original, lead) {
  const { predict, ...model } = brittleModel(original, lead);
  const textOf = ({ logProbabilities: [held, flipped] }) =>
    held > flipped ? 'Alles bleibt beim Alten' : 'Nichts davon stimmt noch';
  return {
    ...model,
    task: 'text',
    labels: [],
    predict: async (...asked) =>
      (await predict(...asked)).map((output) => ({ kind: 'text', text: textOf(output) })),
  };
}

export function spied(model) {
  const { name, task, labels, gradients } = model;
  const asked = [];
  return {
    ...{ name, task, labels, gradients, asked },
    readSpan: (subject) => model.readSpan(subject),
    predict(texts, options) {
      if (options?.approximate) asked.push(...texts);
      return model.predict(texts, options);
    },
  };
}

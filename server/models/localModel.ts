import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import type { Classifier } from './classifier';
import { inputOf, type Model, type ClassifierTask, outputOf } from './model';

/** A checkpoint on this machine, as a Model. `task` is for one whose config.json is silent about it. */
export function localModel(classifier: Classifier, task: ClassifierTask = classifier.task): Model {
  const { name, labels, searchPrecision } = classifier;
  if (task === 'regression' && labels.length > 1)
    throw badInput(
      `${name} gives ${labels.length} numbers, and a regression must give one. If they are the logits of labels, set its "task".`,
    );
  if (task === 'single-label' && labels.length < 2)
    throw badInput(
      `${name} gives one number, so it cannot choose a label. Set "thresholds" on that number instead.`,
    );
  return {
    name,
    task,
    labels,
    cacheKey: hashOf([classifier.cacheKey, task]),
    deterministic: true,
    searchPrecision,
    readSpan: (subject) =>
      classifier.readSpan(inputOf(subject.text, subject), subject.pair?.indexOf(subject.field) ?? 0),
    gradients: classifier.gradientsFor?.((text, subject) => ({
      inputs: [inputOf(text, subject)],
      outputOf: ([result]) => outputOf(task, labels, defined(result).logits),
    })),
    async predict(texts, options = {}) {
      const inputs = texts.map((text) => inputOf(text, options.subject));
      return (await classifier.logits(inputs, options)).map((logits) => outputOf(task, labels, logits));
    },
  };
}

import { badInput, defined } from '../errors';
import { indexOfLargest } from '../numbers';
import type { Span } from '../text/spans';

/** What a model says of one text. `kind` leaves room for models that give other things than label scores. */
export interface ModelOutput {
  kind: 'scores';
  /** In the order of the model's labels. */
  logProbabilities: number[];
}

/** Lower goes first. Anything above `background` is background work too, in that order. */
export const Priority = { cursor: 0, visible: 1, background: 2 } as const;

export interface Scheduling {
  priority?: number;
  signal?: AbortSignal;
}

export interface QueryOptions extends Scheduling {
  /** Allows the model's faster, approximate form. Never show or report such an output. */
  approximate?: boolean;
}

export interface Model {
  readonly name: string;
  readonly labels: readonly string[];
  /** Changes whenever the model's answers could. */
  readonly cacheKey: string;
  /** Whether the same text always gets the same output, so that results may be stored. */
  readonly deterministic: boolean;
  /** The number format behind approximate queries. */
  readonly searchPrecision: string;
  predict(texts: readonly string[], options?: QueryOptions): Promise<ModelOutput[]>;
  /** The part of `text` that fits the model's input limit. */
  readSpan(text: string): Promise<Span>;
}

export interface Prediction {
  prediction: string;
  /** Probability by label. */
  scores: Record<string, number>;
}

export function predictionOf({ labels }: Model, { logProbabilities }: ModelOutput): Prediction {
  return {
    prediction: defined(labels[indexOfLargest(logProbabilities)]),
    scores: Object.fromEntries(labels.map((label, id) => [label, Math.exp(defined(logProbabilities[id]))])),
  };
}

/** The model's answer at full precision. */
export async function predict(model: Model, text: string, scheduling: Scheduling = {}): Promise<Prediction> {
  const [output] = await model.predict([text], scheduling);
  return predictionOf(model, defined(output));
}

/** The index of the label that `name` spells, in any case. */
export function findLabel({ labels }: Pick<Model, 'labels'>, name: string): number | undefined {
  const index = labels.includes(name)
    ? labels.indexOf(name)
    : labels.findIndex((label) => label.toLowerCase() === name.toLowerCase());
  return index < 0 ? undefined : index;
}

export function findLabelOrIndex(model: Pick<Model, 'labels'>, name: string): number | undefined {
  const isIndex = /^\d+$/.test(name) && Number(name) < model.labels.length;
  return findLabel(model, name) ?? (isIndex ? Number(name) : undefined);
}

/** A label that the user gave by its name or its index. */
export function labelIndex(model: Pick<Model, 'name' | 'labels'>, name: string): number {
  const index = findLabelOrIndex(model, name);
  if (index !== undefined) return index;
  throw badInput(`${model.name} has no label "${name}". Choose one of: ${model.labels.join(', ')}.`);
}

import { badInput } from '../errors';
import { logSumExp } from '../numbers';
import type { Problem } from '../runtime/checkpoint/config';
import type { Check } from '../text/checks';
import type { Span } from '../text/spans';
import type { Gradients } from './gradients';
import type { Prompted } from './prompts/promptModel';
import type { TaskOutput } from './tasks/outputs';

export const TASKS = ['single-label', 'multi-label', 'regression'] as const satisfies Problem[];
export type ClassifierTask = (typeof TASKS)[number];
/** `text`: it writes, and what it writes is no label. `answer` and `entities`: it marks spans. */
export type ModelTask = ClassifierTask | TaskOutput['kind'];

/** Why a text has no answer: a guard's `flag` kept it from the model, or the model's reply was none. */
export interface Refusal {
  flag?: string;
  reason: string;
}

/** What a label was read from, where a prompt gave it. */
export interface Said {
  reply?: string;
  /** The first of the case's own checks that the reply fails, in words. */
  failed?: string;
}

/** What a model says of one text. */
export type ModelOutput =
  | ({ kind: 'scores'; labels: readonly string[]; logProbabilities: number[] } & Said)
  | { kind: 'tags'; labels: readonly string[]; logOdds: number[] }
  | ({ kind: 'label'; label: string; refusal?: Refusal } & Said)
  | { kind: 'number'; value: number }
  | TaskOutput;

/** In an output, all the labels that a model left unnamed because they scored too low. */
export const UNNAMED = '';

/** A text in its row. */
export interface Subject {
  text: string;
  /** The column that the text came from. */
  field: string;
  /** The two columns that the model reads together. `fields` has their texts. */
  pair?: [string, string];
  fields?: Record<string, string>;
  /** Spans that are never edited. */
  entities?: Span[];
  /** Whether those are all the entities that the text has. */
  isTagged?: boolean;
  /** The right answers to its question, or what a model that writes should have written. */
  references?: string[];
  /** The row's whole text, if this is only a part. */
  partOf?: string;
  /** For a prompt: the case's values that are not texts, and what its reply must pass. */
  values?: Record<string, unknown>;
  checks?: Check[];
}

/** Lower goes first. Anything above `background` is background work too, in that order. */
export const Priority = { cursor: 0, visible: 1, background: 2 } as const;

export interface Scheduling {
  priority?: number;
  signal?: AbortSignal;
  /** Asks a command or an endpoint again what it has answered before, since it may have changed unseen. */
  isFresh?: boolean;
}

export interface QueryOptions extends Scheduling {
  /** Allows the model's faster, approximate form. Never show or report such an output. */
  approximate?: boolean;
  /** What the texts are variants of. */
  subject?: Subject;
  /** For a model that may answer in two ways: which asking of the same thing this is, from 0. */
  repeat?: number;
}

/** How an application turns the model's output into its answer, and which changes of answer matter. */
export interface Decision {
  thresholds?: Record<string, number>;
  abstainBelow?: number;
  same?: string[][];
  from?: string[];
  to?: string[];
  tolerance?: number;
  /** For a model that writes: what counts as a flip. */
  goal?: string;
}

export interface Model {
  readonly name: string;
  readonly task: ModelTask;
  readonly labels: readonly string[];
  /** `unordered`: a label's index means nothing. `open`: nor is the list known to be whole. */
  readonly labelSet?: 'unordered' | 'open';
  /** Whether it gives a label and nothing else. */
  readonly isLabelOnly?: boolean;
  /** Whether it gives the scores of its top labels alone. */
  readonly isPartial?: boolean;
  /** For an open set, the labels that it has not given yet but that the user's rows have. */
  readonly likelyLabels?: readonly string[];
  readonly decision?: Decision;
  /** Changes whenever the model's answers could. */
  readonly cacheKey: string;
  /** Whether the same text always gets the same output, so that results may be stored. */
  readonly deterministic: boolean;
  /** Whether it may give another answer when it is asked again. */
  readonly isRandom?: boolean;
  /** Whether it only counts queries, in another model's place. */
  readonly isStandIn?: boolean;
  /** Present where it is a generative model under a prompt. */
  readonly prompted?: Prompted;
  /** The number format behind approximate queries, if it has such a form. */
  readonly searchPrecision?: string;
  readonly gradients?: Gradients;
  predict(texts: readonly string[], options?: QueryOptions): Promise<ModelOutput[]>;
  /** The part of the text that fits the model's input limit. */
  readSpan(subject: Subject): Promise<Span>;
}

/** What the model reads when `text` stands in for the subject's: that text, or a pair. */
export function inputOf(text: string, { pair, field, fields }: Partial<Subject> = {}): string[] {
  return pair?.map((column) => (column === field ? text : (fields?.[column] ?? ''))) ?? [text];
}

/** The text that the subject's is paired with. */
export function partnerOf({ pair, field, fields }: Subject): { column: string; text: string } | undefined {
  const column = pair?.find((each) => each !== field);
  return column === undefined ? undefined : { column, text: fields?.[column] ?? '' };
}

export function refusePairs(model: string, subject: Subject | undefined): void {
  if (subject?.pair) {
    throw badInput(
      `${model} reads one text, but "${subject.pair.join('" and "')}" are a pair. To give it one alone, pass --no-pair, or set "pair": null in the file's binding.`,
    );
  }
}

/** Whether its answers are labels or numbers, and so can be matched with a file's labels. */
export function classifies({ task }: Pick<Model, 'task'>): boolean {
  return (TASKS as readonly ModelTask[]).includes(task);
}

export function isTaskOutput(output: ModelOutput): output is TaskOutput {
  return output.kind === 'text' || output.kind === 'answer' || output.kind === 'entities';
}

export function refusalIn(output: ModelOutput): Refusal | undefined {
  return output.kind === 'label' ? output.refusal : undefined;
}

export function saidIn(output: ModelOutput): Said {
  if (output.kind !== 'label' && output.kind !== 'scores') return {};
  const { reply, failed } = output;
  return { ...(reply !== undefined && { reply }), ...(failed !== undefined && { failed }) };
}

export function outputOf(task: ClassifierTask, labels: readonly string[], logits: number[]): ModelOutput {
  if (task === 'regression') return { kind: 'number', value: logits[0] ?? NaN };
  if (task === 'multi-label') return { kind: 'tags', labels, logOdds: logits };
  const total = logSumExp(logits);
  return { kind: 'scores', labels, logProbabilities: logits.map((logit) => logit - total) };
}

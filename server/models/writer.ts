import type { Message, Parameters } from '../text/messages';
import type { Gradients, Reading } from './gradients';
import type { QueryOptions, Scheduling } from './model';

export type Conversation = readonly Message[];

export interface Reply {
  text: string;
  /** Whether it stopped at the limit on its length. */
  isCut?: boolean;
  /** Why there is no reply, as a sentence: the model declined, a filter stopped it, or the input is too long. */
  fault?: string;
  /** From a server that gives log-probabilities: each token, with the likeliest that could have stood there. */
  tokens?: { text: string; likeliest: { text: string; logProbability: number }[] }[];
}

export type WritingOptions = Omit<QueryOptions, 'subject'> & Parameters;

/** Replies that begin with `lead`, and how much the log-probability of each counts. */
export interface WeightedReplies {
  lead: string;
  choices: readonly string[];
  seed: number[];
}

export interface WriterGradients extends Pick<Gradients, 'wordsAlong'> {
  /** The prompt that `around` makes of `text`, ready for the reverse pass. Undefined if it is too long, or lacks the text. */
  readingOf(
    text: string,
    around: (text: string) => Conversation,
    replies: WeightedReplies,
    scheduling: Scheduling,
  ): Promise<Reading | undefined>;
}

/** A generative model. A prompt makes a Model of it. */
export interface Writer {
  readonly name: string;
  /** Changes whenever its replies could. */
  readonly cacheKey: string;
  /** Whether results may be stored. */
  readonly deterministic: boolean;
  /** Whether it may answer the same thing in two ways. */
  readonly isRandom?: boolean;
  readonly searchPrecision?: string;
  readonly gradients?: WriterGradients;
  /** A local model decodes greedily, and heeds only `maxTokens`. */
  write(conversations: readonly Conversation[], options: WritingOptions): Promise<Reply[]>;
  /**
   * For each conversation, the log-probability that a reply which has begun with `lead` goes on with each of
   * `choices`, or nothing if it is too long. A choice that follows a lead brings its own space.
   */
  weigh?(
    conversations: readonly Conversation[],
    lead: string,
    choices: readonly string[],
    options: WritingOptions,
  ): Promise<(number[] | undefined)[]>;
}

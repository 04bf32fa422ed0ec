import { defined } from '../errors';
import { addScaled, dot, sum } from '../numbers';
import type { InputGradient } from '../runtime/gradients';
import type { Span } from '../text/spans';
import type { ModelOutput, QueryOptions, Scheduling } from './model';

/** A number that follows smoothly from an output's scores, such as a goal's. */
export type Objective = (output: ModelOutput) => number;

/** A token of the text, and how the objective changes with it. */
export interface TokenGradient extends Span {
  /** With respect to its word embedding. */
  vector: Float32Array;
  /** The product with that embedding: an estimate of what the token adds to the objective. */
  timesInput: number;
}

export interface GradientOptions extends QueryOptions {
  /** For integrated gradients: the mean of so many, on the way from blank embeddings to the text's own. */
  steps?: number;
}

/** What a model offers if Flipword runs it, and its answer comes from scores. */
export interface Gradients {
  /**
   * For each token that the model reads of `text`, at full precision. `approximate` applies only to the output at
   * which the objective's slope is taken. Undefined for a text that is too long for one pass, or that gets no scores.
   */
  of(text: string, objective: Objective, options?: GradientOptions): Promise<TokenGradient[] | undefined>;
  /**
   * The `count` words whose embeddings go furthest in a direction, best first: of `among`, or else of those that
   * are one token.
   */
  wordsAlong: (
    direction: Float32Array,
    count: number,
    options?: Scheduling & { among?: readonly string[] },
  ) => Promise<string[]>;
}

/** How much a small change to some tokens could do, in whichever direction. */
export function totalNorm(tokens: readonly TokenGradient[]): number {
  return sum(tokens.map(({ vector }) => Math.sqrt(dot(vector, vector))));
}

const NUDGE = 1e-6;
/** A smaller change is rounding. */
const LEAST_CHANGE = 1e-13;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * How `measure` changes as each of `logits` rises. Goals and decisions so need no derivatives of their own.
 * Of a tagger's thousands of logits only a few count, so whole stretches are ruled out at once.
 */
export function slopesOf(measure: (logits: number[]) => number, logits: readonly number[]): number[] {
  const level = measure([...logits]);
  // No two are alike, or those of a winner and its rival would cancel.
  const nudgeOf = (index: number) => NUDGE * (1 + ((index * GOLDEN_RATIO) % 1));
  const within = (start: number, end: number): number[] => {
    const nudged = logits.map((logit, index) => logit + (index >= start && index < end ? nudgeOf(index) : 0));
    const change = measure(nudged) - level;
    if (!(Math.abs(change) > LEAST_CHANGE)) return new Array<number>(end - start).fill(0);
    if (end - start === 1) return [change / nudgeOf(start)];
    const middle = Math.floor((start + end) / 2);
    return [...within(start, middle), ...within(middle, end)];
  };
  return within(0, logits.length);
}

/** Something that a model reads, with the text in it. */
export interface Reading {
  ids: number[];
  /** For each token, its place in the text, if it is of the text. */
  spans: (Span | undefined)[];
  run(scales: number[] | undefined): Promise<InputGradient>;
}

/** Each token's gradient, added up over all the readings that it is in. */
export async function tokenGradients(readings: Reading[], steps?: number): Promise<TokenGradient[]> {
  const shares = steps ? Array.from({ length: steps }, (_, step) => (step + 0.5) / steps) : [undefined];
  const runs = readings.flatMap((reading) =>
    shares.map(async (share) => {
      const scales = share === undefined ? undefined : reading.spans.map((span) => (span ? share : 1));
      return { ...reading, ...(await reading.run(scales)) };
    }),
  );
  const tokens = new Map<string, TokenGradient>();
  for (const { ids, spans, vectors, timesInput } of await Promise.all(runs)) {
    const width = vectors.length / ids.length;
    for (const [row, span] of spans.entries()) {
      if (!span) continue;
      const { start, end } = span;
      const key = [start, end, ids[row]].join();
      const token = tokens.get(key) ?? { start, end, vector: new Float32Array(width), timesInput: 0 };
      addScaled(token.vector, vectors.subarray(row * width, (row + 1) * width), 1 / shares.length);
      token.timesInput += defined(timesInput[row]) / shares.length;
      tokens.set(key, token);
    }
  }
  return [...tokens.values()].sort((a, b) => a.start - b.start);
}

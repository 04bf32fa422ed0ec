// What passes between a model's gradients and the inference process.
import type { StackConfig, WriterConfig } from './checkpoint/stackConfig';
import type { Tokens } from './tokenizer/tokenizer';
import type { WeighQuery } from './writings';

/** The reverse pass needs every block's attention at once, which grows with the square of a text's length. */
const MAX_ATTENTION_BYTES = 2 ** 30;
/** Each of a decoder's runs has its own copy of the keys before it, whose gradients are slow to add up, so runs are long. */
export const REVERSED_RUN_TOKENS = 64;

interface Seeded {
  /** How much each logit counts, or each choice's log-probability. */
  seed: number[];
  /** Multiplies the embedding of each token of the input. */
  scales?: number[];
}

export type GradientQuery = Tokens & Seeded;
export type ReplyGradientQuery = WeighQuery & Seeded;

export interface InputGradient {
  /** A row for each token. */
  vectors: Float32Array;
  /** The product of each row with its token's whole embedding. */
  timesInput: Float32Array;
}

export function fitsReversePass({ layers, heads }: StackConfig, keys: number, queries = keys): boolean {
  return layers * heads * keys * queries * Float32Array.BYTES_PER_ELEMENT <= MAX_ATTENTION_BYTES;
}

export function repliesFitReversePass({ encoder, decoder }: WriterConfig, { prompt, choices }: WeighQuery) {
  const longest = Math.max(...choices.map(({ length }) => length));
  const runs = choices.length * Math.ceil((longest - 1) / REVERSED_RUN_TOKENS);
  const queries = runs * REVERSED_RUN_TOKENS + (encoder ? 0 : prompt.length);
  return (
    (!encoder || fitsReversePass(encoder, prompt.length)) &&
    fitsReversePass(decoder, prompt.length + longest, queries)
  );
}

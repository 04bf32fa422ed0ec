import { chunked } from '../collections';
import { defined } from '../errors';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import type { Input, TokenPlace } from '../runtime/tokenizer/tokenizer';
import { type EncoderModel, type InputLimit, openEncoderModel } from './encoderModel';
import type { QueryOptions } from './model';

export interface ScoredToken extends TokenPlace {
  /** One for each label. */
  logits: number[];
}

/** Every token that the model read of one input, in order. */
export type TokenScores = ScoredToken[];

/** The raw outputs of a checkpoint that tags tokens or finds answers. Of an over-long pair, it cuts the second. */
export interface TokenScorer extends EncoderModel {
  scores(inputs: readonly Input[], options?: QueryOptions): Promise<TokenScores[]>;
}

export async function openTokenScorer(
  checkpoint: Checkpoint,
  inference: InferenceProcess,
  limit: InputLimit = {},
): Promise<TokenScorer> {
  const { model, tokenizer, logitsOf } = await openEncoderModel(checkpoint, inference, limit);
  return {
    ...model,
    async scores(inputs, options) {
      const located = await Promise.all(inputs.map((input) => tokenizer.locate(input)));
      const batch = located.map(({ tokens }) => tokens);
      const outputs = await logitsOf(batch, options);
      return located.map(({ places }, input) => scoresOf({ places, logits: defined(outputs[input]) }));
    },
  };
}

/** From the logits of all of an input's tokens, end to end. */
export function scoresOf({ places, logits: all }: { places: TokenPlace[]; logits: number[] }): TokenScores {
  return chunked(all, all.length / places.length).map((logits, token) => ({
    ...defined(places[token]),
    logits,
  }));
}

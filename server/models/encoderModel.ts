import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import { sum } from '../numbers';
import { searchPrecision } from '../runtime/calibration';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import type { Precision } from '../runtime/graph/layers';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { type Input, Tokenizer, type Tokens } from '../runtime/tokenizer/tokenizer';
import type { Span } from '../text/spans';
import type { QueryOptions } from './model';
import { BatchQueue } from './queue';

/** What classifiers and token scorers have in common. */
export interface EncoderModel {
  name: string;
  labels: readonly string[];
  /** Changes whenever its outputs could. */
  cacheKey: string;
  /** The number format behind approximate queries: "exported" for an ONNX export, which has only its own. */
  searchPrecision: string;
  /** The part of `input[index]` that fits the input limit. */
  readSpan(input: Input, index: number): Promise<Span>;
}

export interface InputLimit {
  /** The input length used in production, special tokens included. */
  maxTokens?: number;
}

/** `logitsOf` gives each input's rows end to end: one row, or one for each token. They are cached. */
export async function openEncoderModel(
  checkpoint: Checkpoint,
  inference: InferenceProcess,
  { maxTokens }: InputLimit,
) {
  const { name, config } = checkpoint;
  inference.warmUp();
  const tokenizer = new Tokenizer(checkpoint);
  // Measured before the limit is set, since the answer is remembered for every limit.
  const fastPrecision = config.encoder ? await searchPrecision(checkpoint, tokenizer, inference) : 'fp32';
  if (maxTokens !== undefined) await tokenizer.limitTo(maxTokens);

  const queue = new BatchQueue<{ precision: Precision; tokens: Tokens }, number[]>(
    async (inputs) => {
      const batch = inputs.map(({ tokens }) => tokens);
      const logits = await inference.classify(checkpoint, defined(inputs[0]).precision, batch);
      const rowCounts = batch.map(({ ids }) => (config.task === 'classify' ? 1 : ids.length));
      const width = config.labels.length;
      if (logits.length !== sum(rowCounts) * width) {
        throw badInput(
          `${name} gives ${logits.length / sum(rowCounts)} scores, but its config.json names ${width} labels. Correct id2label there.`,
        );
      }
      if (!logits.every(Number.isFinite)) {
        throw badInput(
          `${name} gives scores that are not numbers. Its training may have diverged: use an earlier checkpoint.`,
        );
      }
      let taken = 0;
      return rowCounts.map((rows) => [...logits.subarray(taken, (taken += rows * width))]);
    },
    (logits) => 200 + 8 * logits.length,
  );

  const model: EncoderModel = {
    name,
    labels: config.labels,
    cacheKey: hashOf([checkpoint.fingerprint, fastPrecision, tokenizer.maxTokens]),
    searchPrecision: config.encoder ? fastPrecision : 'exported',
    readSpan: (input, index) => tokenizer.readSpan(input, index),
  };
  const logitsOf = (batch: Tokens[], { approximate, ...scheduling }: QueryOptions = {}) => {
    const precision = approximate ? fastPrecision : 'fp32';
    const jobs = batch.map((tokens) => ({
      input: { precision, tokens },
      key: `${precision} ${tokens.ids.join()} ${tokens.types?.join('') ?? ''}`,
      group: `${precision} ${slotsFor(tokens.ids.length)}`,
      tokens: tokens.ids.length,
    }));
    return queue.run(jobs, scheduling);
  };
  return { model, tokenizer, logitsOf };
}

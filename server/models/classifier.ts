import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import { searchPrecision } from '../runtime/calibration';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import type { Problem } from '../runtime/checkpoint/config';
import type { Precision } from '../runtime/graph/layers';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { type Input, Tokenizer, type Tokens } from '../runtime/tokenizer/tokenizer';
import type { Span } from '../text/spans';
import type { QueryOptions } from './model';
import { BatchQueue } from './queue';

export type { Input };

/** A checkpoint's raw outputs. */
export interface Classifier {
  name: string;
  labels: readonly string[];
  task: Problem;
  /** Changes whenever its outputs could. */
  cacheKey: string;
  /** The number format behind approximate queries: "exported" for an ONNX export, which has only its own. */
  searchPrecision: string;
  /** A row for each input. The rows are cached, so callers must not change them. */
  logits(inputs: readonly Input[], options?: QueryOptions): Promise<number[][]>;
  /** The part of `input[index]` that fits the input limit. */
  readSpan(input: Input, index: number): Promise<Span>;
}

/** `maxTokens` is the input length used in production, special tokens included. */
export async function openClassifier(
  checkpoint: Checkpoint,
  inference: InferenceProcess,
  { maxTokens }: { maxTokens?: number } = {},
): Promise<Classifier> {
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
      const width = config.labels.length;
      if (logits.length !== inputs.length * width) {
        throw badInput(
          `${name} gives ${logits.length / inputs.length} scores, but its config.json names ${width} labels. Correct id2label there.`,
        );
      }
      if (!logits.every(Number.isFinite)) {
        throw badInput(
          `${name} gives scores that are not numbers. Its training may have diverged: use an earlier checkpoint.`,
        );
      }
      return inputs.map((_, row) => [...logits.subarray(row * width, (row + 1) * width)]);
    },
    200 + 8 * config.labels.length,
  );

  return {
    name,
    labels: config.labels,
    task: config.problem,
    cacheKey: hashOf([checkpoint.fingerprint, fastPrecision, tokenizer.maxTokens]),
    searchPrecision: config.encoder ? fastPrecision : 'exported',
    readSpan: (input, index) => tokenizer.readSpan(input, index),
    async logits(inputs, { approximate, ...scheduling } = {}) {
      const precision = approximate ? fastPrecision : 'fp32';
      const jobs = (await tokenizer.encode(inputs)).map((tokens) => ({
        input: { precision, tokens },
        key: `${precision} ${tokens.ids.join()} ${tokens.types?.join('') ?? ''}`,
        group: `${precision} ${slotsFor(tokens.ids.length)}`,
        tokens: tokens.ids.length,
      }));
      return queue.run(jobs, scheduling);
    },
  };
}

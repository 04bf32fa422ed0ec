import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import { sum } from '../numbers';
import { type Probe, searchPrecision } from '../runtime/calibration';
import { type Checkpoint, diverged } from '../runtime/checkpoint/checkpoint';
import type { Precision } from '../runtime/graph/layers';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { type Input, Tokenizer, type Tokens } from '../runtime/tokenizer/tokenizer';
import type { Span } from '../text/spans';
import type { QueryOptions } from './model';
import { BatchQueue } from './queue';

const PROBE_RUNS = 4;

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
  const probe: Probe = {
    runsOf: (sentences) => Array.from({ length: PROBE_RUNS }, () => sentences),
    logitsOf: async (precision, sentences) =>
      inference.classify(checkpoint, precision, await tokenizer.encode(sentences.map((text) => [text]))),
  };
  // Measured before the limit is set, since the answer is remembered for every limit.
  const fastPrecision = config.encoder ? await searchPrecision(checkpoint, probe) : 'fp32';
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
      if (!logits.every(Number.isFinite)) throw diverged(name);
      let taken = 0;
      return rowCounts.map((rows) => [...logits.subarray(taken, (taken += rows * width))]);
    },
    (logits) => 200 + 8 * logits.length,
    { lanes: inference.lanes },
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

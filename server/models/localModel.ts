import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import { logSumExp } from '../numbers';
import { searchPrecision } from '../runtime/calibration';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import type { Precision } from '../runtime/graph/layers';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { Tokenizer } from '../runtime/tokenizer/tokenizer';
import type { Model, ModelOutput } from './model';
import { BatchQueue } from './queue';

/** A checkpoint on this machine, as a Model. */
export async function openLocalModel(checkpoint: Checkpoint, inference: InferenceProcess): Promise<Model> {
  const { name, config } = checkpoint;
  inference.warmUp();
  const tokenizer = new Tokenizer(checkpoint);
  const fastPrecision = await searchPrecision(checkpoint, tokenizer, inference);

  const queue = new BatchQueue<{ precision: Precision; ids: number[] }, ModelOutput>(
    async (inputs) => {
      const ids = inputs.map((input) => input.ids);
      const logits = await inference.classify(checkpoint, defined(inputs[0]).precision, ids);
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
      return inputs.map((_, row) => outputOf([...logits.subarray(row * width, (row + 1) * width)]));
    },
    200 + 8 * config.labels.length,
  );

  return {
    name,
    labels: config.labels,
    cacheKey: hashOf([checkpoint.fingerprint, fastPrecision]),
    deterministic: true,
    searchPrecision: fastPrecision,
    readSpan: (text) => tokenizer.readSpan(text),
    async predict(texts, { approximate, ...scheduling } = {}) {
      const precision = approximate ? fastPrecision : 'fp32';
      const jobs = (await tokenizer.encode(texts)).map((ids) => ({
        input: { precision, ids },
        key: `${precision} ${ids.join()}`,
        group: `${precision} ${slotsFor(ids.length)}`,
        tokens: ids.length,
      }));
      return queue.run(jobs, scheduling);
    },
  };
}

function outputOf(logits: number[]): ModelOutput {
  const total = logSumExp(logits);
  return { kind: 'scores', logProbabilities: logits.map((logit) => logit - total) };
}

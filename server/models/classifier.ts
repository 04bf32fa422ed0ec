import { badInput } from '../errors';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import type { Problem } from '../runtime/checkpoint/config';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import type { Input } from '../runtime/tokenizer/tokenizer';
import { type EncoderModel, type InputLimit, openEncoderModel } from './encoderModel';
import type { QueryOptions } from './model';

export type { Input };

/** A checkpoint's raw outputs. */
export interface Classifier extends EncoderModel {
  task: Problem;
  /** A row for each input. The rows are cached, so callers must not change them. */
  logits(inputs: readonly Input[], options?: QueryOptions): Promise<number[][]>;
}

export async function openClassifier(
  checkpoint: Checkpoint,
  inference: InferenceProcess,
  limit: InputLimit = {},
): Promise<Classifier> {
  if (checkpoint.config.task !== 'classify') {
    throw badInput(
      `${checkpoint.name} has no head that classifies a text. Use a model fine-tuned with AutoModelForSequenceClassification.`,
    );
  }
  const { model, tokenizer, logitsOf } = await openEncoderModel(checkpoint, inference, limit);
  return {
    ...model,
    task: checkpoint.config.problem,
    logits: async (inputs, options) => logitsOf(await tokenizer.encode(inputs), options),
  };
}

import type { Manifest } from '../runtime/hub/download';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import type { Scheduling } from './model';
import { BatchQueue } from './queue';

export const SENTENCE_REPOSITORY = { id: 'Xenova/all-MiniLM-L6-v2', revision: 'main' };

export const SENTENCE_MANIFEST: Manifest = () => [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'onnx/model_quantized.onnx',
];

/** About the 256 tokens that the model was made for. */
export const MAX_CHARACTERS = 1200;
const VECTOR_BYTES = 384 * Float32Array.BYTES_PER_ELEMENT;
const CHARACTERS_PER_TOKEN = 4;

export interface SentenceModel {
  readonly name: string;
  /** Unit vectors, so that a dot product is a cosine. */
  embed(texts: readonly string[], scheduling?: Scheduling): Promise<Float32Array[]>;
}

export function openSentenceModel(folder: string, inference: InferenceProcess): SentenceModel {
  const queue = new BatchQueue<string, Float32Array>((texts) => inference.embed(folder, texts), VECTOR_BYTES);
  return {
    name: SENTENCE_REPOSITORY.id,
    embed(texts, scheduling = {}) {
      const jobs = texts.map((text) => {
        const input = text.slice(0, MAX_CHARACTERS);
        // Grouping by rough length keeps every batch near the queue's token limit.
        const tokens = 2 ** Math.ceil(Math.log2(input.length / CHARACTERS_PER_TOKEN + 2));
        return { input, key: input, group: String(tokens), tokens };
      });
      return queue.run(jobs, scheduling);
    },
  };
}

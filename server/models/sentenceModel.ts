import pMap from 'p-map';
import { chunked } from '../collections';
import { defined } from '../errors';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { Tokenizer, type Tokens } from '../runtime/tokenizer/tokenizer';
import type { Scheduling } from './model';
import { BatchQueue } from './queue';

export const SENTENCE_REPOSITORY = { id: 'sentence-transformers/all-MiniLM-L6-v2', revision: 'main' };

/** About the 256 tokens that the model was made for. */
export const MAX_CHARACTERS = 1200;
/** Few enough that the queue is quick to search. */
const TEXTS_AT_ONCE = 500;

export interface SentenceModel {
  readonly name: string;
  readonly width: number;
  /** Unit vectors, so that a dot product is a cosine. They are cached, so callers must not change them. */
  embed(texts: readonly string[], scheduling?: Scheduling): Promise<Float32Array[]>;
}

export function openSentenceModel(checkpoint: Checkpoint, inference: InferenceProcess): SentenceModel {
  inference.warmUp();
  const { width } = defined(checkpoint.config.encoder);
  const tokenizer = new Tokenizer(checkpoint);
  const queue = new BatchQueue<Tokens, Float32Array>(
    async (batch) => {
      const vectors = await inference.embed(checkpoint, batch);
      return batch.map((_, row) => vectors.slice(row * width, (row + 1) * width));
    },
    width * Float32Array.BYTES_PER_ELEMENT,
    { lanes: inference.lanes },
  );

  const embedSome = async (texts: readonly string[], scheduling: Scheduling) => {
    const tokens = await tokenizer.encode(texts.map((text) => [text.slice(0, MAX_CHARACTERS)]));
    const jobs = tokens.map((input) => ({
      input,
      key: input.ids.join(),
      group: String(slotsFor(input.ids.length)),
      tokens: input.ids.length,
    }));
    return queue.run(jobs, scheduling);
  };
  return {
    name: SENTENCE_REPOSITORY.id,
    width,
    async embed(texts, scheduling = {}) {
      // The next part is queued while one runs, so that no lane waits.
      const parts = await pMap(chunked(texts, TEXTS_AT_ONCE), (part) => embedSome(part, scheduling), {
        concurrency: 2,
      });
      return parts.flat();
    },
  };
}

import { closeSync, openSync, readSync } from 'node:fs';

export const WORD_TABLE_FILE = 'words.bin';
/** A generative model's output layer, where that is not its word table. */
export const OUTPUT_TABLE_FILE = 'outputs.bin';
export const OUTPUT_BIAS_FILE = 'output-biases.bin';

/**
 * The embeddings of `ids`, read from a prepared table. It is a third of a model or more and a batch needs
 * little of it, so no session holds it.
 */
export function readWordVectors(file: string, ids: number[], width: number): Float32Array {
  const vectors = new Float32Array(ids.length * width);
  const rowBytes = width * vectors.BYTES_PER_ELEMENT;
  const firstUse = new Map<number, number>();
  const table = openSync(file, 'r');
  try {
    ids.forEach((id, token) => {
      const earlier = firstUse.get(id);
      if (earlier !== undefined) {
        vectors.copyWithin(token * width, earlier * width, (earlier + 1) * width);
      } else if (readSync(table, vectors, token * rowBytes, rowBytes, id * rowBytes) === rowBytes) {
        firstUse.set(id, token);
      } else {
        throw new Error(`token ${id} has no embedding`);
      }
    });
  } finally {
    closeSync(table);
  }
  return vectors;
}

import { statSync } from 'node:fs';
import path from 'node:path';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import { defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Precision } from '../graph/layers';
import { type Integers, pack } from '../graph/packing';
import type { Tokens } from '../tokenizer/tokenizer';
import { type DerivedGraph, withPreparedFiles, withSession } from './sessions';
import { readWordVectors, WORD_TABLE_FILE } from './wordTable';

export interface StackInputs {
  ids: number[];
  /** Multiplies the embeddings of the first so many tokens. */
  scales?: number[];
  embeddingWidth: number;
  packed: Record<string, () => Integers>;
  floats?: Record<string, Tensor>;
}

/** Some tokens through a graph that was built for a checkpoint. */
export function runStack(
  checkpoint: Checkpoint,
  graph: string | DerivedGraph,
  { ids, scales = [], embeddingWidth, packed, floats }: StackInputs,
): Promise<InferenceSession.ReturnType> {
  return withSession(checkpoint, graph, (session) => {
    const vectors = readWordVectors(
      path.join(checkpoint.preparedFolder, WORD_TABLE_FILE),
      ids,
      embeddingWidth,
    );
    for (let index = 0; index < scales.length * embeddingWidth; index++)
      vectors[index] = (vectors[index] ?? 0) * (scales[Math.floor(index / embeddingWidth)] ?? 1);
    const feeds: Record<string, Tensor> = {
      ...floats,
      words: new Tensor(vectors, [ids.length, embeddingWidth]),
    };
    for (const [name, make] of Object.entries(packed)) {
      if (!session.inputNames.includes(name)) continue;
      const { data, shape } = make();
      feeds[name] = new Tensor(data, shape);
    }
    return session.run(feeds);
  });
}

export function runEncoder(
  checkpoint: Checkpoint,
  precision: Precision,
  batch: Tokens[],
  picks?: number[][],
) {
  const graph = checkpoint.config.writer ? `encoder-${precision}` : precision;
  return runStack(checkpoint, graph, encoderInputs(checkpoint, batch, picks));
}

export function encoderInputs({ config }: Checkpoint, batch: Tokens[], picks?: number[][]): StackInputs {
  const encoder = defined(config.encoder ?? config.writer?.encoder);
  return {
    ids: batch.flatMap((tokens) => tokens.ids),
    embeddingWidth: encoder.embeddingWidth,
    packed: pack(batch, encoder, picks),
  };
}

/** The word embeddings of a user's model, and a graph that is prepared along with them. */
export function wordTableOf({ config: { writer, encoder }, preparedFolder }: Checkpoint) {
  return {
    file: path.join(preparedFolder, WORD_TABLE_FILE),
    width: defined(writer?.decoder ?? encoder).embeddingWidth,
    graph: writer ? 'vocabulary' : 'fp32',
  };
}

export function wordVectorsOf(checkpoint: Checkpoint, ids: number[]): Promise<Float32Array> {
  const { graph, width, file } = wordTableOf(checkpoint);
  return withPreparedFiles(checkpoint, graph, () => readWordVectors(file, ids, width));
}

/** As the table has it. A config.json need not say. */
export function vocabularySizeOf(checkpoint: Checkpoint): Promise<number> {
  const { graph, width, file } = wordTableOf(checkpoint);
  return withPreparedFiles(
    checkpoint,
    graph,
    () => statSync(file).size / width / Float32Array.BYTES_PER_ELEMENT,
  );
}

/** A view of one row of an output. */
export function rowOf(matrix: Tensor | undefined, row: number): Float32Array {
  const { data, dims } = defined(matrix);
  const width = defined(dims[1]);
  return (data as Float32Array).subarray(row * width, (row + 1) * width);
}

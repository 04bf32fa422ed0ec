import path from 'node:path';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import { defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Precision } from '../graph/layers';
import { type Integers, pack } from '../graph/packing';
import type { Tokens } from '../tokenizer/tokenizer';
import { withSession } from './sessions';
import { readWordVectors, WORD_TABLE_FILE } from './wordTable';

interface StackInputs {
  ids: number[];
  embeddingWidth: number;
  packed: Record<string, () => Integers>;
  floats?: Record<string, Tensor>;
}

/** Some tokens through a graph that was built for a checkpoint. */
export function runStack(
  checkpoint: Checkpoint,
  graph: string,
  { ids, embeddingWidth, packed, floats }: StackInputs,
): Promise<InferenceSession.ReturnType> {
  return withSession(checkpoint, graph, (session) => {
    const vectors = readWordVectors(
      path.join(checkpoint.preparedFolder, WORD_TABLE_FILE),
      ids,
      embeddingWidth,
    );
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
  const { writer, encoder = defined(writer?.encoder) } = checkpoint.config;
  return runStack(checkpoint, writer ? `encoder-${precision}` : precision, {
    ids: batch.flatMap((tokens) => tokens.ids),
    embeddingWidth: encoder.embeddingWidth,
    packed: pack(batch, encoder, picks),
  });
}

/** A view of one row of an output. */
export function rowOf(matrix: Tensor | undefined, row: number): Float32Array {
  const { data, dims } = defined(matrix);
  const width = defined(dims[1]);
  return (data as Float32Array).subarray(row * width, (row + 1) * width);
}

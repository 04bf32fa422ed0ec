import { type InferenceSession, Tensor } from 'onnxruntime-node';
import { defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Precision } from '../graph/layers';
import { pack } from '../graph/packing';
import type { Tokens } from '../tokenizer/tokenizer';
import { withSession } from './sessions';
import { readWordVectors } from './wordTable';

/** A batch through the graph that was built for a checkpoint. */
export function runEncoder(
  checkpoint: Checkpoint,
  precision: Precision,
  batch: Tokens[],
  picks?: number[][],
): Promise<InferenceSession.ReturnType> {
  const encoder = defined(checkpoint.config.encoder);
  return withSession(checkpoint, precision, (session) => {
    const ids = batch.flatMap((tokens) => tokens.ids);
    const vectors = readWordVectors(checkpoint.preparedFolder, ids, encoder.embeddingWidth);
    const feeds: Record<string, Tensor> = {
      words: new Tensor(vectors, [ids.length, encoder.embeddingWidth]),
    };
    for (const [name, make] of Object.entries(pack(batch, encoder, picks))) {
      if (!session.inputNames.includes(name)) continue;
      const { data, shape } = make();
      feeds[name] = new Tensor(data, shape);
    }
    return session.run(feeds);
  });
}

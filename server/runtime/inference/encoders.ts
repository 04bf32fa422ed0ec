import { InferenceSession, Tensor } from 'onnxruntime-node';
import { badInput, FlipwordError, messageOf } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Precision } from '../graph/layers';
import { pack } from '../graph/packing';
import { THREADS_A_LANE } from '../lanes';
import { discardPrepared, preparedGraph, preparedStamp } from './prepare';
import { readWordVectors } from './wordTable';

/** Two classifiers at two precisions each, and the masked model. */
const MAX_SESSIONS = 5;

export const SESSION_OPTIONS = {
  intraOpNumThreads: THREADS_A_LANE,
  // Each session has its own threads, and idle ones would spin while another session runs.
  extra: { session: { force_spinning_stop: '1' } },
  // Planning memory for each new batch shape costs more than it saves.
  enableMemPattern: false,
  logSeverityLevel: 4,
} as const;

/** Least recently used first. */
const sessions = new Map<string, InferenceSession>();

/** A batch through a checkpoint's graph. */
export async function runEncoder(
  checkpoint: Checkpoint,
  precision: Precision,
  ids: number[][],
  picks?: number[][],
): Promise<InferenceSession.ReturnType> {
  const copy = preparedStamp(checkpoint);
  try {
    return await run(checkpoint, precision, ids, picks).catch((error: unknown) => {
      if (error instanceof FlipwordError) throw error;
      // The prepared copy is only a cache, so if it is damaged or gone it is made again.
      // The other lane may have seen to that already.
      if (preparedStamp(checkpoint) === copy) discardPrepared(checkpoint);
      preparedGraph(checkpoint, precision);
      return run(checkpoint, precision, ids, picks);
    });
  } catch (error) {
    const isFileSystemError = error instanceof Error && 'syscall' in error;
    if (error instanceof FlipwordError || isFileSystemError) throw error;
    throw badInput(
      `${checkpoint.name} cannot be run (${messageOf(error).trim()}). Check that its weights, config.json and tokenizer were saved together.`,
    );
  }
}

async function run(checkpoint: Checkpoint, precision: Precision, ids: number[][], picks?: number[][]) {
  const { config, preparedFolder } = checkpoint;
  const session = await sessionFor(checkpoint, precision);
  const tokens = ids.flat();
  const words = new Tensor(readWordVectors(preparedFolder, tokens, config.width), [
    tokens.length,
    config.width,
  ]);
  const layout = Object.entries(pack(ids, config, picks)).map(
    ([name, { data, shape }]) => [name, new Tensor(data, shape)] as const,
  );
  return session.run({ words, ...Object.fromEntries(layout) });
}

async function sessionFor(checkpoint: Checkpoint, precision: Precision): Promise<InferenceSession> {
  const key = `${checkpoint.fingerprint} ${precision}`;
  // The graph is built as it should run; the optimiser would put slower fused operators back.
  const options = { ...SESSION_OPTIONS, graphOptimizationLevel: 'disabled' } as const;
  const session =
    sessions.get(key) ?? (await InferenceSession.create(preparedGraph(checkpoint, precision), options));
  sessions.delete(key);
  sessions.set(key, session);
  for (const [staleKey, stale] of [...sessions].slice(0, -MAX_SESSIONS)) {
    sessions.delete(staleKey);
    await stale.release();
  }
  return session;
}

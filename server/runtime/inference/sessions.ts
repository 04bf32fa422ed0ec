import { InferenceSession } from 'onnxruntime-node';
import { badInput, FlipwordError, messageOf } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Precision } from '../graph/layers';
import { THREADS_A_LANE } from '../lanes';
import { discardPrepared, preparedGraph, preparedStamp } from './prepare';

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

/** Hands `use` the checkpoint's graph, loaded. */
export async function withSession<T>(
  checkpoint: Checkpoint,
  precision: Precision,
  use: (session: InferenceSession) => Promise<T>,
): Promise<T> {
  const copy = preparedStamp(checkpoint);
  const run = async () => use(await sessionFor(checkpoint, precision));
  try {
    return await run().catch(async (error: unknown) => {
      if (error instanceof FlipwordError) throw error;
      // The prepared copy is only a cache, so if it is damaged or gone it is made again.
      // The other lane may have seen to that already.
      if (preparedStamp(checkpoint) === copy) discardPrepared(checkpoint);
      await preparedGraph(checkpoint, precision);
      return run();
    });
  } catch (error) {
    const isFileSystemError = error instanceof Error && 'syscall' in error;
    if (error instanceof FlipwordError || isFileSystemError) throw error;
    throw badInput(
      `${checkpoint.name} cannot be run (${messageOf(error).trim()}). Check that its weights, config.json and tokenizer were saved together.`,
    );
  }
}

async function sessionFor(checkpoint: Checkpoint, precision: Precision): Promise<InferenceSession> {
  const key = `${checkpoint.fingerprint} ${precision}`;
  // A built graph is as it should run; the optimiser would put slower fused operators back.
  const graphOptimizationLevel = checkpoint.config.encoder ? 'disabled' : 'all';
  const options = { ...SESSION_OPTIONS, graphOptimizationLevel } as const;
  const session =
    sessions.get(key) ?? (await InferenceSession.create(await preparedGraph(checkpoint, precision), options));
  sessions.delete(key);
  sessions.set(key, session);
  for (const [staleKey, stale] of [...sessions].slice(0, -MAX_SESSIONS)) {
    sessions.delete(staleKey);
    await stale.release();
  }
  return session;
}

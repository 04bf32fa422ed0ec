import path from 'node:path';
import { InferenceSession } from 'onnxruntime-node';
import { badInput, FlipwordError, messageOf } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { isExport } from '../checkpoint/config';
import { THREADS_A_LANE } from '../lanes';
import { discardPrepared, preparedGraph, preparedStamp } from './prepare';

/** The user's model, the masked and the sentence model, and the two that paraphrase. */
const MAX_MODELS = 5;

export const SESSION_OPTIONS = {
  intraOpNumThreads: THREADS_A_LANE,
  // Each session has its own threads, and idle ones would spin while another session runs.
  extra: { session: { force_spinning_stop: '1' } },
  // Planning memory for each new batch shape costs more than it saves.
  enableMemPattern: false,
  logSeverityLevel: 4,
} as const;

/** Least recently used first. */
const models = new Map<string, { fingerprint: string; sessions: Map<string, InferenceSession> }>();

/** Hands `use` one of the checkpoint's graphs, loaded. */
export function withSession<T>(
  checkpoint: Checkpoint,
  graph: string,
  use: (session: InferenceSession) => Promise<T>,
): Promise<T> {
  return withPreparedFiles(checkpoint, graph, async () => use(await sessionFor(checkpoint, graph)));
}

/** For work that reads the prepared copy that `graph` is part of. */
export async function withPreparedFiles<T>(
  checkpoint: Checkpoint,
  graph: string,
  work: () => T | Promise<T>,
): Promise<T> {
  const copy = preparedStamp(checkpoint);
  const run = async () => work();
  try {
    return await run().catch(async (error: unknown) => {
      if (error instanceof FlipwordError) throw error;
      // The prepared copy is only a cache, so if it is damaged or gone it is made again.
      // The other lane may have seen to that already.
      if (preparedStamp(checkpoint) === copy) discardPrepared(checkpoint);
      await preparedGraph(checkpoint, graph);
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

async function sessionFor(checkpoint: Checkpoint, graph: string): Promise<InferenceSession> {
  const { fingerprint, preparedFolder, config } = checkpoint;
  // A retrained model takes the place of its older self.
  const key = path.dirname(preparedFolder);
  if (models.get(key)?.fingerprint !== fingerprint) await unload(key);
  const model = models.get(key) ?? { fingerprint, sessions: new Map<string, InferenceSession>() };
  models.delete(key);
  models.set(key, model);
  for (const stale of [...models.keys()].slice(0, -MAX_MODELS)) await unload(stale);

  // A built graph is as it should run; the optimiser would put slower fused operators back.
  const options = {
    ...SESSION_OPTIONS,
    graphOptimizationLevel: isExport(config) ? 'all' : 'disabled',
  } as const;
  const session =
    model.sessions.get(graph) ??
    (await InferenceSession.create(await preparedGraph(checkpoint, graph), options));
  model.sessions.set(graph, session);
  return session;
}

async function unload(key: string): Promise<void> {
  for (const session of models.get(key)?.sessions.values() ?? []) await session.release();
  models.delete(key);
}

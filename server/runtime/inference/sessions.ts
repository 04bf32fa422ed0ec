import { readFileSync } from 'node:fs';
import path from 'node:path';
import { workerData } from 'node:worker_threads';
import { InferenceSession } from 'onnxruntime-node';
import { badInput, FlipwordError, messageOf } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { isExport } from '../checkpoint/config';
import { discardPrepared, preparedGraph, preparedStamp } from './prepare';

/** The user's model, the masked and the sentence model, and the two that paraphrase. */
const MAX_MODELS = 5;
/** Other processes may replace a prepared copy between two attempts. */
const MAX_ATTEMPTS = 3;

export const SESSION_OPTIONS = {
  intraOpNumThreads: workerData as number,
  // Each session has its own threads, and idle ones would spin while another session runs.
  extra: { session: { force_spinning_stop: '1' } },
  // Planning memory for each new batch shape costs more than it saves.
  enableMemPattern: false,
  logSeverityLevel: 4,
} as const;

/** A graph that is made in memory when it is first asked for, from a prepared one and the weights beside it. */
export interface DerivedGraph {
  name: string;
  from: string;
  /** Whether each product keeps a copy of its weights, laid out for speed. Otherwise they are mapped from the file. */
  isPacked?: boolean;
  make(prepared: Uint8Array): Uint8Array;
}

/** Least recently used first. */
const models = new Map<string, { fingerprint: string; sessions: Map<string, InferenceSession> }>();

/** Hands `use` one of the checkpoint's graphs, loaded. */
export function withSession<T>(
  checkpoint: Checkpoint,
  graph: string | DerivedGraph,
  use: (session: InferenceSession) => Promise<T>,
): Promise<T> {
  const prepared = typeof graph === 'string' ? graph : graph.from;
  return withPreparedFiles(checkpoint, prepared, async () => use(await sessionFor(checkpoint, graph)));
}

/** For work that reads the prepared copy that `graph` is part of. */
export async function withPreparedFiles<T>(
  checkpoint: Checkpoint,
  graph: string,
  work: () => T | Promise<T>,
): Promise<T> {
  let hasDiscarded = false;
  for (let attempt = 1; ; attempt++) {
    const copy = preparedStamp(checkpoint);
    try {
      if (attempt > 1) await preparedGraph(checkpoint, graph);
      return await work();
    } catch (error) {
      if (error instanceof FlipwordError) throw error;
      // The prepared copy is only a cache, so if it is damaged or gone it is made again.
      // Another lane or process may have seen to that already.
      const isSameCopy = preparedStamp(checkpoint) === copy;
      if (attempt === MAX_ATTEMPTS || (isSameCopy && hasDiscarded)) throw explained(error, checkpoint);
      if (isSameCopy) discardPrepared(checkpoint);
      hasDiscarded ||= isSameCopy;
    }
  }
}

function explained(error: unknown, { name }: Checkpoint): Error {
  const isFileSystemError = error instanceof Error && 'syscall' in error;
  return isFileSystemError
    ? error
    : badInput(
        `${name} cannot be run (${messageOf(error).trim()}). Check that its weights, config.json and tokenizer were saved together.`,
      );
}

async function sessionFor(checkpoint: Checkpoint, graph: string | DerivedGraph): Promise<InferenceSession> {
  const { fingerprint, preparedFolder } = checkpoint;
  // A retrained model takes the place of its older self.
  const key = path.dirname(preparedFolder);
  if (models.get(key)?.fingerprint !== fingerprint) await unload(key);
  const model = models.get(key) ?? { fingerprint, sessions: new Map<string, InferenceSession>() };
  models.delete(key);
  models.set(key, model);
  for (const stale of [...models.keys()].slice(0, -MAX_MODELS)) await unload(stale);

  const name = typeof graph === 'string' ? graph : graph.name;
  const session = model.sessions.get(name) ?? (await load(checkpoint, graph));
  model.sessions.set(name, session);
  return session;
}

async function load(checkpoint: Checkpoint, graph: string | DerivedGraph): Promise<InferenceSession> {
  // A built graph is as it should run; the optimiser would put slower fused operators back.
  const options = {
    ...SESSION_OPTIONS,
    graphOptimizationLevel: isExport(checkpoint.config) ? 'all' : 'disabled',
  } as const;
  if (typeof graph === 'string')
    return InferenceSession.create(await preparedGraph(checkpoint, graph), options);
  const session = {
    ...options.extra.session,
    model_external_initializers_file_folder_path: checkpoint.preparedFolder,
    disable_prepacking: graph.isPacked ? '0' : '1',
  };
  const prepared = readFileSync(await preparedGraph(checkpoint, graph.from));
  return InferenceSession.create(graph.make(prepared), { ...options, extra: { session } });
}

async function unload(key: string): Promise<void> {
  for (const session of models.get(key)?.sessions.values() ?? []) await session.release();
  models.delete(key);
}

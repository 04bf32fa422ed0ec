import { availableParallelism } from 'node:os';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { badInput, defined, FlipwordError, messageOf } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { ClassifierConfig } from '../checkpoint/config';
import type { Precision } from '../graph/layers';
import { discardPrepared, preparedGraph } from './prepare';

/** Batches of a few hundred tokens gain nothing from more. */
const MAX_THREADS = 8;
/** Two models, at two precisions each. */
const MAX_SESSIONS = 4;

const SESSION_OPTIONS: InferenceSession.SessionOptions = {
  // The graph is built as it should run; the optimiser would put slower fused operators back.
  graphOptimizationLevel: 'disabled',
  // Planning memory for each new batch shape costs more than it saves.
  enableMemPattern: false,
  // With no count given, onnxruntime ignores a container's share of the processors.
  intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
  logSeverityLevel: 4,
};

/** Least recently used first. */
const sessions = new Map<string, InferenceSession>();

/** The logits of equally long token sequences, one row after another. */
export async function classify(
  checkpoint: Checkpoint,
  precision: Precision,
  ids: number[][],
): Promise<Float32Array> {
  const tensorOf = (rows: number[][]) =>
    new Tensor(Int32Array.from(rows.flat()), [rows.length, defined(rows[0]).length]);
  try {
    const session = await sessionFor(checkpoint, precision);
    const positions = ids.map((row) => positionsOf(row, checkpoint.config));
    const { logits } = await session.run({ ids: tensorOf(ids), positions: tensorOf(positions) });
    return defined(logits).data as Float32Array;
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
  const session = sessions.get(key) ?? (await load(checkpoint, precision));
  sessions.delete(key);
  sessions.set(key, session);
  for (const [staleKey, stale] of [...sessions].slice(0, -MAX_SESSIONS)) {
    sessions.delete(staleKey);
    await stale.release();
  }
  return session;
}

async function load(checkpoint: Checkpoint, precision: Precision): Promise<InferenceSession> {
  const graph = preparedGraph(checkpoint, precision);
  try {
    return await InferenceSession.create(graph, SESSION_OPTIONS);
  } catch {
    // The prepared copy is only a cache, so damage to it is mended here.
    discardPrepared(checkpoint);
    return InferenceSession.create(preparedGraph(checkpoint, precision), SESSION_OPTIONS);
  }
}

function positionsOf(ids: number[], { architecture, paddingId }: ClassifierConfig): number[] {
  if (!architecture.positionsFollowPadding) return ids.map((_, position) => position);
  let position = paddingId;
  return ids.map((id) => (id === paddingId ? paddingId : ++position));
}

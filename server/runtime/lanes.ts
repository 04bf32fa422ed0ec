import { availableParallelism } from 'node:os';
import { badInput } from '../errors';

/**
 * Batches run side by side in lanes, each on its own copy of the model. That is faster and steadier than splitting
 * every operator between cores, which makes them wait for each other. A third copy costs too much memory to make unasked.
 */
export const USUAL_LANES = 2;
/** A batch of a few hundred tokens gains nothing from more. */
const USEFUL_THREADS_A_LANE = 4;
export const MAX_THREADS = 256;

export interface Envelope {
  lane: number;
  message?: unknown;
  /** In place of a message: why the native runtime does not load. */
  loadFailure?: string;
}

/** The user's bound on the threads that run models, if there is one. */
export function threadLimit(given?: number): number | undefined {
  const written = process.env.FLIPWORD_THREADS?.trim();
  const threads = given ?? (written ? Number(written) : undefined);
  if (threads === undefined || (Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS))
    return threads;
  throw badInput(
    `${given === undefined ? 'FLIPWORD_THREADS' : 'The number of threads'} cannot be ${given ?? written}. Give a whole number from 1 to ${MAX_THREADS}.`,
  );
}

/** How many threads each lane has. */
export function shareThreads(limit?: number, cores = availableParallelism()): number[] {
  // Unasked, an odd core is left free, so that the lanes keep pace with each other.
  const threads =
    limit ?? (Math.min(USEFUL_THREADS_A_LANE, Math.floor(cores / USUAL_LANES)) * USUAL_LANES || 1);
  const worthwhile = Math.max(USUAL_LANES, Math.ceil(Math.min(threads, cores) / USEFUL_THREADS_A_LANE));
  const lanes = Math.min(threads, worthwhile);
  return Array.from({ length: lanes }, (_, lane) => Math.ceil((threads - lane) / lanes));
}

import { availableParallelism } from 'node:os';

/**
 * How many batches run side by side, each on its own copy of the model. That is faster and steadier than
 * splitting every operator between cores, which makes them wait for each other. A third copy costs too much memory.
 */
export const LANES = Math.min(2, availableParallelism());

/** A batch of a few hundred tokens gains nothing from more than four. */
export const THREADS_A_LANE = Math.min(4, Math.floor(availableParallelism() / LANES));

export interface Envelope {
  lane: number;
  message: unknown;
}

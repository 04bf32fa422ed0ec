import { setTimeout as sleep } from 'node:timers/promises';

const TURN_MS = 10;

let latest: Promise<void> = Promise.resolve();

/**
 * Await it before a few milliseconds of computing. Each caller then goes alone, after a pause in which the language
 * server can answer a request. That takes several rounds of the event loop, so `setImmediate` would not do.
 */
export function ownTurn(): Promise<void> {
  return (latest = latest.then(() => sleep(1)));
}

/** Visits each item, and takes a new turn whenever one has lasted a few milliseconds. */
export async function inTurns<T>(
  items: Iterable<T>,
  visit: (item: T) => void,
  signal?: AbortSignal,
): Promise<void> {
  let deadline = 0;
  for (const item of items) {
    if (performance.now() > deadline) {
      await ownTurn();
      signal?.throwIfAborted();
      deadline = performance.now() + TURN_MS;
    }
    visit(item);
  }
}

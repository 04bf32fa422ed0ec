import { setTimeout as sleep } from 'node:timers/promises';

let latest: Promise<void> = Promise.resolve();

/**
 * Await it before a few milliseconds of computing. Each caller then goes alone, after a pause in which the language
 * server can answer a request. That takes several rounds of the event loop, so `setImmediate` would not do.
 */
export function ownTurn(): Promise<void> {
  return (latest = latest.then(() => sleep(1)));
}

// The inference process. Its parent sets ORT_DISABLE_TELEMETRY, which must be in place before onnxruntime loads.
import { createBirpc } from 'birpc';
import { FlipwordError, messageOf } from '../../errors';
import { classify } from './classifiers';
import { embed } from './sentences';

/** An error's class does not survive the channel, so a failure travels as a value. */
export type Reply<T> = { value: T } | { fault: FlipwordError['fault']; message: string };

let previousCall: Promise<unknown> = Promise.resolve();

/** Calls run one at a time, so that a model is never loaded twice or released in use. */
function served<Args extends unknown[], T>(work: (...args: Args) => Promise<T>) {
  return (...args: Args): Promise<Reply<T>> => {
    const reply = previousCall
      .then(() => work(...args))
      .then(
        (value) => ({ value }),
        (error: unknown) => ({
          fault: error instanceof FlipwordError ? error.fault : ('environment' as const),
          message: messageOf(error),
        }),
      );
    previousCall = reply;
    return reply;
  };
}

const functions = { classify: served(classify), embed: served(embed) };
export type InferenceFunctions = typeof functions;

createBirpc(functions, {
  post: (message: object) => process.send?.(message, () => undefined),
  on: (receive) => process.on('message', receive),
});
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole process group. The parent decides what it means.
process.on('SIGINT', () => undefined);

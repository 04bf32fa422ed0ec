// One thread of the inference process.
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { FlipwordError, messageOf } from '../../errors';
import { logitGradients, replyGradient } from './gradients';
import { largestProducts } from './products';
import { classify, embed, fill } from './tasks';
import { weigh } from './weighing';
import { furthestTokens, tokenProducts } from './wordProducts';
import { write } from './writing';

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

const functions = {
  classify: served(classify),
  fill: served(fill),
  embed: served(embed),
  weigh: served(weigh),
  write: served(write),
  logitGradients: served(logitGradients),
  replyGradient: served(replyGradient),
  furthestTokens: served(furthestTokens),
  tokenProducts: served(tokenProducts),
  largestProducts: served(largestProducts),
};
export type InferenceFunctions = typeof functions;

createBirpc(functions, {
  post: (message: object) => parentPort?.postMessage(message),
  on: (receive) => parentPort?.on('message', receive),
});

import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { messageOf } from '../errors';

export function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => {
    controller.abort();
  });
  return controller.signal;
}

/** Sends a handler's error to the client with its message as it is. */
export function answering<Args extends unknown[], Result>(
  handler: (...args: Args) => Result | Promise<Result>,
) {
  return async (...args: Args): Promise<Result | ResponseError> => {
    try {
      return await handler(...args);
    } catch (error) {
      return new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
    }
  };
}

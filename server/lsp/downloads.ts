import type { Connection } from 'vscode-languageserver/node';
import type { DownloadHandler } from '../runtime/hub/download';
import { DownloadProgressNotification, OfferDownloadRequest, RunDownloadRequest } from './protocol';
import { signalOf } from './requests';

const PROGRESS_STEPS = 200;

/** Downloads only what the user agrees to, while the client shows progress and can cancel. */
export function askBeforeDownloading(connection: Connection): DownloadHandler {
  const offers = new Map<number, (signal: AbortSignal) => Promise<void>>();
  let lastId = 0;

  connection.onRequest(RunDownloadRequest, async ({ id }, token) => {
    // A failure is reported by whatever needed the model.
    await offers
      .get(id)?.(signalOf(token))
      .catch(() => undefined);
    return null;
  });

  return async (download) => {
    const id = ++lastId;
    let bytesReported = 0;
    const onProgress = (bytesDone: number) => {
      if (bytesDone - bytesReported < download.bytes / PROGRESS_STEPS) return;
      bytesReported = bytesDone;
      void connection.sendNotification(DownloadProgressNotification, { id, bytesDone });
    };
    let running: Promise<void> | undefined;
    offers.set(id, (signal) => (running = download.run(onProgress, signal)));
    try {
      await connection.sendRequest(OfferDownloadRequest, {
        id,
        model: download.model,
        bytes: download.bytes,
      });
    } finally {
      offers.delete(id);
    }
    await (running ?? Promise.reject(new DOMException('The download was declined.', 'AbortError')));
  };
}

import prettyBytes from 'pretty-bytes';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  type DownloadOffer,
  DownloadProgressNotification,
  OfferDownloadRequest,
  RunDownloadRequest,
} from '../server/lsp/protocol';

/** Asks before each download that the server offers, and shows it with a Cancel button. */
export function handleDownloads(client: LanguageClient): vscode.Disposable[] {
  const progressById = new Map<number, (bytesDone: number) => void>();

  const download = ({ id, model, bytes }: DownloadOffer) =>
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: `Downloading ${model}`, cancellable: true },
      async (progress, token) => {
        let bytesShown = 0;
        progressById.set(id, (bytesDone) => {
          const message = `${prettyBytes(bytesDone)} of ${prettyBytes(bytes)}`;
          progress.report({ message, increment: (100 * (bytesDone - bytesShown)) / bytes });
          bytesShown = bytesDone;
        });
        await client.sendRequest(RunDownloadRequest, { id }, token).finally(() => progressById.delete(id));
      },
    );

  return [
    client.onNotification(DownloadProgressNotification, ({ id, bytesDone }) =>
      progressById.get(id)?.(bytesDone),
    ),
    client.onRequest(OfferDownloadRequest, async (offer) => {
      const isAccepted = await vscode.window.showInformationMessage(
        `Download ${offer.model} (${prettyBytes(offer.bytes)})?`,
        {
          modal: true,
          detail:
            'It is saved in the Hugging Face cache and runs on this machine. Your text is not sent anywhere.',
        },
        'Download',
      );
      if (isAccepted) await download(offer);
      return null;
    }),
  ];
}

import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { ExportRequest } from '../server/lsp/auditProtocol';
import { ReportRequest } from '../server/lsp/protocol';
import { plural } from '../server/numbers';
import type { Client } from './client';
import { plainMessage } from './messages';

const POLL_MS = 1000;
const CHECK_FIRST = 'Check Whole File First';
const AS_IT_IS = 'Export as It Is';

/** Offers to check the rows that are left, and waits for that. False if the user backs out. */
export async function untilChecked(
  client: Client,
  document: vscode.Uri,
  scan: (isOn: boolean) => Promise<boolean>,
): Promise<boolean> {
  const ask = () => client.languageClient.sendRequest(ReportRequest, { uri: document.toString() });
  const { report, flagging, isScanning: wasScanning } = await ask();
  const { total, complete } = report.rows;
  const flagged = report.flags.byFlag.filter(({ name }) => !flagging.error && !flagging.skipped[name]);
  const done = Math.min(complete, ...flagged.map(({ checked }) => checked));
  if (done >= total) return true;

  const choice =
    done === 0
      ? CHECK_FIRST
      : await vscode.window.showInformationMessage(
          `The report covers ${done.toLocaleString('en')} of ${plural(total, 'row')} so far.`,
          { modal: true },
          CHECK_FIRST,
          AS_IT_IS,
        );
  if (choice !== CHECK_FIRST) return choice === AS_IT_IS;
  if (!(await scan(true))) return false;
  return withProgress('Checking the file for its report', async (progress, token) => {
    while (!token.isCancellationRequested) {
      await sleep(POLL_MS);
      const { report, isScanning, error } = await ask();
      const left = report.rows.total - report.rows.complete;
      if (!isScanning && left > 0 && error !== undefined) throw new Error(error);
      if (!isScanning) return true;
      progress.report({ message: `${plural(left, 'row')} left` });
    }
    if (!wasScanning) await scan(false);
    return false;
  });
}

export async function saveReport(client: Client, document: vscode.Uri, comparedWith?: string): Promise<void> {
  const html = await withProgress('Exporting the report', (_, token) =>
    client.languageClient
      .sendRequest(ExportRequest, { uri: document.toString(), comparedWith }, token)
      .catch((error: unknown) => {
        if (!token.isCancellationRequested) throw error;
      }),
  );
  if (html === undefined) return;
  // The text view of a binary file has its path, under another scheme.
  const file = await vscode.window.showSaveDialog({
    title: 'Export Report as HTML',
    defaultUri: vscode.Uri.joinPath(document.with({ scheme: 'file' }), '..', 'flipword-report.html'),
    filters: { HTML: ['html'] },
  });
  if (!file) return;
  await vscode.workspace.fs.writeFile(file, Buffer.from(html));
  const message = plainMessage(`The report is in ${vscode.workspace.asRelativePath(file)}.`);
  // A browser cannot open a file that is on another machine.
  const actions = vscode.env.remoteName ? [] : ['Open in Browser'];
  if (await vscode.window.showInformationMessage(message, ...actions)) await vscode.env.openExternal(file);
}

function withProgress<Result>(title: string, work: Parameters<typeof vscode.window.withProgress<Result>>[1]) {
  const location = vscode.ProgressLocation.Notification;
  return vscode.window.withProgress({ title, location, cancellable: true }, work);
}

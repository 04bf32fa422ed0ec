import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { messageOf } from '../server/errors';
import { ReportRequest, RowRangeRequest, ScanRequest } from '../server/lsp/protocol';
import type { ReportAction, ReportState } from '../server/lsp/reportState';
import type { Client } from './client';
import { chooseModel } from './configure';
import { showFile } from './editors';
import { showingErrors } from './messages';
import { Page } from './page';
import type { Status } from './status';

/** Drawing the report takes at most a tenth of the server's time. */
const REST = { leastMs: 500, timesTheWork: 9 };

/** Starts or stops checking every row of a file. False if the user backs out of choosing its model. */
export async function scan(client: Client, document: vscode.Uri, isOn = true): Promise<boolean> {
  const server = await client.asked();
  // The server knows only open files.
  if (isOn) await showFile(document, true);
  const request = () => server.sendRequest(ScanRequest, { uri: document.toString(), isOn });
  const isStarted =
    (await request()) === 'done' || ((await chooseModel(server, document)) && (await request()) === 'done');
  if (isOn && isStarted && client.activity === 'paused') await client.setActivity('on');
  return isStarted;
}

/** The pages that report on whole files, one for each. */
export class Reports {
  private readonly open = new Map<string, { panel: vscode.WebviewPanel; update: () => void }>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly client: Client,
    status: Status,
  ) {
    context.subscriptions.push(
      status.onDidChange(({ uri }) => this.open.get(uri)?.update()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.open.get(uri.toString())?.update()),
    );
  }

  /** The file whose report has the focus. */
  inFocus(): vscode.Uri | undefined {
    const [uri] = [...this.open].find(([, { panel }]) => panel.active) ?? [];
    return uri === undefined ? undefined : vscode.Uri.parse(uri);
  }

  /** A scan that starts with the report also ends with it. */
  async show(document: vscode.Uri, startsScan: boolean): Promise<void> {
    if (startsScan && !(await scan(this.client, document))) return;
    const uri = document.toString();
    const known = this.open.get(uri);
    if (known) {
      known.panel.reveal();
      return;
    }
    const title = `Report: ${document.path.split('/').at(-1) ?? ''}`;
    const panel = vscode.window.createWebviewPanel('flipword.report', title, vscode.ViewColumn.Beside, {
      retainContextWhenHidden: true,
      enableFindWidget: true,
    });
    const act = showingErrors((action: ReportAction) => this.act(document, action));
    const page = new Page<ReportState, ReportAction>(this.context, 'report', act);
    page.attachTo(panel);

    let state: ReportState | undefined;
    let isOutdated = false;
    let isUpdating = false;
    const update = showingErrors(async () => {
      isOutdated = true;
      if (isUpdating) return;
      isUpdating = true;
      while (isOutdated && this.open.has(uri) && panel.visible) {
        isOutdated = false;
        const started = Date.now();
        // While the file is closed or cannot be read, the last figures stay.
        state = await this.client.languageClient
          .sendRequest(ReportRequest, { uri })
          .catch((error: unknown) => state && { ...state, isScanning: false, error: messageOf(error) });
        if (state) page.show(state);
        await sleep(Math.max(REST.leastMs, REST.timesTheWork * (Date.now() - started)));
      }
      isUpdating = false;
    });
    this.open.set(uri, { panel, update });
    panel.onDidChangeViewState(() => {
      update();
    });
    panel.onDidDispose(() => {
      this.open.delete(uri);
      if (startsScan) scan(this.client, document, false).catch(() => undefined);
    });
    update();
  }

  private async act(document: vscode.Uri, action: ReportAction): Promise<void> {
    const uri = document.toString();
    if (action.type !== 'reveal') {
      await scan(this.client, document, action.type === 'scan');
      return;
    }
    const editor = await showFile(document);
    const { languageClient } = this.client;
    const found = await languageClient.sendRequest(RowRangeRequest, {
      uri,
      row: action.row,
      text: action.text,
    });
    const range = languageClient.protocol2CodeConverter.asRange(found);
    editor.selection = new vscode.Selection(range.start, range.end);
    editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

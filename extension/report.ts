import * as vscode from 'vscode';
import type { Pattern } from '../server/analyses/rules/patterns';
import { BINARY_EXTENSIONS, TEXT_EXTENSIONS } from '../server/documents/extensions';
import { OpenFlagModelsRequest } from '../server/lsp/auditProtocol';
import { FindRulesRequest, RuleCasesRequest } from '../server/lsp/explainProtocol';
import { ReportRequest, RowRangeRequest, ScanRequest } from '../server/lsp/protocol';
import type { ReportAction } from '../server/lsp/reportState';
import type { Client } from './client';
import { chooseModel } from './configure';
import { showFile } from './editors';
import { applyFix } from './fixes';
import { showingErrors } from './messages';
import { saveReport, untilChecked } from './reportExport';
import { ReportPage } from './reportPage';
import type { Status } from './status';

/** Starts or stops checking every row of a file. False if the user backs out of choosing its model. */
export async function scan(client: Client, document: vscode.Uri, isOn = true): Promise<boolean> {
  const server = await client.asked();
  // The server knows only open files.
  if (isOn) await showFile(document, true);
  const request = () => server.sendRequest(ScanRequest, { uri: document.toString(), isOn });
  let answer = await request();
  if (answer === 'needsModel' && (await chooseModel(server, document))) answer = await request();
  const isStarted = answer === 'done';
  if (isOn && isStarted && client.activity === 'paused') await client.setActivity('on');
  return isStarted;
}

/** The pages that report on whole files, one for each. */
export class Reports {
  private readonly open = new Map<string, ReportPage>();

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
    const act = showingErrors((action: ReportAction) => this.act(document, action));
    const page = new ReportPage(this.context, this.client, document, act);
    this.open.set(uri, page);
    page.panel.onDidDispose(() => {
      this.open.delete(uri);
      if (startsScan) scan(this.client, document, false).catch(() => undefined);
    });
  }

  /** Asks for a second file, and shows in the report how the two differ. */
  async compare(document: vscode.Uri): Promise<void> {
    // The server knows only open files, and refuses one that is not a data file.
    await showFile(document, true);
    await this.client.languageClient.sendRequest(ReportRequest, { uri: document.toString() });
    const files = await vscode.window.showOpenDialog({
      title: 'The file to compare with',
      openLabel: 'Compare',
      filters: { 'Data files': [...TEXT_EXTENSIONS, ...BINARY_EXTENSIONS] },
    });
    if (!files?.[0]) return;
    await this.show(document, false);
    this.open.get(document.toString())?.compareWith(files[0].fsPath);
  }

  /** Saves the report as one HTML file, after offering to check the rows that are left. */
  async export(document: vscode.Uri): Promise<void> {
    const { client } = this;
    // The server knows only open files.
    await showFile(document, true);
    if (await untilChecked(client, document, (isOn) => scan(client, document, isOn)))
      await saveReport(client, document, this.open.get(document.toString())?.comparedWith);
  }

  private async act(document: vscode.Uri, action: ReportAction): Promise<void> {
    const page = this.open.get(document.toString());
    switch (action.type) {
      case 'scan':
      case 'stop':
        await scan(this.client, document, action.type === 'scan');
        break;
      case 'reveal':
        await this.reveal(document, action.row, action.text);
        break;
      case 'tab':
        page?.choose({ tab: action.tab });
        break;
      case 'label':
        page?.choose({ label: action.label }, 'negatives');
        break;
      case 'compare':
        await this.compare(document);
        break;
      case 'stopComparing':
        page?.choose({ comparedWith: undefined }, 'drift');
        break;
      case 'retry':
        page?.choose({}, action.part);
        break;
      case 'findRules':
        await this.client.languageClient.sendRequest(FindRulesRequest, { uri: document.toString() });
        page?.choose({}, 'rules');
        break;
      case 'saveRule':
        await this.saveRule(document, action.pattern);
        break;
      case 'export':
        await this.export(document);
        break;
      case 'download':
        await this.client.languageClient.sendRequest(OpenFlagModelsRequest);
    }
  }

  private async saveRule(document: vscode.Uri, pattern: Pattern): Promise<void> {
    const { client } = this;
    const uri = document.toString();
    await applyFix(client, await client.languageClient.sendRequest(RuleCasesRequest, { uri, pattern }));
  }

  private async reveal(document: vscode.Uri, row: number, text: string): Promise<void> {
    const editor = await showFile(document);
    const { languageClient } = this.client;
    const found = await languageClient.sendRequest(RowRangeRequest, { uri: document.toString(), row, text });
    const range = languageClient.protocol2CodeConverter.asRange(found);
    editor.selection = new vscode.Selection(range.start, range.end);
    editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

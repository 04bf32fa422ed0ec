import * as vscode from 'vscode';
import { messageOf } from '../server/errors';
import { AUDIT_PARTS, AuditRequest } from '../server/lsp/auditProtocol';
import { ReportRequest } from '../server/lsp/protocol';
import type { ReportAction, ReportChoices, ReportPageState, ReportState } from '../server/lsp/reportState';
import type { Audit, AuditPart } from '../server/workspace/reportContents';
import type { Client } from './client';
import { Page } from './page';
import { Refresher } from './refresher';

/** One file's report. It asks the server only for what is in sight. */
export class ReportPage {
  readonly panel: vscode.WebviewPanel;
  private readonly uri;
  private readonly page;
  private readonly figures = new Refresher(this.fetchFigures.bind(this));
  private readonly parts = new Map(
    AUDIT_PARTS.map((part) => [part, new Refresher(this.fetchPart.bind(this, part))]),
  );
  private state?: ReportState;
  private choices: ReportChoices = { tab: 'model' };
  private readonly audit: Audit = {};

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: Client,
    document: vscode.Uri,
    onAction: (action: ReportAction) => void,
  ) {
    this.uri = document.toString();
    const title = `Report: ${document.path.split('/').at(-1) ?? ''}`;
    this.panel = vscode.window.createWebviewPanel('flipword.report', title, vscode.ViewColumn.Beside, {
      retainContextWhenHidden: true,
      enableFindWidget: true,
    });
    this.page = new Page<ReportPageState, ReportAction>(context, 'report', onAction);
    this.page.attachTo(this.panel);
    this.panel.onDidChangeViewState(this.update.bind(this));
    this.panel.onDidDispose(this.stop.bind(this));
    this.update();
  }

  get comparedWith(): string | undefined {
    return this.choices.comparedWith;
  }

  update(): void {
    if (!this.panel.visible) {
      this.stop();
      return;
    }
    this.figures.update();
    for (const [part, refresher] of this.parts) {
      if (this.choices.tab === (part === 'rules' ? 'model' : 'data')) refresher.update();
      else refresher.stop();
    }
  }

  /** `outdated` is dropped, and worked out again at once. */
  choose(changes: Partial<ReportChoices>, outdated?: AuditPart): void {
    this.choices = { ...this.choices, isAtDrift: false, ...changes };
    if (outdated) {
      this.audit[outdated] = undefined;
      this.parts.get(outdated)?.stop();
    }
    this.draw();
    this.update();
  }

  compareWith(file: string): void {
    this.choose({ tab: 'data', comparedWith: file, isAtDrift: true }, 'drift');
  }

  private stop(): void {
    for (const refresher of [this.figures, ...this.parts.values()]) refresher.stop();
  }

  private draw(): void {
    const { state, choices, audit } = this;
    if (state) this.page.show({ ...state, choices, audit });
  }

  private async fetchFigures(): Promise<boolean> {
    const { uri, state } = this;
    // While the file is closed or cannot be read, the last figures stay.
    this.state = await this.client.languageClient
      .sendRequest(ReportRequest, { uri })
      .catch((error: unknown) => state && { ...state, isScanning: false, error: messageOf(error) });
    this.draw();
    return false;
  }

  private async fetchPart(part: AuditPart, token: vscode.CancellationToken): Promise<boolean> {
    const { uri, audit, choices } = this;
    const { label, comparedWith } = choices;
    const known = audit[part];
    const answer = await this.client.languageClient
      .sendRequest(AuditRequest, { uri, part, label, comparedWith, stamp: known?.stamp }, token)
      .catch((error: unknown) => (known?.content ? null : { stamp: '', error: messageOf(error) }));
    if (answer && !token.isCancellationRequested) {
      Object.assign(audit, { [part]: answer });
      this.draw();
    }
    return !known?.content;
  }
}

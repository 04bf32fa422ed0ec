import * as vscode from 'vscode';
import type { PanelAction } from '../server/lsp/panelState';
import { type AttackParams, AttackRequest, PanelNotification } from '../server/lsp/protocol';
import type { Client } from './client';
import { chooseModel } from './configure';
import { showingErrors } from './messages';
import { Panel } from './panel';

/** Starts attacks, and connects the latest one to the panel and its buttons. */
export class Attacks {
  private readonly panel: Panel;
  private latest?: { document: vscode.TextDocument; version: number; params: AttackParams };
  private cancellation?: vscode.CancellationTokenSource;
  private isPanelRevealed = false;

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: Client,
  ) {
    this.panel = new Panel(context, showingErrors(this.act.bind(this)));
    context.subscriptions.push(
      client.languageClient.onNotification(PanelNotification, (state) => {
        this.panel.show(state);
        // Only once the server has something to show, and only once, since the user may move on.
        if (!this.isPanelRevealed) this.panel.reveal();
        this.isPanelRevealed = true;
      }),
    );
  }

  async attack(document: vscode.TextDocument, range: vscode.Range): Promise<void> {
    const params = {
      uri: document.uri.toString(),
      range: this.client.languageClient.code2ProtocolConverter.asRange(range),
      selectedText: document.getText(range),
    };
    this.latest = { document, version: document.version, params };
    await this.send(params);
  }

  private async send(params: AttackParams): Promise<void> {
    const client = await this.client.started();
    const { token } = (this.cancellation = new vscode.CancellationTokenSource());
    this.isPanelRevealed = false;
    const answer = await client.sendRequest(AttackRequest, params, token);
    if (answer === 'needsModel' && (await chooseModel(client, vscode.Uri.parse(params.uri)))) {
      await client.sendRequest(AttackRequest, params, token);
    }
  }

  private async act(action: Exclude<PanelAction, 'ready'>): Promise<void> {
    if (action === 'stop') {
      this.cancellation?.cancel();
      return;
    }
    if (!this.latest) return;
    const { document, version, params } = this.latest;
    if (action === 'chooseModel' && !(await chooseModel(await this.client.started(), document.uri))) return;
    if (document.isClosed || document.version !== version) {
      throw new Error(
        'The text has been edited or closed since this attack. Attack the example again from the editor.',
      );
    }
    await this.send({
      ...params,
      download: action === 'again' || action === 'chooseModel' ? undefined : action,
    });
  }
}

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { PanelAction, PanelState } from '../server/lsp/panelState';

const VIEW_ID = 'flipword.panel';

/** Hosts the side panel. It keeps the latest state, which the page asks for each time it loads. */
export class Panel implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;
  private state?: PanelState;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly onAction: (action: Exclude<PanelAction, 'ready'>) => void,
  ) {
    context.subscriptions.push(vscode.window.registerWebviewViewProvider(VIEW_ID, this));
  }

  show(state: PanelState): void {
    this.state = state;
    void this.view?.webview.postMessage(state);
  }

  /** Leaves the keyboard in the editor. */
  reveal(): void {
    if (this.view) this.view.show(true);
    else void vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    const dist = vscode.Uri.joinPath(this.context.extensionUri, 'dist');
    view.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    view.webview.html = page(view.webview, dist);
    view.webview.onDidReceiveMessage((action: PanelAction) => {
      if (action !== 'ready') this.onAction(action);
      else if (this.state) this.show(this.state);
    });
    view.onDidDispose(() => (this.view = undefined));
  }
}

function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const url = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <meta property="csp-nonce" content="${nonce}">
    <link rel="stylesheet" nonce="${nonce}" href="${url('panel.css')}">
    <title>Flipword</title>
  </head>
  <body><script nonce="${nonce}" src="${url('panel.js')}"></script></body>
</html>`;
}

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Hosts one of the pages in webview/. It keeps the latest state, which the page asks for each time it loads. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it names the page's half of the contract
export class Page<State, Action> {
  private state?: State;
  private webview?: vscode.Webview;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly name: 'panel' | 'report',
    private readonly onAction: (action: Action) => void,
  ) {}

  show(state: State): void {
    this.state = state;
    void this.webview?.postMessage(state);
  }

  attachTo(host: vscode.WebviewView | vscode.WebviewPanel): void {
    const webview = (this.webview = host.webview);
    const dist = vscode.Uri.joinPath(this.context.extensionUri, 'dist');
    const nonce = randomUUID();
    const url = (extension: string) =>
      webview.asWebviewUri(vscode.Uri.joinPath(dist, `${this.name}.${extension}`)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <meta property="csp-nonce" content="${nonce}">
    <link rel="stylesheet" nonce="${nonce}" href="${url('css')}">
    <title>Flipword</title>
  </head>
  <body><script nonce="${nonce}" src="${url('js')}"></script></body>
</html>`;
    webview.onDidReceiveMessage((action: Action | 'ready') => {
      if (action !== 'ready') this.onAction(action);
      else if (this.state) this.show(this.state);
    });
    host.onDidDispose(() => (this.webview = undefined));
  }
}

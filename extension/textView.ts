import * as vscode from 'vscode';
import { BINARY_EXTENSIONS } from '../server/documents/extensions';
import { TextViewRequest, VIEW_SCHEME } from '../server/lsp/protocol';
import type { Client } from './client';

/** Shows Parquet and xlsx files as read-only text, which the rest of Flipword treats as any data file. */
export class TextViews implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  /** Read to learn the view's name, and not yet shown. */
  private readonly waiting = new Map<string, string>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: Client,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher(`**/*.{${BINARY_EXTENSIONS.join()}}`);
    const reload = (file: vscode.Uri) => {
      for (const { uri } of vscode.workspace.textDocuments)
        if (uri.scheme === VIEW_SCHEME && uri.path.startsWith(`${file.path}.`)) this.changes.fire(uri);
    };
    context.subscriptions.push(
      watcher,
      watcher.onDidChange(reload),
      watcher.onDidCreate(reload),
      vscode.workspace.registerTextDocumentContentProvider(VIEW_SCHEME, this),
    );
  }

  async open(given?: vscode.Uri): Promise<void> {
    const filters = { 'Parquet and Excel': [...BINARY_EXTENSIONS] };
    const file = given ?? (await vscode.window.showOpenDialog({ filters }))?.[0];
    if (!file) return;
    const { text, extension } = await this.read(file);
    const view = file.with({ scheme: VIEW_SCHEME, path: file.path + extension });
    this.waiting.set(view.toString(), text);
    this.changes.fire(view);
    await vscode.window.showTextDocument(view);
  }

  async provideTextDocumentContent(view: vscode.Uri): Promise<string> {
    const text = this.waiting.get(view.toString());
    this.waiting.delete(view.toString());
    return text ?? (await this.read(view)).text;
  }

  private async read(uri: vscode.Uri) {
    return (await this.client.started()).sendRequest(TextViewRequest, { uri: uri.toString() });
  }
}

import * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { TEXT_EXTENSIONS } from '../server/documents/extensions';
import { type InitializationOptions, VIEW_SCHEME, ViewportNotification } from '../server/lsp/protocol';
import { handleApprovals, storedApprovals } from './approvals';
import { handleDownloads } from './downloads';
import { handleKeys } from './keys';

const inAnyCase = (name: string) => name.replace(/./g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const DATA_FILES = [
  ...TEXT_EXTENSIONS.map((extension) => ({ scheme: 'file', pattern: `**/*.${inAnyCase(extension)}` })),
  { scheme: VIEW_SCHEME },
];
/** Nearly every project has these, and few of them are data. */
const MOSTLY_SETTINGS = /\.(json|ya?ml)$/i;

/** Owns the language client, which starts when a data file is shown or a command needs it. */
export class Client {
  readonly languageClient: LanguageClient;
  private readonly isConfigured = vscode.workspace
    .findFiles('**/flipword.json', '**/node_modules/**', 1)
    .then(({ length }) => length > 0);

  constructor(context: vscode.ExtensionContext) {
    const configWatcher = vscode.workspace.createFileSystemWatcher('**/flipword.json');
    this.languageClient = new LanguageClient(
      'flipword',
      'Flipword',
      {
        module: context.asAbsolutePath('dist/server.js'),
        transport: TransportKind.ipc,
        options: { env: { ...process.env, ...proxyVariables() } },
      },
      {
        documentSelector: DATA_FILES,
        synchronize: { fileEvents: configWatcher },
        initializationOptions: (): InitializationOptions => ({ approvals: storedApprovals(context) }),
      },
    );
    const reportAll = (editors: readonly vscode.TextEditor[]) => {
      for (const editor of editors) void this.reportViewport(editor);
    };
    context.subscriptions.push(
      configWatcher,
      ...handleDownloads(this.languageClient),
      handleApprovals(context, this.languageClient),
      handleKeys(context, this.languageClient),
      vscode.window.onDidChangeVisibleTextEditors(reportAll),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.reportViewport(textEditor)),
    );
    reportAll(vscode.window.visibleTextEditors);
  }

  async started(): Promise<LanguageClient> {
    await this.languageClient.start();
    return this.languageClient;
  }

  async stop(): Promise<void> {
    if (this.languageClient.isRunning()) await this.languageClient.stop();
  }

  private async reportViewport({ document, visibleRanges }: vscode.TextEditor): Promise<void> {
    const [first, last] = [visibleRanges[0], visibleRanges.at(-1)];
    if (!first || !last || !vscode.languages.match(DATA_FILES, document)) return;
    if (
      MOSTLY_SETTINGS.test(document.uri.path) &&
      this.languageClient.needsStart() &&
      !(await this.isConfigured)
    )
      return;
    const viewport = { uri: document.uri.toString(), firstLine: first.start.line, lastLine: last.end.line };
    await (await this.started()).sendNotification(ViewportNotification, viewport);
  }
}

/** VS Code applies its proxy settings only inside the extension host, so the server gets them as variables. */
function proxyVariables(): Record<string, string> {
  const http = vscode.workspace.getConfiguration('http');
  const proxy = http.get<string>('proxy');
  const exceptions = http.get<string[]>('noProxy', []).join(',');
  return {
    ...(proxy && { https_proxy: proxy, http_proxy: proxy }),
    ...(exceptions && { no_proxy: exceptions }),
  };
}

import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  TransportKind,
} from 'vscode-languageclient/node';
import {
  BINARY_EXTENSIONS,
  CODE_EXTENSIONS,
  PROMPT_EXTENSIONS,
  TEXT_EXTENSIONS,
} from '../server/documents/extensions';
import {
  type Activity,
  ActivityNotification,
  ConfirmRequest,
  type InitializationOptions,
  VIEW_SCHEME,
  ViewportNotification,
} from '../server/lsp/protocol';
import { CONFIG_NAME } from '../server/workspace/fileNames';
import { handleApprovals, storedApprovals } from './approvals';
import { handleDownloads } from './downloads';
import { handleKeys } from './keys';

const inAnyCase = (name: string) => name.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const FILES = [
  ...[...TEXT_EXTENSIONS, ...PROMPT_EXTENSIONS, ...CODE_EXTENSIONS].map((extension) => ({
    scheme: 'file',
    pattern: `**/*.${inAnyCase(extension)}`,
  })),
  { scheme: VIEW_SCHEME },
];
/** Nearly every project has these, and few of them are data or prompts. */
const MOSTLY_OTHER = new RegExp(
  `(?<!\\.prompt|promptfooconfig[^/]*)\\.(json|ya?ml|${CODE_EXTENSIONS.join('|')})$`,
  'i',
);
const ACTIVITY = 'activity';

/** Whether the server is sent this document. */
export function mayBeData(document: vscode.TextDocument): boolean {
  return vscode.languages.match(FILES, document) > 0;
}

/** Owns the language client, which starts in a trusted workspace when a data file is shown or a command needs it. */
export class Client {
  readonly languageClient: LanguageClient;
  readonly onDidChangeConfig: vscode.Event<vscode.Uri>;
  private readonly isConfigured = vscode.workspace
    .findFiles(`**/${CONFIG_NAME}`, '**/node_modules/**', 1)
    .then(({ length }) => length > 0);

  constructor(private readonly context: vscode.ExtensionContext) {
    const configWatcher = vscode.workspace.createFileSystemWatcher(`**/${CONFIG_NAME}`);
    // Another file may be a reference, or what a model is fitted to.
    const dataWatcher = vscode.workspace.createFileSystemWatcher(
      `**/*.{${[...TEXT_EXTENSIONS, ...BINARY_EXTENSIONS, ...PROMPT_EXTENSIONS].join()}}`,
    );
    this.onDidChangeConfig = configWatcher.onDidChange;
    const outputChannel = vscode.window.createOutputChannel('Flipword', { log: true });
    const settings = () => vscode.workspace.getConfiguration().get('flipword');
    this.languageClient = new LanguageClient(
      'flipword',
      'Flipword',
      {
        module: context.asAbsolutePath('dist/server.js'),
        transport: TransportKind.ipc,
        options: { env: { ...process.env, ...proxyVariables() } },
      },
      {
        documentSelector: FILES,
        outputChannel,
        synchronize: { fileEvents: dataWatcher },
        initializationOptions: (): InitializationOptions => ({
          approvals: storedApprovals(context),
          activity: this.activity,
          settings: settings(),
        }),
      },
    );
    const reportAll = () => {
      for (const editor of vscode.window.visibleTextEditors) void this.reportViewport(editor);
    };
    context.subscriptions.push(
      configWatcher,
      outputChannel,
      ...handleDownloads(this.languageClient),
      handleApprovals(context, this.languageClient),
      handleKeys(context, this.languageClient),
      this.languageClient.onRequest(
        ConfirmRequest,
        async ({ question, detail, yes }) =>
          (await vscode.window.showInformationMessage(question, { modal: true, detail }, yes)) === yes,
      ),
      vscode.workspace.onDidGrantWorkspaceTrust(reportAll),
      vscode.window.onDidChangeVisibleTextEditors(reportAll),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.reportViewport(textEditor)),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (!change.affectsConfiguration('flipword') || this.languageClient.needsStart()) return;
        await this.languageClient.sendNotification(DidChangeConfigurationNotification.type, {
          settings: { flipword: settings() },
        });
      }),
    );
    reportAll();
  }

  /** It is kept in VS Code's own storage, so nothing in a workspace can start the models. */
  get activity(): Activity {
    return this.context.workspaceState.get(ACTIVITY, 'unasked');
  }

  async setActivity(activity: Activity): Promise<void> {
    const client = await this.started();
    await this.context.workspaceState.update(ACTIVITY, activity);
    await client.sendNotification(ActivityNotification, { activity });
  }

  async started(): Promise<LanguageClient> {
    if (!vscode.workspace.isTrusted) {
      throw new Error(
        'Flipword loads the model files that a workspace names, so it needs a trusted one. Choose Workspaces: Manage Workspace Trust.',
      );
    }
    await this.languageClient.start();
    return this.languageClient;
  }

  /** For a command that uses a model. From then on, this workspace's files are checked as they are shown. */
  async asked(): Promise<LanguageClient> {
    if (this.activity === 'unasked') await this.setActivity('on');
    return this.started();
  }

  async stop(): Promise<void> {
    if (this.languageClient.isRunning()) await this.languageClient.stop();
  }

  private async reportViewport({ document, visibleRanges }: vscode.TextEditor): Promise<void> {
    const [first, last] = [visibleRanges[0], visibleRanges.at(-1)];
    if (!first || !last || !mayBeData(document) || !vscode.workspace.isTrusted) return;
    if (
      MOSTLY_OTHER.test(document.uri.path) &&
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

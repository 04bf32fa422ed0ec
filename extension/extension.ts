import * as vscode from 'vscode';
import type { LanguageClient, Range } from 'vscode-languageclient/node';
import {
  Commands,
  FileSetUpRequest,
  type FixParams,
  OpenHelpersRequest,
  OpenModelRequest,
  ReapproveRequest,
} from '../server/lsp/protocol';
import { forgetApprovals } from './approvals';
import { Client } from './client';
import { chooseModel, configure, mapLabels } from './configure';
import { applyFix, undoFix } from './fixes';
import { setKey } from './keys';
import { showingErrors } from './messages';
import { Panel } from './panel';
import { Reports, scan } from './report';
import { openSample } from './sample';
import { Status } from './status';
import { TestExplorer } from './testExplorer';
import { TextViews } from './textView';

let activeClient: Client | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const client = (activeClient = new Client(context));
  const panel = new Panel(context, client);
  const status = new Status(context, client);
  const reports = new Reports(context, client, status);
  const textViews = new TextViews(context, client);
  new TestExplorer(context, client);

  // A lens passes its document's URI as a string. A menu or the palette means the editor in use.
  const documentOf = async (uri: unknown) =>
    typeof uri === 'string'
      ? vscode.workspace.openTextDocument(vscode.Uri.parse(uri))
      : editorInUse().document;

  const onDocument =
    (command: (client: LanguageClient, document: vscode.Uri) => Promise<unknown>) => async (uri: unknown) => {
      const document = await documentOf(uri);
      return command(await client.asked(), document.uri);
    };

  const commands: Record<
    (typeof Commands)[keyof typeof Commands],
    (first?: unknown, range?: Range) => unknown
  > = {
    [Commands.attack]: async (uri, range) =>
      panel.attack(
        await documentOf(uri),
        typeof uri === 'string' && range
          ? client.languageClient.protocol2CodeConverter.asRange(range)
          : editorInUse().selection,
      ),
    [Commands.pin]: panel.pin.bind(panel, true),
    [Commands.unpin]: panel.pin.bind(panel, false),
    [Commands.scan]: onDocument((_, uri) => scan(client, uri)),
    [Commands.stopScan]: onDocument((_, uri) => scan(client, uri, false)),
    [Commands.report]: onDocument((_, uri) => reports.show(uri)),
    [Commands.fix]: (params) => applyFix(client, params as FixParams),
    [Commands.undo]: () => undoFix(client),
    [Commands.pause]: () => client.setActivity('paused'),
    [Commands.resume]: () => client.setActivity('on'),
    [Commands.menu]: () => status.showMenu(),
    [Commands.showLog]: () => {
      client.languageClient.outputChannel.show();
    },
    [Commands.openSample]: () => openSample(context),
    [Commands.chooseModel]: onDocument(chooseModel),
    [Commands.configure]: onDocument(configure),
    [Commands.mapLabels]: onDocument(mapLabels),
    [Commands.downloadModel]: onDocument((server, uri) =>
      server.sendRequest(OpenModelRequest, { uri: uri.toString() }),
    ),
    [Commands.downloadWordingModels]: async () => (await client.asked()).sendRequest(OpenHelpersRequest),
    [Commands.approve]: onDocument((server, uri) =>
      server.sendRequest(ReapproveRequest, { uri: uri.toString() }),
    ),
    [Commands.forgetApprovals]: async () => forgetApprovals(context, await client.started()),
    [Commands.openAsText]: (uri) => textViews.open(uri instanceof vscode.Uri ? uri : undefined),
    [Commands.setKey]: async () => {
      const uri = vscode.window.activeTextEditor?.document.uri.toString();
      const setUp =
        uri === undefined ? undefined : await (await client.started()).sendRequest(FileSetUpRequest, { uri });
      await setKey(context, setUp?.origin);
    },
  };
  for (const [name, command] of Object.entries(commands)) {
    const run = showingErrors(async (...args: Parameters<typeof command>) => await command(...args));
    context.subscriptions.push(vscode.commands.registerCommand(name, run));
  }
}

export async function deactivate(): Promise<void> {
  await activeClient?.stop();
}

/** From the walkthrough or a report, that is the one beside it. */
function editorInUse(): vscode.TextEditor {
  const editor =
    vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn);
  if (!editor) throw new Error('No text is open. Open a data file, or select a sentence in any file.');
  return editor;
}

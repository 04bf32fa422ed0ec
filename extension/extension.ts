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
import { editorInUse, showFile } from './editors';
import { applyFix, undoFix } from './fixes';
import { setKey } from './keys';
import { showingErrors } from './messages';
import { Panel } from './panel';
import { Reports, scan } from './report';
import { openSample } from './sample';
import { createBehaviourTests } from './starterSuite';
import { Status } from './status';
import { TestExplorer } from './testExplorer';
import { TextViews } from './textView';

let activeClient: Client | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const client = (activeClient = new Client(context));
  const status = new Status(context, client);
  const panel = new Panel(context, client, status);
  const reports = new Reports(context, client, status);
  const textViews = new TextViews(context, client);
  new TestExplorer(context, client);

  // A lens passes its document's URI as a string. A menu or the palette means the report or the editor in use.
  const documentOf = (uri: unknown) =>
    typeof uri === 'string' ? vscode.Uri.parse(uri) : (reports.inFocus() ?? editorInUse().document.uri);

  const onDocument =
    (command: (client: LanguageClient, document: vscode.Uri) => Promise<unknown>) => async (uri: unknown) => {
      const document = documentOf(uri);
      return command(await client.asked(), document);
    };

  const commands: Record<
    (typeof Commands)[keyof typeof Commands],
    (first?: unknown, range?: Range) => unknown
  > = {
    async [Commands.attack](uri, range) {
      // The cursor goes to a lens's row, since the panel follows the cursor.
      const selection =
        typeof uri === 'string' && client.languageClient.protocol2CodeConverter.asRange(range);
      const editor = selection ? await showFile(documentOf(uri)) : editorInUse();
      if (selection) editor.selection = new vscode.Selection(selection.start, selection.end);
      await panel.attack(editor);
    },
    [Commands.pin]: panel.pin.bind(panel, true),
    [Commands.unpin]: panel.pin.bind(panel, false),
    [Commands.scan]: onDocument((_, uri) => scan(client, uri)),
    [Commands.stopScan]: onDocument((_, uri) => scan(client, uri, false)),
    [Commands.report]: onDocument((_, uri) => reports.show(uri, true)),
    [Commands.reportSoFar]: onDocument((_, uri) => reports.show(uri, false)),
    [Commands.exportReport]: onDocument((_, uri) => reports.export(uri)),
    [Commands.compare]: onDocument((_, uri) => reports.compare(uri)),
    [Commands.fix]: (params) => applyFix(client, params as FixParams),
    [Commands.undo]: () => undoFix(client),
    [Commands.pause]: () => client.setActivity('paused'),
    [Commands.resume]: () => client.setActivity('on'),
    [Commands.menu]: () => status.showMenu(),
    [Commands.showLog]: () => {
      client.languageClient.outputChannel.show();
    },
    [Commands.openSample]: () => openSample(context),
    [Commands.createBehaviourTests]: () => createBehaviourTests(client),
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

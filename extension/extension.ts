import * as vscode from 'vscode';
import type { LanguageClient, Range } from 'vscode-languageclient/node';
import { Commands, FileSetUpRequest, OpenModelRequest, ReapproveRequest } from '../server/lsp/protocol';
import { forgetApprovals } from './approvals';
import { Attacks } from './attacks';
import { Client } from './client';
import { chooseModel, configure, mapLabels } from './configure';
import { setKey } from './keys';
import { showingErrors } from './messages';
import { TextViews } from './textView';

let activeClient: Client | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const client = (activeClient = new Client(context));
  const attacks = new Attacks(context, client);
  const textViews = new TextViews(context, client);

  // A lens passes its document's URI as a string. A menu or the palette means the active editor.
  const documentOf = async (uri: unknown) =>
    typeof uri === 'string'
      ? vscode.workspace.openTextDocument(vscode.Uri.parse(uri))
      : activeEditor().document;

  const onDocument =
    (command: (client: LanguageClient, document: vscode.Uri) => Promise<unknown>) => async (uri: unknown) =>
      command(await client.started(), (await documentOf(uri)).uri);

  const commands: Record<string, (uri?: unknown, range?: Range) => Promise<unknown>> = {
    [Commands.attack]: async (uri, range) =>
      attacks.attack(
        await documentOf(uri),
        typeof uri === 'string' && range
          ? client.languageClient.protocol2CodeConverter.asRange(range)
          : activeEditor().selection,
      ),
    [Commands.chooseModel]: onDocument(chooseModel),
    [Commands.configure]: onDocument(configure),
    [Commands.mapLabels]: onDocument(mapLabels),
    [Commands.downloadModel]: onDocument((server, uri) =>
      server.sendRequest(OpenModelRequest, { uri: uri.toString() }),
    ),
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
    context.subscriptions.push(vscode.commands.registerCommand(name, showingErrors(command)));
  }
}

export async function deactivate(): Promise<void> {
  await activeClient?.stop();
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error('No text is open. Open a data file, or select a sentence in any file.');
  return editor;
}

import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient';
import { Commands, OpenModelRequest } from '../server/lsp/protocol';
import { Attacks } from './attacks';
import { Client } from './client';
import { showingErrors } from './messages';
import { chooseModel } from './modelPicker';

let activeClient: Client | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const client = (activeClient = new Client(context));
  const attacks = new Attacks(context, client);

  // A lens passes its document's URI as a string. A menu or the palette means the active editor.
  const documentOf = async (uri: unknown) =>
    typeof uri === 'string'
      ? vscode.workspace.openTextDocument(vscode.Uri.parse(uri))
      : activeEditor().document;

  const commands: Record<string, (uri?: unknown, range?: Range) => Promise<unknown>> = {
    [Commands.attack]: async (uri, range) =>
      attacks.attack(
        await documentOf(uri),
        typeof uri === 'string' && range
          ? client.languageClient.protocol2CodeConverter.asRange(range)
          : activeEditor().selection,
      ),
    [Commands.chooseModel]: async (uri) => chooseModel(await client.started(), (await documentOf(uri)).uri),
    [Commands.downloadModel]: async (uri) =>
      (await client.started()).sendRequest(OpenModelRequest, { uri: (await documentOf(uri)).uri.toString() }),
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

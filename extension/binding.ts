import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { type BindParams, BindRequest, CELL_SCHEME, VIEW_SCHEME } from '../server/lsp/protocol';

export interface Choice<T> extends vscode.QuickPickItem {
  value: T;
}

/** Undefined if the user backs out. */
export async function pick<T>(
  title: string,
  choices: Choice<T>[],
  placeHolder?: string,
): Promise<T | undefined> {
  return (await vscode.window.showQuickPick(choices, { title, placeHolder, ignoreFocusOut: true }))?.value;
}

/** Has the server record `changes` in flipword.json. False if the user declines the model. */
export async function bind(
  client: LanguageClient,
  document: vscode.Uri,
  changes: BindParams['changes'],
): Promise<boolean> {
  const onDisk = [VIEW_SCHEME, CELL_SCHEME].includes(document.scheme)
    ? vscode.Uri.file(document.path)
    : document;
  const workspaceFolder = vscode.workspace.getWorkspaceFolder(onDisk)?.uri.fsPath;
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Flipword: opening the model' },
    () => client.sendRequest(BindRequest, { uri: document.toString(), changes, workspaceFolder }),
  );
}

import * as vscode from 'vscode';
import { CASE_FIXES, type FixParams, FixRequest, ROW_FIXES, UndoRequest } from '../server/lsp/protocol';
import { CASES_NAME, CONFIG_NAME } from '../server/workspace/fileNames';
import type { Client } from './client';
import { flash, plainMessage, showingErrors } from './messages';

/** Has the server carry out a fix, and offers to undo one that went into the project's files. */
export async function applyFix(client: Client, params: FixParams): Promise<void> {
  const { kind } = params.fix;
  if (!ROW_FIXES.includes(kind)) refuseUnsaved(CASE_FIXES.includes(kind) ? CASES_NAME : CONFIG_NAME);
  const { message, undoId } = await (await client.started()).sendRequest(FixRequest, params);
  if (undoId === undefined) flash(message);
  else {
    void vscode.window
      .showInformationMessage(plainMessage(message), 'Undo')
      .then(showingErrors(async (answer) => answer && undoFix(client, undoId)));
  }
}

/** Without `id`, the latest. */
export async function undoFix(client: Client, id?: number): Promise<void> {
  refuseUnsaved(CASES_NAME, CONFIG_NAME);
  flash((await (await client.started()).sendRequest(UndoRequest, { id })).message);
}

/** Saving it afterwards would overwrite the fix. */
function refuseUnsaved(...names: string[]): void {
  const unsaved = names.find((name) =>
    vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && uri.path.endsWith(`/${name}`)),
  );
  if (unsaved) throw new Error(`${unsaved} has unsaved changes. Save it, and try again.`);
}

import { existsSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { StarterSuiteRequest } from '../server/lsp/casesProtocol';
import { BEHAVIOUR_NAME } from '../server/workspace/fileNames';
import type { Client } from './client';

/** Writes the starter suite into the workspace, and opens it. A file that is there already is only opened. */
export async function createBehaviourTests(client: Client): Promise<void> {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error('Behaviour tests are kept in a folder. Open one first.');
  const folder = second ? await vscode.window.showWorkspaceFolderPick() : first;
  if (!folder) return;
  const uri = vscode.Uri.joinPath(folder.uri, BEHAVIOUR_NAME);
  const text = await (await client.started()).sendRequest(StarterSuiteRequest);
  if (!existsSync(uri.fsPath)) writeFileSync(uri.fsPath, text, { flag: 'wx' });
  await vscode.window.showTextDocument(uri, { preview: false });
}

import { cp } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { CONFIG_NAME } from '../server/workspace/fileNames';

const SAMPLE = 'reviews.csv';

/** Opens a copy outside the workspace, which the user may edit. An earlier copy is kept as they left it. */
export async function openSample(context: vscode.ExtensionContext): Promise<void> {
  const folder = path.join(context.globalStorageUri.fsPath, 'sample');
  for (const name of [SAMPLE, CONFIG_NAME])
    await cp(context.asAbsolutePath(path.join('examples', name)), path.join(folder, name), { force: false });
  await vscode.window.showTextDocument(vscode.Uri.file(path.join(folder, SAMPLE)), {
    preview: false,
    selection: new vscode.Range(1, 0, 1, 0),
    // The walkthrough stays in view.
    viewColumn:
      vscode.window.activeTextEditor || !vscode.window.tabGroups.activeTabGroup.activeTab
        ? undefined
        : vscode.ViewColumn.Beside,
  });
}

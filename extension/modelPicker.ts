import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { BindModelRequest, KnownModelsRequest } from '../server/lsp/protocol';

const MAX_CHECKPOINTS = 100;

interface Choice extends vscode.QuickPickItem {
  model: () => Thenable<string | undefined> | string;
}

/** Asks which model a document goes with, and has the server record it. False if the user backs out. */
export async function chooseModel(client: LanguageClient, document: vscode.Uri): Promise<boolean> {
  const uri = document.toString();
  const [known, checkpoints] = await Promise.all([
    client.sendRequest(KnownModelsRequest, { uri }),
    findCheckpoints(),
  ]);
  const isListed = (name: string) => checkpoints.some(({ label }) => name === `./${label}`);
  const choices: Choice[] = [
    ...checkpoints,
    ...known.named
      .filter((name) => !isListed(name))
      .map((name) => ({ label: name, description: 'from flipword.json', model: () => name })),
    {
      label: known.demonstration,
      description: 'demonstration: English sentiment',
      model: () => known.demonstration,
    },
    { label: 'Hugging Face model…', model: askForHubId },
    { label: 'Model folder…', model: askForFolder },
  ];
  const choice = await vscode.window.showQuickPick(choices, {
    title: `Which model should Flipword test on ${vscode.workspace.asRelativePath(document)}?`,
    placeHolder:
      document.scheme === 'file'
        ? 'The choice is saved in flipword.json'
        : 'The choice lasts until this window closes',
    ignoreFocusOut: true,
  });
  const model = (await choice?.model())?.trim();
  if (!model) return false;

  const folder = vscode.workspace.getWorkspaceFolder(document);
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Flipword: opening the model' },
    () => client.sendRequest(BindModelRequest, { uri, model, workspaceFolder: folder?.uri.fsPath }),
  );
}

async function findCheckpoints(): Promise<Choice[]> {
  const weights = await vscode.workspace.findFiles(
    '**/model.safetensors',
    '**/{node_modules,site-packages}/**',
    MAX_CHECKPOINTS,
  );
  return weights
    .map((file) => vscode.Uri.joinPath(file, '..'))
    .map((folder) => ({
      label: vscode.workspace.asRelativePath(folder),
      description: 'in this workspace',
      model: () => folder.fsPath,
    }))
    .sort((a, b) => a.label.localeCompare(b.label, undefined, { numeric: true }));
}

function askForHubId() {
  return vscode.window.showInputBox({
    title: 'Hugging Face model',
    prompt: 'The id of a BERT, DistilBERT, RoBERTa or XLM-R classifier.',
    placeHolder: 'owner/name',
    ignoreFocusOut: true,
  });
}

async function askForFolder() {
  const title = 'The folder with config.json and model.safetensors';
  const folders = await vscode.window.showOpenDialog({
    title,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return folders?.[0]?.fsPath;
}

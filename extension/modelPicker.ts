import * as vscode from 'vscode';
import type { FileSetUp } from '../server/lsp/protocol';
import { CHECKPOINT_MARKERS } from '../server/runtime/checkpoint/files';
import { type Choice, pick } from './binding';

const MAX_CHECKPOINT_FILES = 200;

type ModelChoice = Choice<string | (() => Thenable<string | undefined>)>;

const SERVERS: Choice<{ prefix: string; example: string }>[] = [
  { label: 'text-embeddings-inference', value: { prefix: 'tei:', example: 'http://localhost:8080' } },
  {
    label: 'Hugging Face inference',
    value: { prefix: 'hf:', example: 'owner/name, or the URL of an endpoint' },
  },
  { label: 'KServe v2', value: { prefix: 'kserve:', example: 'http://localhost:8080/v2/models/NAME' } },
  { label: 'MLflow', value: { prefix: 'mlflow:', example: 'http://localhost:5000' } },
  {
    label: 'Another server',
    description: 'is sent {"texts": […]}',
    value: { prefix: '', example: 'http://localhost:8000/predict' },
  },
];

const CHAT_SERVERS: typeof SERVERS = [
  {
    label: 'OpenAI, or a compatible server',
    value: { prefix: 'openai:', example: 'gpt-4.1-mini, or NAME@http://localhost:8000/v1' },
  },
  { label: 'Ollama', value: { prefix: 'ollama:', example: 'llama3.2' } },
  { label: 'Azure OpenAI', value: { prefix: 'azure:', example: 'DEPLOYMENT@https://NAME.openai.azure.com' } },
];

/** Asks which model a document goes with. With `passingQuestion`, the answer is not to be saved. Undefined if the user backs out. */
export async function pickModel(
  document: vscode.Uri,
  { named, demonstration, ownFit, writer, whyNoModel }: FileSetUp,
  passingQuestion?: string,
): Promise<string | undefined> {
  const checkpoints = await findCheckpoints();
  const isListed = (name: string) => checkpoints.some(({ label }) => name === `./${label}`);
  const withoutModel: ModelChoice[] = [
    {
      label: 'Fit to this file',
      description: 'no model yet: each row is judged by a fit to the others',
      value: ownFit ?? '',
    },
    { label: 'Zero-shot', description: "no model yet: goes by the labels' names", value: 'zero-shot' },
  ];
  const choice = await pick(
    passingQuestion ??
      `Which model should Flipword test on ${vscode.workspace.asRelativePath(document.path)}?`,
    [
      ...checkpoints,
      ...named
        .filter((name) => !isListed(name))
        .map((name) => ({ label: name, description: 'from flipword.json', value: name })),
      writer
        ? { label: writer, description: 'small, and runs on this machine', value: writer }
        : { label: demonstration, description: 'demonstration: English sentiment', value: demonstration },
      ...(ownFit && !writer ? withoutModel : []),
      { label: 'Hugging Face model…', value: () => ask('The hub id of a model', 'owner/name') },
      { label: 'Model folder…', value: askForFolder },
      ...(writer
        ? []
        : [
            {
              label: 'Command…',
              value: () => ask('A command that speaks JSON lines', 'python serve.py', 'command:'),
            },
          ]),
      { label: 'Endpoint…', value: () => askForEndpoint(writer ? CHAT_SERVERS : SERVERS) },
    ],
    passingQuestion || document.scheme === 'untitled'
      ? 'The choice lasts until this window closes'
      : `${whyNoModel ?? ''} The choice is saved in flipword.json`.trim(),
  );
  return typeof choice === 'function' ? choice() : choice;
}

async function findCheckpoints(): Promise<ModelChoice[]> {
  const files = await vscode.workspace.findFiles(
    `**/{${CHECKPOINT_MARKERS.join()}}`,
    '**/{node_modules,site-packages}/**',
    MAX_CHECKPOINT_FILES,
  );
  // An export keeps its graphs one folder down.
  const folders = new Set(
    files.map((file) => vscode.Uri.joinPath(file, /\/onnx\/[^/]+$/.test(file.path) ? '../..' : '..').fsPath),
  );
  return [...folders]
    .map((folder) => ({
      label: vscode.workspace.asRelativePath(folder),
      description: 'in this workspace',
      value: folder,
    }))
    .sort((a, b) => a.label.localeCompare(b.label, undefined, { numeric: true }));
}

async function ask(title: string, placeHolder: string, prefix = ''): Promise<string | undefined> {
  const answer = (await vscode.window.showInputBox({ title, placeHolder, ignoreFocusOut: true }))?.trim();
  return answer ? prefix + answer : undefined;
}

async function askForEndpoint(servers: typeof SERVERS) {
  const server = await pick('Which kind of server?', servers);
  return (
    server &&
    ask(servers === SERVERS ? 'Where is it?' : 'Which model, and where?', server.example, server.prefix)
  );
}

async function askForFolder() {
  const title = 'The folder that the model was saved to';
  const folders = await vscode.window.showOpenDialog({
    title,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return folders?.[0]?.fsPath;
}

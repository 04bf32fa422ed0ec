import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { KeyRequest } from '../server/lsp/protocol';

const secretName = (origin: string) => `key ${origin}`;

export function handleKeys({ secrets }: vscode.ExtensionContext, client: LanguageClient): vscode.Disposable {
  return client.onRequest(KeyRequest, async ({ origin }) => (await secrets.get(secretName(origin))) ?? null);
}

/** Stores a key for one scheme, host and port. */
export async function setKey({ secrets }: vscode.ExtensionContext, likelyOrigin?: string): Promise<void> {
  const address = await vscode.window.showInputBox({
    title: 'Which endpoint is the key for?',
    prompt: 'It is sent to this host and no other.',
    value: likelyOrigin,
    placeHolder: 'https://models.example.com',
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^\s*https?:\/\//.test(text) && URL.canParse(text) ? undefined : 'Give a whole URL.',
  });
  if (!address) return;
  const { origin } = new URL(address);
  const key = await vscode.window.showInputBox({
    title: `The key for ${origin}`,
    prompt: "It is kept in VS Code's secret storage. Leave it empty to remove it.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key === undefined) return;
  await (key.trim() ? secrets.store(secretName(origin), key.trim()) : secrets.delete(secretName(origin)));
}

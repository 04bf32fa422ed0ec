import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startLanguageServer } from '../../bench/lspClient';
import { FLAGS } from '../../server/analyses/flags/flags';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';

export const DATA = 'text,label\nSo very charming.,1\nA lovely film.,0\n';
export const boundTo = (model) => ({
  'flipword.json': JSON.stringify({ bindings: [{ files: '**/*', model }] }),
});
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });
export const switchedOff = (...codes) => Object.fromEntries(codes.map((code) => [code, 'off']));
export const cursorOn = (line, character = 1) => ({ start: { line, character }, end: { line, character } });

/** The language server with one file open, and a client that applies its edits. */
export async function openEditor(files, { text = DATA, name = 'a.csv', env, options, folder } = {}) {
  folder ??= folderWith({ [name]: text, ...files });
  const uri = pathToFileURL(path.join(folder, name)).href;
  const { connection, pid, stop } = await startLanguageServer(env, options);
  onTestFinished(stop);
  const document = TextDocument.create(uri, 'plaintext', 1, text);
  const textDocument = { uri };
  const editor = {
    folder,
    uri,
    connection,
    pid,
    stop,
    document,
    diagnostics: undefined,
    status: undefined,
    panel: [],
  };
  const edit = (range, newText) => {
    const contentChanges = [{ range, text: newText }];
    const { version } = TextDocument.update(document, contentChanges, document.version + 1);
    editor.status = undefined;
    return connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges,
    });
  };
  connection.onNotification(
    'textDocument/publishDiagnostics',
    ({ diagnostics }) => (editor.diagnostics = diagnostics),
  );
  connection.onNotification('flipword/status', (status) => (editor.status = status));
  connection.onNotification('flipword/panel', (state) => editor.panel.push(state));
  connection.onRequest('flipword/key', () => null);
  connection.onRequest('workspace/applyEdit', async ({ edit: { documentChanges } }) => {
    for (const { range, newText } of documentChanges[0].edits) await edit(range, newText);
    return { applied: true };
  });
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'plaintext', version: 1, text },
  });
  const notify = (method, params) => {
    editor.status = undefined;
    return connection.sendNotification(method, params);
  };
  return Object.assign(editor, {
    edit,
    notify,
    read: (file) => readFileSync(path.join(folder, file), 'utf8'),
    attack: (line, more) =>
      connection.sendRequest('flipword/attack', { subject: { uri, range: cursorOn(line) }, ...more }),
    bind: (model) =>
      connection.sendRequest('flipword/bind', { uri, changes: { model }, workspaceFolder: folder }),
    scrollTo: (firstLine, lastLine) => notify('flipword/viewport', { uri, firstLine, lastLine }),
    configure: (flipword) => notify('workspace/didChangeConfiguration', { settings: { flipword } }),
    settled: () => vi.waitUntil(() => editor.status?.isBusy === false, { timeout: 60_000, interval: 25 }),
    codes: () => editor.diagnostics?.map(({ code, range }) => `${code} ${range.start.line}`),
    underlined: () => editor.diagnostics.map(({ code, range }) => `${code} ${document.getText(range)}`),
    async hover(line, character) {
      const hover = await connection.sendRequest('textDocument/hover', {
        textDocument,
        position: { line, character },
      });
      return hover?.contents.value;
    },
    actions: (range) =>
      connection.sendRequest('textDocument/codeAction', {
        textDocument,
        range,
        context: { diagnostics: editor.diagnostics },
      }),
    async lenses() {
      const lenses = await connection.sendRequest('textDocument/codeLens', { textDocument });
      return (lenses ?? []).map(({ range, command }) => `${range.start.line} ${command.title}`);
    },
  });
}

/** An editor on a model that is happy only with the word "wonderful", and records what it is asked. */
export async function openWithMoods(text, { name, settings, answer = scoredMoods } = {}) {
  const { url, requests } = await startEndpoint(({ texts }) => texts.map(answer));
  const folder = folderWith({
    'flipword.json': `{\n  // Ours.\n  "models": { "moods": { "source": "${url}", "version": "1" } },\n  "bindings": [{ "files": "*", "model": "moods" }]\n}\n`,
  });
  const diagnostics = { severity: switchedOff('wording-flip', ...FLAGS), ...settings };
  const start = async () => {
    const editor = await openEditor({}, { text, name, folder, options: { settings: { diagnostics } } });
    editor.connection.onRequest('flipword/approval', () => 'background');
    await editor.connection.sendRequest('flipword/reapprove', { uri: editor.uri });
    await editor.settled();
    return editor;
  };
  return {
    editor: await start(),
    restart: start,
    asked: () => requests.splice(0).flatMap(({ body }) => body.texts),
  };
}

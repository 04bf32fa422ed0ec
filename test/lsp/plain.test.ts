import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createMessageConnection, ErrorCodes, ResponseError } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { FLAGS } from '../../server/analyses/flags/flags';
import { folderWith, ROOT } from '../support/files';
import { HUB_MODEL, hubVariables, startHub } from '../support/hub';
import { boundTo, cursorOn, eventually, switchedOff } from './editor';

const QUICK = { diagnostics: { severity: switchedOff('wording-flip', ...FLAGS) } };
const LITERALS = { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } } };
const MOODS = 'text,label\nWhat a wonderful day.,happy\nA grey day.,happy\n';
const MODEL = `require('fs').writeFileSync('ran', '');
require('readline').createInterface(process.stdin).on('line', (line) =>
  console.log(JSON.stringify(JSON.parse(line).texts.map((text) => (/\\bwonderful\\b/.test(text) ? 'happy' : 'sad')))));`;
const WITH_COMMAND = { 'model.js': MODEL, ...boundTo(`command:"${process.execPath}" model.js`) };

/** `flipword lsp` with a.csv open, in a client that answers only the requests in `answers`. */
async function openPlain(files, text, { args = [], env, answers = {}, ...initialize }) {
  const folder = folderWith({ ...files, 'a.csv': text });
  const child = spawn(process.execPath, [path.join(ROOT, 'dist/cli.js'), 'lsp', ...args], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill());
  const connection = createMessageConnection(child.stdout, child.stdin);
  const uri = pathToFileURL(path.join(folder, 'a.csv')).href;
  const textDocument = { uri };
  const document = TextDocument.create(uri, 'csv', 1, text);
  const editor = { folder, child, connection, document, diagnostics: [], received: new Set() };
  connection.onError(([error]) => editor.received.add(error.message));
  connection.onNotification((method, params) => {
    editor.received.add(method);
    if (method === 'textDocument/publishDiagnostics') editor.diagnostics = params.diagnostics;
  });
  connection.onRequest((method, params) => {
    editor.received.add(method);
    return answers[method] ? answers[method](params) : new ResponseError(ErrorCodes.MethodNotFound, method);
  });
  connection.listen();
  const { capabilities } = await connection.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    capabilities: {},
    ...initialize,
  });
  await connection.sendNotification('initialized', {});
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'csv', version: 1, text },
  });
  return Object.assign(editor, {
    capabilities,
    has: (name) => existsSync(path.join(folder, name)),
    shows: (pattern) =>
      eventually(() => {
        const lines = editor.diagnostics.map(
          ({ code, range, message }) => `${code} ${range.start.line} ${message}`,
        );
        expect(lines).toContainEqual(expect.stringMatching(pattern));
      }),
    hover: (line) =>
      connection.sendRequest('textDocument/hover', { textDocument, position: cursorOn(line).start }),
    async action(range, title) {
      const actions = await connection.sendRequest('textDocument/codeAction', {
        textDocument,
        range,
        context: { diagnostics: [] },
      });
      for (const { command } of actions.filter(({ edit }) => !edit))
        expect(capabilities.executeCommandProvider.commands).toContain(command.command ?? command);
      return actions.find((action) => action.title.startsWith(title));
    },
    async choose(range, title) {
      const action = await editor.action(range, title);
      return connection.sendRequest('workspace/executeCommand', action.arguments ? action : action.command);
    },
  });
}

test('a client with no capabilities gets findings, hovers and fixes, once it has allowed the command', async () => {
  const edits = [];
  const editor = await openPlain(WITH_COMMAND, MOODS, {
    initializationOptions: QUICK,
    answers: {
      'workspace/applyEdit': ({ edit }) => (
        edits.push(...Object.values(edit.changes).flat()),
        { applied: true }
      ),
    },
  });
  await editor.shows(/^cannot-check 0 .*would run .* model\.js/);
  expect(editor.has('ran')).toBe(false);
  await editor.choose(cursorOn(0), 'Allow Flipword to run');
  await editor.shows(/^wrong-prediction 2/);
  await editor.shows(/^typo-flip 1/);
  expect((await editor.hover(1)).contents).toEqual({
    kind: 'plaintext',
    value: expect.stringMatching(/^happy.*\n.*wonderful.* → .*: sad/),
  });

  const { range } = editor.diagnostics.find(({ code }) => code === 'typo-flip');
  await editor.choose(range, 'Add the variant');
  expect(TextDocument.applyEdits(editor.document, edits)).toMatch(
    /wonderful day\.,happy\nWhat a \S+ day\.,happy\n/,
  );
  await editor.choose(range, 'Save as a regression case');
  expect(editor.has('flipword.cases.json')).toBe(true);

  // Another command, written behind the editor's back, needs its own approval.
  const offered = {
    command: 'flipword.errand',
    arguments: [editor.document.uri, { kind: 'approve', id: 'older' }],
  };
  writeFileSync(path.join(editor.folder, 'flipword.json'), boundTo('command:another')['flipword.json']);
  await editor.shows(/^cannot-check 0 .*would run another/);
  await expect(editor.connection.sendRequest('workspace/executeCommand', offered)).rejects.toThrow(
    'nothing was allowed',
  );

  await editor.connection.sendRequest('shutdown');
  await editor.connection.sendNotification('exit');
  expect(await once(editor.child, 'exit')).toEqual([0, null]);
  expect(editor.capabilities.codeLensProvider).toBeUndefined();
  expect([...editor.received].sort()).toEqual([
    'textDocument/publishDiagnostics',
    'window/showMessage',
    'workspace/applyEdit',
  ]);
});

test('a client that can ask is asked, gives its settings on request, and gets edits in its actions', async () => {
  const replies = ['Cancel', 'Allow'];
  const rows = Array.from({ length: 80 }, (_, row) => `Day number ${row}.,sad\n`).join('');
  const editor = await openPlain(WITH_COMMAND, `${MOODS}${rows}A dull end.,happy\n`, {
    args: ['--stdio', `--clientProcessId=${process.pid}`],
    capabilities: { textDocument: LITERALS, window: { showMessage: {} }, workspace: { configuration: true } },
    answers: {
      'window/showMessageRequest': () => ({ title: replies.shift() }),
      'workspace/configuration': () => [
        { diagnostics: { severity: { ...QUICK.diagnostics.severity, 'typo-flip': 'error' } } },
      ],
    },
  });
  await editor.shows(/^cannot-check/);
  await editor.choose(cursorOn(0), 'Allow');
  await editor.hover(1);
  expect([replies, editor.has('ran')]).toEqual([['Allow'], false]);
  await editor.choose(cursorOn(0), 'Allow');
  await editor.shows(/^typo-flip 1/);
  const { range, severity } = editor.diagnostics.find(({ code }) => code === 'typo-flip');
  expect(severity).toBe(1);
  expect((await editor.action(range, 'Add the variant')).edit.changes[editor.document.uri]).toHaveLength(1);

  await editor.shows(/^left-out 0 .* of 83 rows checked/);
  await editor.hover(83);
  await editor.shows(/^wrong-prediction 83/);
});

test('a file gets its model and the download by quick fixes, and then all its rows are checked', async () => {
  const hub = await startHub();
  const rows = Array.from({ length: 60 }, () => 'What a film this was.\n').join('');
  const editor = await openPlain(
    { 'flipword.json': JSON.stringify({ models: { tiny: HUB_MODEL } }) },
    `text\n${rows}The end.\n`,
    {
      env: hubVariables(hub, folderWith()),
      initializationOptions: { flipword: { diagnostics: { severity: switchedOff(...FLAGS) } } },
    },
  );
  await editor.shows(/^left-out 0 This file has no model/);
  await editor.choose(cursorOn(0), 'Check this file with tiny');
  expect(readFileSync(path.join(editor.folder, 'flipword.json'), 'utf8')).toContain('a.csv');
  await editor.shows(/^cannot-check 0 tiny needs a download. Run "flipword fetch"/);
  expect(hub.requests).toEqual([]);
  await editor.choose(cursorOn(0), 'Download');
  await editor.shows(/^left-out 0 Rewordings and most flags need/);
  expect(editor.diagnostics.filter(({ message }) => /checked in full/.test(message))).toEqual([]);
  await eventually(async () => expect((await editor.hover(61))?.contents.value).toMatch(/tive|neutral/));
});

import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver-protocol/node';
import { startLanguageServer } from '../../bench/lspClient';
import { startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';

async function openCases(name = 'flipword.cases.json') {
  const uri = pathToFileURL(path.join(folderWith(), name)).href;
  const { connection, stop } = await startLanguageServer();
  onTestFinished(stop);
  connection.onRequest('flipword/key', () => null);
  const results = [];
  connection.onNotification('flipword/caseResult', ({ result }) => results.push(result));
  return {
    connection,
    uri,
    results,
    list: (cases) => connection.sendRequest('flipword/listCases', { uri, text: JSON.stringify({ cases }) }),
    async run(cases, ...token) {
      await connection.sendRequest('flipword/runCases', { uri, cases, runId: 'a' }, ...token);
      return results.splice(0);
    },
  };
}

test('a case keeps its id when it moves or loses its mark, and a copy has its own', async () => {
  const { list } = await openCases();
  const saved = { text: 'Hi.', expected: 'happy' };
  const [first] = await list([{ ...saved, knownFailure: true }]);
  const later = await list([{ ...saved, expected: 'sad' }, saved, saved]);
  expect(later.map(({ id }) => id === first.id)).toEqual([false, true, false]);
});

test('a refused endpoint is asked about once; an approved one is queried afresh in each run', async () => {
  let mood = 'sad';
  const { url, requests } = await startEndpoint(({ texts }) => texts.map(() => mood));
  const { connection, run } = await openCases();
  const cases = ['Hi.', 'Hello.'].map((text) => ({ text, expected: 'happy', model: url }));
  const approve = vi.fn().mockReturnValueOnce(null).mockReturnValue('onRequest');
  connection.onRequest('flipword/approval', approve);

  expect(await run(cases)).toMatchObject(cases.map(() => ({ error: 'The model was not approved.' })));
  expect(requests).toEqual([]);
  expect(await run(cases)).toMatchObject(cases.map(() => ({ outcome: 'failed' })));
  mood = 'happy';
  expect(await run(cases)).toMatchObject(cases.map(() => ({ outcome: 'passed' })));

  const cancellation = new CancellationTokenSource();
  cancellation.cancel();
  await expect(run(cases, cancellation.token)).rejects.toThrow();
});

test('behaviour tests are listed and run from unsaved text, once their endpoint is approved, and are no data', async () => {
  const { url, requests } = await startEndpoint(({ texts }) => texts.map(() => 'sad'));
  const { connection, uri, results } = await openCases('a.behave.yml');
  const text = `model: ${url}\ntests:\n  - { template: Oh., expect: sad }\n  - { capability: Joy, template: Hi., expect: happy }`;
  const [, second] = await connection.sendRequest('flipword/listCases', { uri, text });
  expect(second).toMatchObject({ label: 'Hi.', group: 'Joy', range: { start: { line: 3, character: 4 } } });
  const textDocument = { uri, languageId: 'yaml', version: 1, text };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  expect(await connection.sendRequest('textDocument/codeLens', { textDocument })).toBeNull();

  connection.onRequest('flipword/approval', vi.fn().mockReturnValueOnce(null).mockReturnValue('onRequest'));
  const run = (...token) =>
    connection.sendRequest('flipword/runCases', { uri, text, ids: [second.id], runId: 'a' }, ...token);
  await expect(run()).rejects.toThrow('The model was not approved.');
  expect(requests).toEqual([]);
  expect(await run()).toContainEqual(expect.stringMatching(/^Joy +100% ✗/));
  expect(results).toMatchObject([
    { outcome: 'failed', lines: [expect.stringContaining('Expected happy'), '- "Hi." → sad'] },
  ]);

  const cancellation = new CancellationTokenSource();
  cancellation.cancel();
  await expect(run(cancellation.token)).rejects.toThrow();
  expect(results).toHaveLength(1);
});

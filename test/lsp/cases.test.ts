import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver-protocol/node';
import { startLanguageServer } from '../../bench/lspClient';
import { startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';

async function openCases() {
  const uri = pathToFileURL(path.join(folderWith(), 'flipword.cases.json')).href;
  const { connection, stop } = await startLanguageServer();
  onTestFinished(stop);
  connection.onRequest('flipword/key', () => null);
  const results = [];
  connection.onNotification('flipword/caseResult', ({ result }) => results.push(result));
  return {
    connection,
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

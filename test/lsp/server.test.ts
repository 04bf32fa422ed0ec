import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pidtree } from 'pidtree';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver-protocol/node';
import { DEMONSTRATION_MODEL } from '../../server';
import { cli } from '../support/cli';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { copyOfTinyModel, folderWith, INTENTS, REVIEWS } from '../support/files';
import { HUB_MODEL, hubVariables, startHub } from '../support/hub';
import { boundTo, cursorOn, eventually, openEditor } from './editor';

test('a bound file gets lenses, and the diagnostics that `check` lists', async () => {
  const editor = await openEditor(boundTo(DEMONSTRATION_MODEL));
  await editor.settled();
  expect(editor.underlined()).toEqual(['typo-flip charming', 'wrong-prediction lovely']);
  expect(await editor.lenses()).toEqual([
    '0 2 rows: 1 wrong, 1 fragile to typos',
    `0 Model: ${DEMONSTRATION_MODEL}`,
    '1 Attack',
    expect.stringMatching(/^1 POSITIVE \(>99%\) · about \d+% of slips flip it$/),
    '2 Attack',
    '2 ⚠ POSITIVE (>99%), but labelled 0',
  ]);
  const { lines } = await cli(['check', 'a.csv', '--json'], { cwd: editor.folder });
  expect(editor.diagnostics).toMatchObject(
    lines.flatMap(({ findings }) => findings).map(({ range, message }) => ({ range, message })),
  );
});

test('diagnostics follow an edit, and a broken row leaves the others theirs', async () => {
  const editor = await openEditor(boundTo(DEMONSTRATION_MODEL));
  const start = { line: 1, character: 0 };
  await editor.connection.sendNotification('textDocument/didChange', {
    textDocument: { uri: editor.uri, version: 2 },
    contentChanges: [{ range: { start, end: start }, text: '"half a row\n' }],
  });
  await eventually(() =>
    expect(editor.codes()).toEqual(['broken-row 1', 'typo-flip 2', 'wrong-prediction 3']),
  );
  await expect(editor.attack(1)).rejects.toThrow('quote that is not closed');
});

test('rows far down a file are checked once they are scrolled to', async () => {
  const editor = await openEditor(boundTo(DEMONSTRATION_MODEL), {
    text: `text,label\n${'ok,1\n'.repeat(5000)}A lovely film.,0\n`,
  });
  expect((await editor.lenses()).length).toBeLessThan(500);
  await editor.connection.sendNotification('flipword/viewport', {
    uri: editor.uri,
    firstLine: 4980,
    lastLine: 5001,
  });
  await eventually(() => expect(editor.codes()).toEqual(['wrong-prediction 5001']));
  expect(await editor.lenses()).toContain('5001 Attack');
});

test('an attack streams its variants ahead of the heat map, and survives a killed process', async () => {
  const editor = await openEditor(boundTo(DEMONSTRATION_MODEL));
  await editor.attack(2);
  expect(editor.panel.at(-1)).toMatchObject({ place: 'a.csv:3', result: { outcome: 'wrong' } });
  for (const pid of await pidtree(editor.pid)) process.kill(pid, 'SIGKILL');

  expect(await editor.attack(1)).toBe('ended');
  expect(editor.panel.find(({ variants }) => variants.length > 0).sensitivity).toBeUndefined();
  const last = editor.panel.at(-1);
  expect(last).toMatchObject({
    status: 'done',
    model: DEMONSTRATION_MODEL,
    flags: { flags: expect.arrayContaining([expect.objectContaining({ name: 'ood', score: null })]) },
  });
  expect(new Set(last.variants.map(({ prediction }) => prediction))).toEqual(new Set(['NEGATIVE']));
  expect(last.sensitivity.flipRate).toBeGreaterThan(0);
});

test('an unbound file loads nothing until a model is chosen, which is then recorded', async () => {
  const editor = await openEditor({}, { text: 'text\nA warm and lovely film.\n' });
  const config = path.join(editor.folder, 'flipword.json');
  expect(await editor.lenses()).toEqual(['0 Flipword: choose a model']);
  expect(await editor.attack(1)).toBe('needsModel');
  expect(await pidtree(editor.pid)).toEqual([]);

  await expect(editor.bind(editor.folder)).rejects.toThrow('has no config.json');
  expect(existsSync(config)).toBe(false);
  expect(await editor.bind(copyOfTinyModel('bert', path.join(editor.folder, 'out', 'best')))).toBe(true);
  expect(JSON.parse(readFileSync(config, 'utf8'))).toEqual({
    version: 1,
    bindings: [{ files: 'a.csv', model: './out/best' }],
  });
  expect(await editor.lenses()).toContain('1 Attack');
});

test.each([{}, boundTo(DEMONSTRATION_MODEL)])(
  'a file of numbers gets no lens and no complaint, with %j',
  async (files) => {
    const editor = await openEditor(files, { text: 'x,y\n1,2\n' });
    expect(await editor.lenses()).toEqual([]);
    await eventually(() => expect(editor.diagnostics).toEqual([]));
  },
);

test('a missing model is one message, in the diagnostics and on attack', async () => {
  const editor = await openEditor(boundTo('./gone'));
  await eventually(() =>
    expect(editor.diagnostics).toMatchObject([{ message: expect.stringContaining('no model folder') }]),
  );
  await expect(editor.attack(1)).rejects.toThrow('no model folder');
});

test('a download waits for consent, shows progress and can be cancelled', async () => {
  const hub = await startHub();
  const home = folderWith();
  const editor = await openEditor(boundTo(HUB_MODEL), { env: hubVariables(hub, home) });
  expect(await editor.lenses()).toEqual([
    '0 Download the model',
    `0 Model: ${HUB_MODEL}`,
    '1 Attack',
    '2 Attack',
  ]);
  await eventually(() => expect(editor.diagnostics).toEqual([]));
  expect(hub.requests).toEqual([]);

  const { connection } = editor;
  const answerOffers = (answer) => connection.onRequest('flipword/offerDownload', answer);
  answerOffers(() => null);
  await editor.attack(1);
  expect(editor.panel.at(-1).status).toBe('stopped');
  expect(hub.requests.filter((request) => request.startsWith('GET'))).toEqual([]);

  const working = hub.sendWeights;
  const cancellation = new CancellationTokenSource();
  hub.sendWeights = (response, bytes) => response.write(bytes.subarray(0, 9000), () => cancellation.cancel());
  answerOffers(({ id }) => connection.sendRequest('flipword/runDownload', { id }, cancellation.token));
  expect(await editor.bind(HUB_MODEL)).toBe(false);
  expect(
    readdirSync(home, { recursive: true }).filter((name) => /incomplete|safetensors/.test(name)),
  ).toEqual([]);

  hub.sendWeights = working;
  const progress = [];
  connection.onNotification('flipword/downloadProgress', ({ bytesDone }) => progress.push(bytesDone));
  answerOffers(({ id }) => connection.sendRequest('flipword/runDownload', { id }));
  await editor.attack(1);
  expect(editor.panel.at(-1).status).toBe('done');
  expect(progress.at(-1)).toBe(hub.files.get('model.safetensors').length);
});

test('an endpoint is not contacted unasked, gets its stored key, and joins the background only if allowed', async () => {
  const { url, requests } = await startEndpoint(({ texts }) => texts.map(scoredMoods));
  const editor = await openEditor(boundTo(url), { text: 'text,label\nA wonderful day.,happy\n' });
  const answers = [null, 'onRequest', 'background'];
  editor.connection.onRequest('flipword/approval', ({ action }) =>
    action.includes(url) ? answers.shift() : null,
  );
  editor.connection.onRequest('flipword/key', ({ origin }) => (origin === url ? 's3cret' : null));
  const isLeftAlone = async () => {
    const [before, lenses] = [requests.length, await editor.lenses()];
    await editor.scrollTo(0, 9);
    await editor.attack(1, { isFollowing: true });
    await editor.settled();
    expect([requests.length, ...lenses]).toEqual(
      expect.arrayContaining([before, '0 Check in the background…']),
    );
  };

  await editor.attack(1);
  await isLeftAlone();
  expect([requests, editor.panel.at(-1).status]).toEqual([[], 'stopped']);

  await editor.attack(1);
  expect(editor.panel.at(-1).variants[0].prediction).toBe('sad');
  expect(requests[0].headers.authorization).toBe('Bearer s3cret');
  await isLeftAlone();

  await editor.connection.sendRequest('flipword/reapprove', { uri: editor.uri });
  await editor.settled();
  await eventually(() => expect(editor.codes()).toContain('typo-flip 1'));
  await editor.notify('flipword/forgetApprovals');
  await editor.settled();
  await isLeftAlone();
});

test('a fit follows the unsaved text, and the reference file is compared with', async () => {
  const text = readFileSync(INTENTS, 'utf8');
  const bindings = [{ files: 'a.csv', model: 'fit:a.csv', reference: REVIEWS }];
  const editor = await openEditor(
    { 'flipword.json': JSON.stringify({ bindings, falseAlarmRate: 0.05 }) },
    { text },
  );
  await editor.connection.sendNotification('textDocument/didChange', {
    textDocument: { uri: editor.uri, version: 2 },
    contentChanges: [{ text: text.replaceAll(',track', ',delivery') }],
  });
  await editor.attack(2);
  expect(editor.panel.at(-1)).toMatchObject({
    verdict: { prediction: 'delivery', correct: true },
    flags: {
      reference: 'reviews.csv',
      flags: expect.arrayContaining([expect.objectContaining({ name: 'ood', flagged: true })]),
    },
  });
});

test('labels of another task give one diagnostic with a quick fix, and no finding', async () => {
  const editor = await openEditor(boundTo(DEMONSTRATION_MODEL), {
    text: 'text,label\nSo very charming.,spam\n',
  });
  await eventually(() => expect(editor.codes()).toEqual(['unknown-labels 0']));
  const { uri } = editor;
  const actions = await editor.actions(cursorOn(0));
  expect(actions.map(({ command }) => command.command)).toEqual(['flipword.mapLabels']);
  await editor.connection.sendRequest('flipword/bind', { uri, changes: { labels: { spam: 'POSITIVE' } } });
  await eventually(() => expect(editor.codes()).toEqual(['typo-flip 1']));
});

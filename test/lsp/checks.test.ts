import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { pidtree } from 'pidtree';
import { expect, test } from 'vitest';
import { FLAGS } from '../../server/analyses/flags/flags';
import { DEMONSTRATION_MODEL } from '../../server';
import { settingsSchema } from '../../server/lsp/settings';
import { DEFAULT_SEVERITIES } from '../../server/workspace/codes';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { INTENTS, ROOT, tinyModel } from '../support/files';
import { boundTo, cursorOn, eventually, openEditor, openWithMoods, switchedOff } from './editor';

const PADDING = 'although everybody complained throughout yesterday evening about terrible weather '.repeat(
  2,
);
const MOODS = `text,label\nA wonderful day.,happy\n${PADDING}it was wonderful,happy\nNot so wonderful at all.,sad\n`;
const manyRows = (count, text) =>
  `text,label\n${Array.from({ length: count }, (_, row) => `${text} ${row},sad\n`).join('')}`;

test('only common slips are underlined, and rare ones stay in the lens and the hover', async () => {
  const { editor } = await openWithMoods(MOODS);
  expect(editor.codes()).toEqual(['typo-flip 1', 'wrong-prediction 3']);
  expect(editor.underlined()).toEqual(['typo-flip wonderful', 'wrong-prediction wonderful']);
  expect(await editor.lenses()).toContainEqual(expect.stringMatching(/^2 happy \(90%\) · \d rare flips?$/));
  const hover = await editor.hover(2, PADDING.length + 9);
  expect(hover).toMatch(/~~wonderful~~ +\*\*\w+\*\*/);
  expect(hover.replace(/&emsp;|\\/g, '')).toContain(
    '| As written | **90%** | 10% |\n| Variant | 20% | **80%** |',
  );
  expect(await editor.hover(1, 20)).toBeUndefined();

  await editor.configure({
    diagnostics: {
      typoRate: 0.02,
      severity: { 'typo-flip': 'error', 'wording-flip': 'off', 'wrong-prediction': 'off' },
    },
  });
  await editor.settled();
  expect(editor.codes()).toEqual(['typo-flip 1', 'typo-flip 2']);
  expect(editor.diagnostics[0].severity).toBe(1);
});

test('a valid rewording is a warning', async () => {
  const editor = await openEditor(boundTo(DEMONSTRATION_MODEL), {
    text: 'text,label\n"Sad, strange and unforgettable.",1\n',
  });
  await editor.settled();
  expect(editor.diagnostics).toContainEqual(expect.objectContaining({ code: 'wording-flip', severity: 2 }));
});

test("a hover keeps the row's text as text", async () => {
  const { editor } = await openWithMoods(
    'text,label\n![x](http://a.b/c) <b>so</b> $(zap) | wonderful,happy\n',
  );
  expect(await editor.hover(1, 42)).toContain(
    String.raw`\!\[x\]\(http\:\/\/a\.b\/c\) \<b\>so\<\/b\> \$\(zap\) \|`,
  );
});

test('findings are capped, those in view first, and the whole file is checked only on request', async () => {
  const { editor, asked } = await openWithMoods(manyRows(300, 'So wonderful'), {
    settings: { maxPerFile: 5 },
  });
  expect(editor.status).toMatchObject({ rows: 300, complete: 50 });
  expect(asked()).not.toContain('So wonderful 200');
  await editor.connection.sendRequest('flipword/scan', { uri: editor.uri, isOn: true });
  await eventually(() => expect(editor.status).toMatchObject({ complete: 300, isScanning: false }));

  await editor.scrollTo(200, 202);
  await editor.settled();
  expect(editor.codes()).toEqual([
    ...[200, 201, 202, 1, 2].map((line) => `wrong-prediction ${line}`),
    'too-many-findings 0',
  ]);
  expect(editor.diagnostics.at(-1).message).toContain('5 of 300 findings');
  expect((await editor.lenses())[0]).toBe('0 300 rows: 300 wrong');
});

test('an edited row goes first, and no other is asked about again, even after a restart', async () => {
  const { editor, restart, asked } = await openWithMoods(manyRows(12, 'Some dull days'));
  asked();
  await editor.edit(cursorOn(9, 0), 'Wonderful: ');
  await editor.settled();
  const sent = asked();
  expect(sent[0]).toBe('Wonderful: Some dull days 8');
  expect(sent.filter((text) => !/8|eight/i.test(text) && /\d/.test(text))).toEqual([]);

  const lenses = (await editor.lenses()).slice(0, 10);
  editor.stop();
  expect((await (await restart()).lenses()).slice(0, 10)).toEqual(lenses);
  // These show what kind of answers the endpoint gives.
  expect(asked()).toEqual([0, 1, 2, 3].map((row) => `Some dull days ${row}`));
});

test('a large file gives the same findings as it is edited', async () => {
  const { editor } = await openWithMoods(manyRows(20_000, 'An ordinary afternoon'));
  await editor.scrollTo(15_000, 15_003);
  await editor.edit(cursorOn(15_001, 0), 'wonderful ');
  await editor.edit(cursorOn(3, 0), '"two\nlines",sad\n');
  await editor.settled();
  expect(editor.codes()).toEqual(['wrong-prediction 15003']);
  expect(editor.underlined()).toEqual(['wrong-prediction wonderful']);
});

test('nothing loads until the user asks, a pause keeps what is known, and idle models are unloaded', async () => {
  const options = {
    activity: 'unasked',
    settings: { idleMinutes: 0.05, diagnostics: { severity: switchedOff('wording-flip', ...FLAGS) } },
  };
  const editor = await openEditor(boundTo(tinyModel()), { text: 'text\nA film.\n', options });
  await editor.settled();
  await editor.attack(1, { isFollowing: true });
  expect((await editor.lenses())[0]).toBe('0 Start checking');
  expect([await pidtree(editor.pid), editor.panel]).toEqual([[], []]);

  await editor.notify('flipword/activity', { activity: 'on' });
  await editor.settled();
  expect(await pidtree(editor.pid)).toHaveLength(1);
  await editor.notify('flipword/activity', { activity: 'paused' });
  await editor.settled();
  await editor.edit(cursorOn(2, 0), 'Another film.\n');
  await editor.settled();
  expect(editor.status).toMatchObject({ obstacle: 'paused', rows: 2, answered: 1 });
  await eventually(async () => expect(await pidtree(editor.pid)).toEqual([]));

  await editor.notify('flipword/activity', { activity: 'on' });
  await eventually(() => expect(editor.status?.complete).toBe(2));
});

test('an endpoint that is down is not tried again at each edit', async () => {
  const { url, requests } = await startEndpoint(({ texts }, response) =>
    requests.length > 1 ? texts.map(scoredMoods) : void response.writeHead(503).end(),
  );
  const editor = await openEditor(boundTo({ source: url, retries: 0 }), { text: 'text\nOK\n' });
  editor.connection.onRequest('flipword/approval', () => 'background');
  await editor.connection.sendRequest('flipword/reapprove', { uri: editor.uri });
  await eventually(() => expect(editor.codes()).toEqual(['cannot-check 0']));
  await editor.edit(cursorOn(1), 'h O');
  await editor.settled();
  expect([requests.length, editor.codes()]).toEqual([1, ['cannot-check 0']]);
  await editor.connection.sendRequest('flipword/scan', { uri: editor.uri, isOn: true });
  await eventually(() => expect(editor.status).toMatchObject({ complete: 1 }));
  expect(editor.codes()).toEqual([]);
});

test('each code links to its heading in the manual', async () => {
  const { editor } = await openWithMoods(MOODS);
  const link = new URL(editor.diagnostics[0].codeDescription.href);
  const manual = readFileSync(fileURLToPath(link), 'utf8').split('\n');
  expect(manual[Number(link.hash.slice(2)) - 1]).toBe('## typo-flip');
  expect(manual).toEqual(expect.arrayContaining(Object.keys(DEFAULT_SEVERITIES).map((code) => `## ${code}`)));
});

test("the settings' defaults are those that package.json shows, and stand in for bad values", () => {
  const { properties } = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8')).contributes
    .configuration;
  const flipword = settingsSchema.parse({ diagnostics: { typoRate: 7, severity: 'loud' }, idleMinutes: '1' });
  for (const [name, setting] of Object.entries(properties))
    expect({ flipword }).toHaveProperty(name, setting.default);
});

const scanned = async (editor) => {
  await editor.connection.sendRequest('flipword/scan', { uri: editor.uri, isOn: true });
  await eventually(() => expect(editor.status).toMatchObject({ isScanning: true }));
  await eventually(() => expect(editor.status).toMatchObject({ isScanning: false }));
};

test('a file on one line is not all in view, and a half-typed edit loses no result', async () => {
  const rows = Array.from({ length: 130 }, (_, row) => ({ text: `So wonderful ${row}`, label: 'sad' }));
  const { editor } = await openWithMoods(JSON.stringify(rows), { name: 'a.json' });
  expect([editor.status.complete, (await editor.lenses()).length]).toEqual([100, 3]);
  await scanned(editor);
  await editor.edit(cursorOn(0, 1), '"');
  await editor.settled();
  expect(editor.codes()).toEqual(['cannot-check 0']);
  await editor.edit({ ...cursorOn(0, 1), end: { line: 0, character: 2 } }, '');
  await editor.settled();
  expect(editor.status.complete).toBe(130);
});

test('a scan that was asked for needs no leave to work unasked, and goes past a row that the model refuses', async () => {
  const { url } = await startEndpoint(({ texts }, response) =>
    texts.includes('So wonderful 70') ? void response.writeHead(422).end() : texts.map(scoredMoods),
  );
  const options = { settings: { diagnostics: { severity: switchedOff('wording-flip', ...FLAGS) } } };
  const editor = await openEditor(boundTo(url), { text: manyRows(90, 'So wonderful'), options });
  editor.connection.onRequest('flipword/approval', () => 'onRequest');
  await scanned(editor);
  await editor.scrollTo(0, 5);
  await editor.settled();
  expect(editor.status).toMatchObject({ complete: 89, obstacle: 'approval' });
  expect(editor.codes().filter((code) => !code.startsWith('wrong'))).toEqual(['cannot-check 71']);
});

test('a broken flipword.json is reported on data files alone', async () => {
  const codesIn = async (name, text) => {
    const editor = await openEditor({ 'flipword.json': '{ "bindings": ' }, { name, text });
    await editor.settled();
    return editor.codes();
  };
  expect([await codesIn('a.csv', MOODS), await codesIn('package.json', '{"name": "a b c"}')]).toEqual([
    ['cannot-check 0'],
    [],
  ]);
});

test('a fit to another open file follows edits there', async () => {
  const training = readFileSync(INTENTS, 'utf8');
  const options = { settings: { diagnostics: { severity: switchedOff('wording-flip', ...FLAGS) } } };
  const editor = await openEditor(
    {
      'flipword.json': JSON.stringify({ bindings: [{ files: 'a.csv', model: 'fit:train.csv' }] }),
      'train.csv': training,
    },
    { text: 'text\nWhere is my parcel now\n', options },
  );
  const verdict = async () => (await editor.lenses()).at(-1);
  await eventually(async () => expect(await verdict()).toMatch(/^1 track/));
  const textDocument = { uri: editor.uri.replace('a.csv', 'train.csv'), languageId: 'csv', version: 1 };
  await editor.notify('textDocument/didOpen', {
    textDocument: { ...textDocument, text: training.replaceAll(',track', ',delivery') },
  });
  await eventually(async () => expect(await verdict()).toMatch(/^1 delivery/));
});

import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { asCsv, requests, STRANGER } from '../support/requests';
import { cursorOn, eventually, openEditor, switchedOff } from './editor';

const OFF = ['wrong-prediction', 'wording-flip', 'typo-flip', 'unnatural'];

/** With only the first rows in view, since each is attacked too. */
async function openFlagged(rows, { reference, files, off = OFF } = {}) {
  const bindings = [{ files: 'a.csv', model: 'fit:a.csv', reference }];
  const settings = { diagnostics: { severity: switchedOff(...off) } };
  const text = asCsv([...rows, ...requests()]);
  const editor = await openEditor(
    { 'flipword.json': JSON.stringify({ bindings }), ...files },
    { text, options: { settings } },
  );
  await editor.scrollTo(0, rows.length);
  await editor.settled();
  const choose = async (range, title) => {
    const { command } = (await editor.actions(range)).find((action) => action.title === title);
    await editor.connection.sendRequest('flipword/fix', command.arguments[0]);
    await editor.settled();
  };
  return { editor, choose };
}

test('flags are underlined, and their quick fixes mend the row', async () => {
  const { editor, choose } = await openFlagged([
    { text: 'is it raining in paris today', label: 'balance' },
    { text: 'what is the weahter in the mountains today', label: 'weather' },
    { text: STRANGER, label: 'weather' },
  ]);
  expect(editor.underlined()).toEqual(
    expect.arrayContaining([
      'mislabelled is it raining in paris today',
      'malformed weahter',
      'ood giraffe and the zebra graze on the savanna',
    ]),
  );
  expect((await editor.lenses())[0]).toMatch(/\d flags$/);

  await choose(cursorOn(1), 'Change the label to weather');
  await choose(cursorOn(2, 14), 'Change to "weather"');
  expect(editor.document.getText()).toContain(
    'is it raining in paris today,weather\nwhat is the weather in the mountains today,weather\n',
  );
  await choose(cursorOn(3, 6), 'Ignore this finding (ood)');
  await eventually(() => expect(editor.codes().filter((code) => code !== 'mislabelled 3')).toEqual([]));

  await editor.attack(3);
  const { flags, negatives } = editor.panel.at(-1).flags;
  expect(flags[0]).toMatchObject({ name: 'ood', flagged: true, nearest: [{}, {}, {}] });
  expect(negatives.map(({ label }) => label)).not.toContain('weather');
});

test('a flag goes when an edit elsewhere makes it untrue', async () => {
  const { editor } = await openFlagged([requests()[74], { ...requests()[73], label: 'alarm' }], {
    off: [...OFF, 'mislabelled', 'ood'],
  });
  expect(editor.codes().sort()).toEqual(['conflict 2', 'conflict 76', 'duplicate 1', 'duplicate 77']);
  await editor.edit({ start: { line: 76, character: 0 }, end: { line: 78, character: 0 } }, '');
  await editor.settled();
  expect(editor.codes()).toEqual([]);
});

test('a missing reference is named, and leaks show once it is there', async () => {
  const row = { text: 'is it warm in madrid', label: 'weather' };
  const { editor } = await openFlagged([row], { reference: 'train.csv' });
  expect(editor.diagnostics).toMatchObject([
    { code: 'cannot-check', message: expect.stringMatching(/not flagged.*no file .*train\.csv/) },
  ]);
  writeFileSync(path.join(editor.folder, 'train.csv'), asCsv([row]));
  const changes = [{ uri: pathToFileURL(path.join(editor.folder, 'train.csv')).href, type: 1 }];
  await editor.notify('workspace/didChangeWatchedFiles', { changes });
  await editor.settled();
  expect(editor.codes()).toEqual(['leak 1']);

  writeFileSync(path.join(editor.folder, 'train.csv'), asCsv(Array(80_000).fill(requests()[0])));
  await editor.notify('workspace/didChangeWatchedFiles', { changes });
  await editor.settled();
  expect(editor.codes()).toEqual([]);
  expect((await editor.lenses())[0]).toContain('flags wait for Check all');
});

test('a fix refits the model, and the flags out of view stay', async () => {
  const { editor, choose } = await openFlagged(
    [
      { text: 'is it raining in paris today', label: 'balance' },
      { text: 'set an al\u200barm f\u043er noon', label: 'alarm' },
    ],
    { off: [...OFF, 'ood'] },
  );
  await editor.scrollTo(0, 1);
  await choose(cursorOn(1), 'Change the label to weather');
  expect(editor.codes()).toEqual(['malformed 2']);
  await choose(editor.diagnostics[0].range, 'Mend all 2 places');
  expect(editor.document.getText()).toContain('\nset an alarm for noon,alarm\n');
});

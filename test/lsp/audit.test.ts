import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files';
import { asCsv, requests, STRANGER } from '../support/requests';
import { boundTo, eventually, openEditor } from './editor';

const ROWS = requests();
const QUICK = { settings: { diagnostics: { severity: { 'wording-flip': 'off', unnatural: 'off' } } } };
const asking =
  ({ connection, uri }) =>
  (part, more) =>
    connection.sendRequest('flipword/audit', { uri, part, ...more });

test('each part of the audit names rows of the file, and is sent again only after a change', async () => {
  const mislabelled = { text: 'is it raining in paris today', label: 'balance' };
  const files = {
    'flipword.json': JSON.stringify({ bindings: [{ files: 'a.csv', model: 'fit:train.csv' }] }),
    'train.csv': asCsv(ROWS),
    'alarms.csv': asCsv(ROWS.slice(0, 25)),
    'short.csv': asCsv(ROWS.slice(0, 3)),
  };
  const editor = await openEditor(files, { text: asCsv([mislabelled, ...ROWS]), options: QUICK });
  const { connection, uri, folder } = editor;
  const ask = asking(editor);
  // Rows in view are attacked before a scan starts.
  await editor.scrollTo(0, 1);
  await connection.sendRequest('flipword/scan', { uri, isOn: true });
  const { flagging } = await eventually(async () => {
    const state = await connection.sendRequest('flipword/report', { uri });
    expect(state.report.flags.byFlag.find(({ name }) => name === 'mislabelled')).toMatchObject({
      checked: 76,
      flagged: 1,
    });
    return state;
  });
  await connection.sendRequest('flipword/scan', { uri, isOn: false });
  expect(flagging.skipped).toEqual({
    unnatural: 'Switched off in the settings.',
  });

  const map = await ask('map');
  const link = { row: 0, line: 2, opening: mislabelled.text };
  expect(map.content).toMatchObject({ labels: ['alarm', 'balance', 'weather'], texts: 76 });
  expect(map.content.points[0]).toMatchObject({
    ...link,
    label: 1,
    flags: expect.arrayContaining(['mislabelled']),
  });
  expect(await ask('map', { stamp: map.stamp })).toBeNull();
  expect((await ask('negatives', { label: 'weather' })).content[0]).toMatchObject({
    ...link,
    label: 'balance',
  });
  const [slice] = (await ask('slices')).content;
  expect([slice.wrong, slice.examples[0]]).toEqual([1, { ...link, isWrong: true }]);
  expect((await ask('giveaways')).content).toContainEqual(
    expect.objectContaining({ word: 'account', label: 'balance' }),
  );

  // A fit's own file is the reference.
  expect((await ask('drift')).content).toMatchObject({ differs: false, names: ['train.csv', 'a.csv'] });
  const drift = await ask('drift', { comparedWith: path.join(folder, 'alarms.csv') });
  expect(drift.content).toMatchObject({ differs: true, names: ['alarms.csv', 'a.csv'], rows: [25, 76] });
  for (const [name, message] of [
    ['short.csv', /Drift needs 20/],
    ['gone.csv', /gone\.csv/],
  ]) {
    const comparedWith = path.join(folder, name);
    const { error, stamp } = await ask('drift', { comparedWith, stamp: drift.stamp });
    expect(error).toMatch(message);
    expect(await ask('drift', { comparedWith, stamp })).toBeNull();
  }

  const start = { line: 1, character: 0 };
  await editor.edit({ start, end: start }, `${STRANGER},alarm\n`);
  const [added, ...others] = (await ask('map', { stamp: map.stamp })).content.points;
  expect(added).toMatchObject({ line: 2, opening: STRANGER });
  expect(others.map(({ x, y, line }) => [x, y, line - 1])).toEqual(
    map.content.points.map(({ x, y, line }) => [x, y, line]),
  );
});

test('without the sentence model nothing is downloaded, and giveaway words still come', async () => {
  const env = { HF_HUB_CACHE: folderWith(), HF_HUB_OFFLINE: '1', FLIPWORD_CACHE: folderWith() };
  const editor = await openEditor(boundTo('fit:a.csv'), { text: asCsv(ROWS), env });
  const ask = asking(editor);
  for (const part of ['map', 'slices']) expect(await ask(part)).toMatchObject({ remedy: 'download' });
  expect(await ask('drift', { comparedWith: path.join(editor.folder, 'a.csv') })).toMatchObject({
    remedy: 'download',
  });
  expect((await ask('drift')).note).toMatch(/no reference/);
  expect((await ask('giveaways')).content.length).toBeGreaterThan(0);
  const { flagging } = await editor.connection.sendRequest('flipword/report', { uri: editor.uri });
  expect(flagging).toMatchObject({
    needsDownload: true,
    skipped: { leak: 'Needs a reference file.', ood: expect.stringMatching(/not downloaded/) },
  });
});

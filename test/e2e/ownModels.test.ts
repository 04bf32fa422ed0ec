import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { DEMONSTRATION_MODEL, parseDataSet } from '../../server';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith, INTENTS, REVIEWS, ROOT } from '../support/files';
import { openVsCode } from './vscode';

const bindingsIn = (folder) => JSON.parse(readFileSync(path.join(folder, 'flipword.json'), 'utf8')).bindings;
const rowsOf = (file) => parseDataSet(readFileSync(file, 'utf8'), file).examples;

test('configuring a file with reversed labels offers the map, and records it', async () => {
  const rows = rowsOf(REVIEWS).map(({ text, label }, id) => ({
    id,
    data: { body: text },
    bad: Number(label !== 'positive'),
  }));
  const folder = folderWith({ 'rows.json': `[\n${rows.map((row) => JSON.stringify(row)).join(',\n')}\n]` });
  const { page, lenses, line, openFile, option, runCommand, shot } = await openVsCode(folder);
  await openFile('rows.json');
  await line('A slow start').click();
  await runCommand('Flipword: Configure This File');
  for (const choice of [/^data.body/, /^bad/, /^No, one text/, DEMONSTRATION_MODEL, /^Leave it/])
    await option(choice);
  await page.getByText("The file's labels do not match the model's").waitFor();
  await shot('label-choices');
  await option(/^0 → POSITIVE, 1 → NEGATIVE/);
  await page.locator('.squiggly-info').first().waitFor();
  await lenses
    .getByText(/^POSITIVE \(/)
    .first()
    .waitFor();
  expect(bindingsIn(folder)).toEqual([
    {
      files: 'rows.json',
      model: DEMONSTRATION_MODEL,
      textColumn: 'data.body',
      labelColumn: 'bad',
      labels: { 0: 'POSITIVE', 1: 'NEGATIVE' },
    },
  ]);

  await openFile('flipword.json');
  await line('"textColumn"').click();
  for (const key of ['End', 'Enter', 'Control+Space']) await page.keyboard.press(key);
  await page.locator('.suggest-widget').getByText('reference').first().waitFor();
});

test('an endpoint is used only once it is approved, with the key that was stored', async () => {
  const { url, requests } = await startEndpoint(({ texts }) => texts.map(scoredMoods));
  const folder = folderWith({
    'rows.csv': 'text,label\nWhat a wonderful morning.,happy\n',
    'flipword.json': JSON.stringify({
      models: { moods: url },
      bindings: [{ files: '*.csv', model: 'moods' }],
    }),
  });
  const { page, panel, lenses, openFile, attackFromMenu, runCommand, shot } = await openVsCode(folder);
  const dialog = page.getByRole('dialog').filter({ hasText: `send your text to ${url}` });
  await openFile('rows.csv');
  await lenses.getByText('Check in the background…').waitFor();

  await runCommand('Flipword: Set Key for Endpoint');
  await page.getByText('Which endpoint is the key for?').waitFor();
  await page.keyboard.press('Enter');
  await page.getByText(`The key for ${url}`).waitFor();
  await page.keyboard.type('s3cret\n');

  await attackFromMenu('wonderful morning');
  await dialog.waitFor();
  await shot('approval');
  expect(requests).toEqual([]);
  await dialog.getByRole('button', { name: 'Only When I Ask' }).click();
  await panel
    .getByText(/flips to sad/)
    .first()
    .waitFor();
  expect(requests[0].headers.authorization).toBe('Bearer s3cret');
  expect(await page.locator('.squiggly-info').count()).toBe(0);

  await lenses.getByText('Check in the background…').click();
  await dialog.getByRole('button', { name: 'In the Background Too' }).click();
  await page.locator('.squiggly-info').first().waitFor();
});

test('Rasa data is probed with a fit, and Parquet through its text view', async () => {
  const rows = rowsOf(INTENTS);
  const blockOf = (intent) =>
    `- intent: ${intent}\n  examples: |\n${rows
      .filter(({ label }) => label === intent)
      .map(({ text }) => `    - ${text.replace('parcel', '[parcel](item)')}\n`)
      .join('')}`;
  const folder = folderWith({
    'nlu.yml': `version: "3.1"\nnlu:\n${[...new Set(rows.map(({ label }) => label))].map(blockOf).join('')}`,
    'reviews.parquet': readFileSync(path.join(ROOT, 'test/fixtures/formats/snappy.parquet')),
  });
  const { page, panel, lenses, openFile, option, attackFromMenu, shot } = await openVsCode(folder);
  await openFile('nlu.yml');
  await attackFromMenu('Has my order shipped');
  await option(/^Fit to this file/);
  await panel
    .getByText(/flips to/)
    .first()
    .waitFor();
  await lenses
    .getByText(/^track \(/)
    .first()
    .waitFor();
  await panel.getByRole('list', { name: 'Flags not raised' }).waitFor();
  await shot('rasa');

  await page.getByRole('tab', { name: /^Explorer/ }).click();
  await page.getByRole('treeitem', { name: 'reviews.parquet' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Open Parquet or xlsx as Text' }).click({ delay: 200 });
  await lenses.getByText('Flipword: choose a model').click();
  await option(/^Zero-shot/);
  await lenses.getByText('Model: zero-shot').waitFor();
  await lenses.getByText(/%\)/).first().waitFor();
  await vi.waitFor(() =>
    expect(bindingsIn(folder)).toEqual([
      { files: 'reviews.parquet', model: 'zero-shot' },
      { files: 'nlu.yml', model: 'fit:./nlu.yml' },
    ]),
  );
});

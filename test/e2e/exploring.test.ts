import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { DEMONSTRATION_MODEL } from '../../server';
import { copyOfTinyModel, folderWith, REVIEWS } from '../support/files';
import { openVsCode } from './vscode';

const CONFIG = `{\n  "bindings": [{ "files": "**/*", "model": "${DEMONSTRATION_MODEL}" }]\n}\n`;
const ROWS = 'text,label\n"Sad, strange and unforgettable.",positive\nThe plot falls apart.,negative\n';
const project = (files) => folderWith({ 'flipword.json': CONFIG, ...files });
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });

test('findings follow typing, with a hover, a manual and quick fixes that can be undone', async () => {
  const folder = project({ 'rows.csv': ROWS, '.vscode/settings.json': '{}' });
  const read = (name) => readFileSync(path.join(folder, name), 'utf8');
  const editor = await openVsCode(folder, { settings: { 'files.autoSave': 'off' } });
  const { page, line, lenses, clickOn, hoverOver, runCommand, shot } = editor;
  const quickFix = async (text, word, title) => {
    const item = page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    // The editor drops the request if the diagnostics change meanwhile.
    await eventually(async () => {
      await clickOn(text, word);
      await page.keyboard.press('Control+.');
      await item.waitFor({ timeout: 2000 });
    });
    await shot('quick-fixes');
    // The menu ignores the mouse until it moves.
    await item.hover({ force: true });
    await item.click();
  };
  const typos = page.locator('.squiggly-info');
  await editor.openFile('rows.csv');
  await editor.clickLens('Start checking', lenses.getByText(/^2 rows/));
  await lenses.getByText(/a rewording flips it/).waitFor();
  await lenses.getByText(/^2 rows: .*1 flipped by rewording/).waitFor();
  const before = await typos.count();

  await line('The plot').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type('So very charming.,negative');
  await lenses.getByText(/POSITIVE.*but labelled negative/).waitFor();
  for (let letters = 8; letters > 0; letters--) await page.keyboard.press('Backspace');
  await page.keyboard.type('positive');
  await eventually(async () => expect(await typos.count()).toBe(before + 1));
  await lenses.getByText(/^3 rows: /).waitFor();

  await hoverOver('So very', 'charming');
  const hover = page.locator('.monaco-hover:visible');
  await hover.getByRole('row', { name: /^Variant.*%/ }).waitFor();
  expect(await hover.locator('del').innerText()).toBe('charming');
  await shot('hover');
  await hover.getByText('typo-flip').click();
  await page.locator('.line-numbers.active-line-number').waitFor();
  await line('## typo-flip').waitFor();
  await editor.openFile('rows.csv');

  await quickFix('So very', 'charming', 'Add the variant as a row');
  await eventually(async () => expect(await line('So very').count()).toBe(2));
  await page.keyboard.press('Control+z');
  await eventually(async () => expect(await line('So very').count()).toBe(1));
  await eventually(async () => expect(await typos.count()).toBe(before + 1));

  await quickFix('So very', 'charming', 'Ignore this finding');
  await eventually(async () => expect(await typos.count()).toBe(before));
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await eventually(async () =>
    expect([await typos.count(), read('flipword.json')]).toEqual([before + 1, CONFIG]),
  );

  await quickFix('So very', 'charming', 'This changes the meaning');
  await eventually(() => expect(JSON.parse(read('flipword.json')).notSame[0][0]).toBe('charming'));
  await runCommand('Flipword: Undo Last Fix');
  await eventually(() => expect(read('flipword.json')).toBe(CONFIG));

  await quickFix('So very', 'charming', 'Save as a regression case');
  await page.getByRole('tab', { name: /^Testing/ }).waitFor();
  expect(JSON.parse(read('flipword.cases.json')).cases).toMatchObject([
    { original: 'So very charming.', expected: 'POSITIVE', knownFailure: true },
  ]);

  editor.configure({ 'flipword.diagnostics.severity.typo-flip': 'error' });
  await page.locator('.squiggly-error').first().waitFor();
});

test('the panel follows the cursor, can be pinned, and works by keyboard', async () => {
  const folder = project({ 'reviews.csv': readFileSync(REVIEWS) });
  copyOfTinyModel('bert', path.join(folder, 'other'));
  const editor = await openVsCode(folder, {
    settings: { 'files.autoSave': 'off', 'flipword.diagnostics.severity.wording-flip': 'off' },
  });
  const { page, panel, line, clickOn, shot } = editor;
  const region = (name) => panel.getByRole('region', { name, exact: true });
  const variants = region('Variants').getByRole('listitem');
  const showing = async (place) => {
    await panel.getByRole('heading', { name: place, exact: true }).waitFor();
    await panel.getByRole('list', { name: 'Flags not raised' }).waitFor();
  };
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.openFile('reviews.csv');
  await editor.attackFromMenu('A slow start');
  await showing('reviews.csv:2');
  await clickOn('Sad, strange', 'strange');
  await panel.getByText('Sad, strange and hard to forget.').first().waitFor();
  await panel.getByRole('list', { name: 'Flags not raised' }).waitFor();
  expect(await region('Model').getByRole('listitem').allInnerTexts()).toEqual([
    expect.stringMatching(/^POSITIVE\s+>?\d+%/),
    expect.stringMatching(/^NEGATIVE/),
  ]);
  expect(await panel.getByRole('list', { name: 'Flags not raised' }).innerText()).toMatch(
    /Malformed\s+\d+%\s+Unnatural/,
  );
  await region('Word importance').locator('mark.for', { hasText: 'forget' }).waitFor();
  await region('Word importance').getByText('Each word was left out in turn.').waitFor();

  await page.getByRole('button', { name: 'Pin the Panel' }).click();
  await panel.getByText('Pinned').waitFor();
  await clickOn('The jokes', 'stale');

  await panel.getByRole('button', { name: /^all \d/ }).focus();
  await page.keyboard.press('Tab');
  const kind = (await panel.locator(':focus').innerText()).split(' ')[0];
  await page.keyboard.press('Enter');
  await eventually(async () => expect(await variants.filter({ hasNotText: kind }).count()).toBe(0));
  await variants.getByRole('button', { name: 'Copy' }).first().press('Enter');
  await variants.getByRole('button', { name: 'Save' }).first().press('Enter');
  await eventually(() => expect(existsSync(path.join(folder, 'flipword.cases.json'))).toBe(true));
  const [{ text }] = JSON.parse(readFileSync(path.join(folder, 'flipword.cases.json'), 'utf8')).cases;
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
  await variants.getByRole('button', { name: 'Insert' }).first().press('Enter');
  await line(`"${text}",positive`).waitFor();

  await region('Typo sensitivity')
    .getByRole('button', { name: /^forget/ })
    .press('Enter');
  await panel
    .getByRole('group', { name: 'Slips' })
    .getByText(/flips to NEGATIVE/)
    .first()
    .waitFor();
  await region('Scratch').getByRole('textbox').fill('Dull, strange and forgettable.');
  await region('Scratch').locator('.given', { hasText: 'NEGATIVE' }).waitFor();

  await panel.getByRole('button', { name: 'Compare with…' }).click();
  await editor.option(/^other/);
  await region('Second model').getByRole('listitem').first().waitFor();
  await variants
    .getByText(/^second model/)
    .first()
    .waitFor();
  await panel.getByText(/on the second model/).waitFor();
  await shot('two-models');
  await panel.getByLabel('Flip to').selectOption('POSITIVE');
  await panel.getByText(/no flip from this answer would count/).waitFor();
  await panel.getByLabel('Flip to').selectOption('NEGATIVE');
  await panel.getByLabel('Recipe').selectOption('pruthi');
  await panel.getByRole('button', { name: 'Stop', exact: true }).click();
  await panel.getByText('Stopped.').first().waitFor();

  await clickOn('Sad, strange and hard to forget', 'strange');
  await page.keyboard.type('x');
  await panel.getByRole('button', { name: 'Again' }).click();
  await variants.getByRole('button', { name: 'Insert' }).first().click();
  await page.getByText('That row has changed since').first().waitFor();
});

test('the report charts the whole file, and its table jumps to a row', async () => {
  const rows = readFileSync(REVIEWS, 'utf8').split('\n').slice(0, 13).join('\n');
  const folder = project({
    'rows.csv': `${rows}\nA <img src=x> lovely film.,negative\nA lovely cast.,negative\n`,
  });
  const { page, panel: report, lenses, openFile, runCommand, shot } = await openVsCode(folder);
  await openFile('rows.csv');
  await lenses.getByText('Start checking').waitFor();
  await runCommand('Flipword: Show Report for This File');
  await report.getByText('Checked the whole file: 14 rows.').waitFor();
  for (const name of ['Accuracy by label', 'Accuracy by kind of edit'])
    await report.getByRole('region', { name }).locator('canvas').waitFor();
  await shot('report');

  const table = report.getByRole('region', { name: 'Rows', exact: true });
  const jumps = table.getByRole('button', { name: /^Go to line/ });
  await report
    .getByRole('region', { name: 'Shared causes' })
    .getByRole('button', { name: /lovely/ })
    .click();
  await eventually(async () => expect(await jumps.count()).toBe(2));
  expect(await report.locator('img').count()).toBe(0);
  for (let clicks = 0; clicks < 2; clicks++) await table.getByRole('button', { name: /^Line/ }).click();
  await eventually(async () => expect(await jumps.first().getAttribute('aria-label')).toBe('Go to line 15'));
  await jumps.first().click();
  await page.getByText(/^Ln 15, Col/).waitFor();
});

test('a string in code, Markdown or a notebook can be attacked', async () => {
  const cells = [
    {
      cell_type: 'code',
      source: ['ask("A weary sequel.")'],
      metadata: {},
      outputs: [],
      execution_count: null,
    },
  ];
  const folder = folderWith({
    'flipword.json': JSON.stringify({ bindings: [{ files: '*', model: './model' }] }),
    'app.py': 'x(f"It is \\"so\\" very {adjective}")\n',
    'notes.md': '- The **villain** is a [cartoon](a.md).\n',
    'book.ipynb': JSON.stringify({
      cells,
      metadata: { language_info: { name: 'python' } },
      nbformat: 4,
      nbformat_minor: 4,
    }),
  });
  copyOfTinyModel('bert', path.join(folder, 'model'));
  const { page, panel, openFile, clickOn, runCommand } = await openVsCode(folder);
  for (const [file, word, text] of [
    ['app.py', 'very', 'It is "so" very {adjective}'],
    ['notes.md', 'villain', 'The villain is a cartoon.'],
    ['book.ipynb', 'weary', 'A weary sequel.'],
  ]) {
    await openFile(file);
    await clickOn(word, word);
    await runCommand('Flipword: Attack This Example');
    await panel.locator('header').getByText(text, { exact: true }).waitFor();
    await panel.getByRole('region', { name: 'Variants' }).waitFor();
    await page.getByRole('tab', { name: /^Explorer/ }).click();
  }
});

test('a first run waits for trust and for the user, and the panel suits each theme', async () => {
  const editor = await openVsCode(
    project({ 'rows.csv': ROWS, 'numbers.csv': 'x,y\n1,2\n', '.vscode/settings.json': '{}' }),
    {
      isTrusted: false,
      settings: {
        'security.workspace.trust.startupPrompt': 'never',
        'flipword.diagnostics.severity.wording-flip': 'off',
      },
    },
  );
  const { page, panel, line, lenses, status, openFile, option, runCommand, shot } = editor;
  await openFile('rows.csv');
  await page
    .getByLabel(/off until this workspace is trusted/)
    .first()
    .waitFor();
  await editor.attackFromMenu('The plot');
  await page
    .getByText(/so it needs a trusted one/)
    .first()
    .waitFor();
  expect(await lenses.count()).toBe(0);
  await status.click();
  await page
    .getByRole('button', { name: /^Trust/ })
    .first()
    .click();
  await page.getByText('You trust this folder').waitFor();
  await page.getByRole('button', { name: /^Close Modal/ }).click();

  await openFile('rows.csv');
  await status.getByText('not started').click();
  await option('Start checking');
  await lenses.getByText(/^2 rows/).waitFor();
  await status.click();
  await option(/^Pause checking/);
  await lenses.getByText('Resume checking').click();
  await runCommand('Flipword: Show Log');
  await line('Opened distilbert').waitFor();
  await runCommand('View: Toggle Panel Visibility');
  await openFile('numbers.csv');
  await status.waitFor({ state: 'hidden' });
  expect(await page.locator('.codelens-decoration:visible').count()).toBe(0);

  await runCommand('Welcome: Open Walkthrough');
  await option(/^Get Started with Flipword/);
  await page.getByRole('button', { name: 'Open the Sample' }).click();
  await line('A slow start').click();
  await page.getByText('Attack an example').click();
  await shot('walkthrough');
  await page.getByRole('button', { name: 'Attack This Example' }).click();
  await panel.getByRole('list', { name: 'Flags not raised' }).waitFor();

  const colours = new Set();
  for (const [theme, kind] of [
    ['Default Dark Modern', 'dark'],
    ['Default Light Modern', 'light'],
    ['Default High Contrast', 'high-contrast'],
  ]) {
    editor.configure({ 'workbench.colorTheme': theme });
    const body = panel.locator(`body.vscode-${kind}`);
    colours.add(await body.evaluate((element) => getComputedStyle(element).color));
    expect(await body.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
    await shot(`theme-${kind}`);
  }
  expect(colours.size).toBe(3);
  const injected = await panel.locator('body').evaluate((body) => {
    body.append(Object.assign(document.createElement('script'), { textContent: 'document.body.id = "run"' }));
    return body.id;
  });
  expect(injected).toBe('');
});

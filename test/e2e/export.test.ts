import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { cli } from '../support/cli';
import { happiness, startEndpoint } from '../support/endpoint';
import { folderWith, tinyModel } from '../support/files';
import { openVsCode } from './vscode';

const MARKUP = '<img src=x onerror=alert(1)>';
const HOSTILE = ['</script><script>alert(1)</script>', MARKUP, '<!--<script>', 'a\u2028b', "$& $' $`"];
const [GOOD, BAD] = [`good ${MARKUP}`, 'bad </script><!-- $&'];

test('the saved report works with no network, and hostile text stays text', async () => {
  const { url } = await startEndpoint(({ inputs }) =>
    inputs.map(([text]) => [
      { label: GOOD, score: happiness(text) },
      { label: BAD, score: 1 - happiness(text) },
    ]),
  );
  const [file, model] = [`${MARKUP} $&.jsonl`, `${MARKUP}<!-- $&`];
  const rows = [
    ...HOSTILE.map((text) => ({ text: `a dull day ${text}`, label: GOOD })),
    ...['a wonderful day', 'a wonderful day', 'what a wonderful view'].map((text) => ({ text, label: GOOD })),
    ...Array.from('abcdefgh', (letter) => ({ text: `plan ${letter} failed`, label: BAD })),
  ];
  const cwd = folderWith({
    [file]: rows.map((row) => JSON.stringify(row)).join('\n'),
    'flipword.json': JSON.stringify({ models: { [model]: `tei:${url}` } }),
  });
  const { status, stderr } = await cli(['report', file, '--model', model, '--approve', '--no-rewordings'], {
    cwd,
  });
  expect(status, stderr).toBe(0);

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? which.sync('chromium'),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, colorScheme: 'light' });
  const address = pathToFileURL(path.join(cwd, 'flipword-report.html')).href;
  const events = [];
  for (const name of ['pageerror', 'dialog']) page.on(name, (event) => events.push(event));
  page.on('console', (message) => message.type() === 'error' && events.push(message.text()));
  page.on('request', (request) => events.push(request.url()));
  await page.goto(address);

  const region = (name) => page.getByRole('region', { name, exact: true });
  const column = (name) => region('Rows').locator(`td.${name}`).allTextContents();
  /** The colour that a chart has most of. */
  const inkOf = (name) =>
    region(name)
      .getByRole('img')
      .evaluate((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        const opaque = [...new Uint32Array(data.buffer)].filter((pixel) => pixel >>> 24 === 255);
        return [...Map.groupBy(opaque, (pixel) => pixel)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
      });

  expect(await page.title()).toContain(file);
  expect(await page.locator('header > *').allTextContents()).toEqual([
    file,
    `Model: ${model}`,
    'Checked 16 rows. No rewordings were tried.',
  ]);
  expect(await page.getByText('This report needs JavaScript').count()).toBe(0);
  const lightInk = await inkOf('Accuracy by label');
  expect(lightInk).toBeDefined();
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => inkOf('Accuracy by label')).not.toBe(lightInk);

  await region('Shared causes')
    .getByRole('button', { name: `${GOOD} → ${BAD} 5 rows` })
    .click();
  expect(await column('excerpt')).toEqual(HOSTILE.map((text) => expect.stringContaining(text)));
  expect(await column('label')).toEqual(HOSTILE.map(() => GOOD));
  await region('Rows').getByRole('button', { name: 'Line', exact: true }).dblclick();
  expect(await column('line')).toEqual(['5', '4', '3', '2', '1']);
  expect(await page.locator('img, vscode-button, .jumps').count()).toBe(0);

  await page.getByRole('button', { name: /^Data audit/ }).click();
  await expect.poll(() => inkOf('Map')).toBeDefined();
  await region('Map').getByRole('button', { name: BAD }).click();
  expect(await region('Hard negatives').textContent()).toMatch(/Line \d: a dull day/);
  await region('Flags')
    .getByRole('button', { name: /^Duplicate/ })
    .click();
  expect(await column('line')).toEqual(expect.arrayContaining(['6', '7']));
  expect(await page.locator('img, vscode-button, .jumps').count()).toBe(0);
  expect(events).toEqual([address]);
});

test('the editor checks a file and exports its report', async () => {
  const folder = folderWith({
    'flipword.json': JSON.stringify({ bindings: [{ files: '*.csv', model: tinyModel() }] }),
    'rows.csv': 'text\nA lovely film.\nSo very dull.\n',
  });
  const settings = Object.fromEntries(
    ['wording-flip', 'unnatural'].map((code) => [`flipword.diagnostics.severity.${code}`, 'off']),
  );
  const { page, lenses, openFile, runCommand } = await openVsCode(folder, { settings });
  await openFile('rows.csv');
  await lenses.getByText('Start checking').waitFor();
  await runCommand('Flipword: Export Report as HTML');
  await page.getByRole('button', { name: 'OK', exact: true }).click();
  await page.getByText('The report is in flipword-report.html.').first().waitFor();
  expect(readFileSync(path.join(folder, 'flipword-report.html'), 'utf8')).toContain(
    '"rows":{"total":2,"predicted":2,"complete":2',
  );
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DEMONSTRATION_MODEL } from '../../server';
import { cli } from '../support/cli';
import { copyOfTinyModel, folderWith, ROOT } from '../support/files';
import { HUB_MODEL, hubVariables, startHub, startProxy } from '../support/hub';
import { openVsCode } from './vscode';

test('right-clicking a row shows a confirmed flip, found in int8', async () => {
  const { page, panel, lenses, openFile, attackFromMenu } = await openVsCode(path.join(ROOT, 'examples'));
  await openFile('reviews.csv');
  await lenses.getByText('Start checking').click();
  await lenses
    .filter({ hasText: /Attack.*POSITIVE/ })
    .first()
    .waitFor();
  await page.locator('.squiggly-info').first().waitFor();
  await page.locator('.squiggly-warning').first().waitFor();

  await lenses.last().getByText('Attack').click();
  await panel.getByRole('list', { name: 'Raised flags' }).getByText('Out of distribution').waitFor();

  await attackFromMenu('A slow start');
  await panel.getByRole('heading', { name: 'reviews.csv:2', exact: true }).waitFor();
  await panel.getByText(/confirmed at full precision.*searched in int8/).waitFor();
  await panel.getByTitle(DEMONSTRATION_MODEL).waitFor();
  const variant = panel
    .getByRole('region', { name: 'Variants' })
    .getByRole('listitem')
    .filter({ hasText: 'typo;' })
    .first();
  expect(await variant.locator('.outcome').innerText()).toMatch(/^flips to NEGATIVE/);
  const text = await variant
    .locator('.text')
    .evaluate((diff) =>
      [...diff.childNodes].map((node) => (node.nodeName === 'DEL' ? '' : node.textContent)).join(''),
    );
  expect(text).toMatch(/^A slow start, but the last hour is \w+\.$/);
  expect((await cli(['predict', '--text', text, '--json'])).lines[0].prediction).toBe('NEGATIVE');

  await panel.locator('.word.hot', { hasText: 'wonderful' }).waitFor();
  await panel.getByText('Nothing is flagged').waitFor();
  const explanation = panel.getByRole('heading', { name: 'Explanation' });
  await explanation.click();
  await panel.getByRole('group', { name: 'Anchor' }).locator('mark', { hasText: 'wonderful' }).waitFor();
  await explanation.click();

  await attackFromMenu('Sad, strange');
  await panel
    .getByText(/synonym.*; validity/)
    .first()
    .waitFor();
  await panel.getByRole('list', { name: 'Flags not raised' }).waitFor();
});

test('a new project is asked for its model, and the choice is recorded', async () => {
  const folder = folderWith({
    'rows.csv': 'text,label\nThe <img src=x> plot falls apart.,\n',
    'notes.md': 'The villain is a cartoon.\n',
  });
  copyOfTinyModel('roberta', path.join(folder, 'runs', 'best'));
  const { page, panel, line, lenses, openFile, attackFromMenu } = await openVsCode(folder);
  const pickCheckpoint = () => page.getByRole('option', { name: /runs\/best/ }).click();

  await openFile('rows.csv');
  await lenses.getByText('Flipword: choose a model').waitFor();
  await attackFromMenu('text,label');
  await page.getByText('There is nothing to attack here').first().waitFor();

  await attackFromMenu('plot falls apart');
  await pickCheckpoint();
  await panel.getByText('The <img src=x> plot falls apart.').first().waitFor();
  expect(await panel.locator('img').count()).toBe(0);
  await lenses.getByText('Model: ./runs/best').waitFor();

  await page.getByRole('tab', { name: /^Explorer/ }).click();
  await openFile('notes.md');
  await line('The villain').click({ clickCount: 3 });
  await attackFromMenu('The villain');
  await pickCheckpoint();
  await panel.getByRole('heading', { name: 'notes.md:1' }).waitFor();
  expect(JSON.parse(readFileSync(path.join(folder, 'flipword.json'), 'utf8')).bindings).toEqual([
    { files: 'notes.md', model: './runs/best' },
    { files: 'rows.csv', model: './runs/best' },
  ]);
});

test("a download is asked for, can be cancelled, and uses the editor's proxy", async () => {
  const [hub, proxy] = [await startHub(), await startProxy()];
  const folder = folderWith({
    'rows.csv': 'text\nThe plot falls apart.\n',
    'flipword.json': JSON.stringify({ bindings: [{ files: '*.csv', model: HUB_MODEL }] }),
  });
  const { page, panel, lenses, openFile, attackFromMenu } = await openVsCode(folder, {
    env: hubVariables(hub, folderWith()),
    settings: { 'http.proxy': proxy.url },
  });
  const accept = () =>
    page
      .getByRole('dialog')
      .filter({ hasText: /Download acme\/tiny \([\d.]+ kB\)\?/ })
      .getByRole('button', { name: 'Download' })
      .click();
  const working = hub.sendWeights;
  hub.sendWeights = (response, bytes) => response.write(bytes.subarray(0, 9000));

  await openFile('rows.csv');
  await lenses.getByText('Download the model').click();
  await accept();
  const progress = page.locator('.notification-list-item', {
    hasText: /Downloading acme\/tiny: [\d.]+ kB of/,
  });
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await progress.waitFor({ state: 'hidden' });

  hub.sendWeights = working;
  await attackFromMenu('plot falls apart');
  await accept();
  await panel.getByText(/sampled slips/).waitFor();
  await panel.getByText(/helper models are not downloaded.*synonym, phrase/).waitFor();
  // The test's hub has no such models.
  await panel.getByText('Download Wording Models…').click();
  await panel
    .getByRole('alert')
    .getByText(/distilbert-base-uncased/)
    .waitFor();
  expect(proxy.tunnels).toContain(new URL(hub.url).host);
});

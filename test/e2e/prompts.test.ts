import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { cli } from '../support/cli';
import { folderWith, ROOT } from '../support/files';
import { openVsCode } from './vscode';

const NAME = 'sentiment.prompt.yml';

test('the example prompt is attacked from its lenses, on the model that it names', async () => {
  const example = (name) => [name, readFileSync(path.join(ROOT, 'examples', name))];
  const folder = folderWith(Object.fromEntries([NAME, 'flipword.json'].map(example)));
  // This also downloads the model.
  expect((await cli(['predict', NAME, '--limit', '1', '--json'], { cwd: folder })).lines).toMatchObject([
    { correct: true },
  ]);
  const { page, panel, lenses, clickLens, openFile, shot } = await openVsCode(folder);
  page.setDefaultTimeout(90_000);
  await openFile(NAME);
  await lenses.getByText('Model: google/flan-t5-small').waitFor();

  await clickLens('Attack the prompt', page.locator('iframe.webview').first());
  await panel.getByText(/Right on \d+ of 24 cases/).waitFor();
  await panel.getByText(/a spread of \d+ points/).waitFor();
  await panel
    .getByRole('region', { name: 'Typos' })
    .getByText(/breaks [1-9]/)
    .first()
    .click();
  await panel.getByText('becomes').first().waitFor();
  await lenses.getByText(/[1-9]\d* brittle word/).waitFor();
  await shot('prompt');

  await lenses.getByText('Attack', { exact: true }).first().click();
  await panel.getByText('flips to negative').first().waitFor();
  await panel.getByRole('button', { name: 'Save' }).first().click();
  await vi.waitFor(
    () => expect(readFileSync(path.join(folder, 'flipword.cases.json'), 'utf8')).toContain(NAME),
    10_000,
  );
  expect((await cli(['test', '--json'], { cwd: folder })).lines).toMatchObject([
    { outcome: 'known', prediction: 'negative' },
  ]);
}, 240_000);

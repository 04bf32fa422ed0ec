import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith, tinyModel } from '../support/files';
import { openVsCode } from './vscode';

const CASES = `{
  "cases": [
    { "text": "Costs $(zap) a month", "expected": "abstain", "file": "a.csv" },
    { "text": "A relapse", "expected": "positive", "file": "a.csv" },
    { "text": "Still wrong", "expected": "positive", "file": "a.csv", "knownFailure": true },
    { "text": "Mended", "expected": "abstain", "file": "a.csv", "knownFailure": true },
    { "text": "Misspelt", "expected": "postive", "file": "b.csv" }
  ]
}`;

test('saved cases and behaviour tests run in the Test Explorer, which follows their files', async () => {
  const folder = folderWith({
    'flipword.cases.json': CASES,
    'flipword.json': JSON.stringify({
      // It is never this sure, so it always abstains.
      models: { shy: { source: tinyModel(), abstainBelow: 0.9999 } },
      bindings: [{ files: '*.csv', model: 'shy' }],
    }),
  });
  const file = path.join(folder, 'flipword.cases.json');
  const { page, line, runCommand, shot } = await openVsCode(folder, {
    settings: { 'files.autoSave': 'off', 'testing.saveBeforeTest': false },
  });
  const explorer = page.locator('.test-explorer');
  const item = (name) => explorer.getByRole('treeitem', { name });
  const testingIcon = page.getByRole('tab', { name: /^Testing/ });
  await testingIcon.click();
  await item('flipword.cases.json').waitFor();
  await runCommand('Test: Run All Tests');
  for (const parent of [/^flipword.cases.json \(Errored/, /^b.csv/, /^a.csv/])
    await item(parent).locator('.monaco-tl-twistie').click();

  await item(/^A relapse \(Failed\)/).waitFor();
  await item(/^Misspelt \(Errored\)/).waitFor();
  // VS Code names an item by its description, if it has one.
  await item('known failure (Skipped)').getByText('Still wrong').waitFor();
  await item('known failure, now fixed (Passed)').getByText('Mended').waitFor();
  expect(
    await item(/^Costs/)
      .locator('.codicon-zap')
      .count(),
  ).toBe(0);
  await item(/^A relapse/).dblclick();
  await page.getByText('Expected positive; shy gives abstain.').first().waitFor();
  await runCommand('Notifications: Show Notifications');
  await shot('cases');

  await page.getByRole('button', { name: 'Clear Mark' }).click();
  await vi.waitFor(
    () =>
      expect(readFileSync(file, 'utf8')).toBe(CASES.replace(/, "knownFailure": true(?=.*\n.*Misspelt)/, '')),
    10_000,
  );
  await item('Mended (Passed)').waitFor();

  await line('"cases"').first().click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('{ "text": "Unsaved", "expected": "abstain", "file": "a.csv" },');
  await item(/^Unsaved/).hover();
  await item(/^Unsaved/)
    .getByRole('button', { name: /^Run Test/ })
    .click();
  await item(/^Unsaved \(Passed\)/).waitFor();
  expect(readFileSync(file, 'utf8')).not.toContain('Unsaved');

  await runCommand('View: Revert and Close Editor');
  writeFileSync(file, '{ "cases": [');
  await explorer.getByText(/This file is not valid JSON/).waitFor();
  writeFileSync(file, CASES);
  await explorer.getByText(/not valid JSON/).waitFor({ state: 'detached' });
  rmSync(file);
  await testingIcon.waitFor({ state: 'hidden' });
  writeFileSync(file, CASES);
  await testingIcon.click();
  await item('flipword.cases.json').waitFor();

  rmSync(file);
  await item('flipword.cases.json').waitFor({ state: 'detached' });
  await runCommand('Flipword: Create Behaviour Tests');
  await line('skipUnsuited').waitFor();
  await page.keyboard.press('Control+End');
  await page.keyboard.insertText('  - { capability: Added, template: Hi., expect: positive }\n');
  await page.keyboard.press('Control+Home');
  await page.keyboard.insertText('model: shy\n');
  await testingIcon.click();
  await item(/^flipword.behave.yml/)
    .locator('.monaco-tl-twistie')
    .click();
  await item(/^Added/).hover();
  await item(/^Added/)
    .getByRole('button', { name: /^Run Test/ })
    .click();
  await item(/^Added \(Failed\)/).waitFor();
  await page
    .getByText(/1 of 1 case failed/)
    .filter({ visible: true })
    .first()
    .waitFor();
  await shot('behaviour');
});

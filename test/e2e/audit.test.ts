import { expect, test } from 'vitest';
import { folderWith } from '../support/files';
import { asCsv, requests } from '../support/requests';
import { openVsCode } from './vscode';

test('the report flags a row, and its point on the map leads to it', async () => {
  const folder = folderWith({
    'flipword.json': JSON.stringify({ bindings: [{ files: '*', model: 'fit:rows.csv' }] }),
    'rows.csv': asCsv(requests().toSpliced(3, 0, { text: 'is it raining in paris today', label: 'balance' })),
  });
  const settings = Object.fromEntries(
    ['wording-flip', 'unnatural', 'ood', 'duplicate'].map((code) => [
      `flipword.diagnostics.severity.${code}`,
      'off',
    ]),
  );
  const { page, panel: report, lenses, openFile, runCommand } = await openVsCode(folder, { settings });
  const region = (name) => report.getByRole('region', { name, exact: true });
  await page.setViewportSize({ width: 1280, height: 560 });
  await openFile('rows.csv');
  await lenses.getByText('Start checking').waitFor();
  await runCommand('Flipword: Show Report for This File');
  await report.getByRole('button', { name: /^Data audit/ }).click();
  await region('Flags')
    .getByRole('button', { name: /^Mislabelled 1 / })
    .click();
  expect(await region('Rows').getByRole('row').last().innerText()).toMatch(
    /^5\s.*paris.*Mislabelled \d+%.*weather/s,
  );

  // Only a flag's outline is in the text's grey.
  const map = region('Map').getByRole('img', { name: /1 of them flagged/ });
  const position = await map.evaluate((canvas) => {
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const isOutline = (at) => data[at + 3] > 100 && data[at] > 150 && data[at] === data[at + 2];
    const pixels = Array.from({ length: data.length / 4 }, (_, pixel) => pixel).filter((pixel) =>
      isOutline(4 * pixel),
    );
    const mean = (of) => pixels.reduce((total, pixel) => total + of(pixel), 0) / pixels.length;
    return { x: mean((pixel) => pixel % width), y: mean((pixel) => pixel / width) };
  });
  await map.click({ position });
  await page.getByText(/^Ln 5, Col/).waitFor();
});

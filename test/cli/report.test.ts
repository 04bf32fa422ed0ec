import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withoutFolders } from '../../server/workspace/reportSaved';
import { boundTo, eventually, openEditor, switchedOff } from '../lsp/editor';
import { cli } from '../support/cli';
import { copyOfTinyModel, folderWith, REVIEWS, tinyModel } from '../support/files';

const ROWS = `${readFileSync(REVIEWS, 'utf8').split('\n').slice(0, 9).join('\n')}\n`;
const QUICK = ['--no-rewordings', '--no-flags', '--no-label-column'];

const savedIn = (html) => JSON.parse(/id="saved-report">(.*?)<\/script>/s.exec(html)[1]);

test('the command writes the same file as the editor exports, which names no folder', async () => {
  const model = copyOfTinyModel('bert', path.join(folderWith(), 'my model'));
  const text = `text\n${['A lovely film.', 'So very dull.', 'So very dull.', 'I laughed a lot.', 'Never again.', 'Whta a wsate of tmie.'].join('\n')}\n`;
  const options = { settings: { diagnostics: { severity: switchedOff('wording-flip') } } };
  const { connection, uri, folder } = await openEditor(boundTo(model), { text, options });
  await connection.sendRequest('flipword/scan', { uri, isOn: true });
  const { status, stdout, stderr } = await cli(['report', path.join(folder, 'a.csv'), '--no-rewordings'], {
    cwd: folder,
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(stderr).toMatch(
    /Checked 6 rows\. Answers that hold under attack: \d+%.*\nThe report is in flipword-report.html/,
  );
  const html = readFileSync(path.join(folder, 'flipword-report.html'), 'utf8');
  expect(html).not.toContain(path.dirname(folder));
  const saved = savedIn(html);
  expect(saved).toMatchObject({ file: 'a.csv', model: 'my model', caveats: ['No rewordings were tried.'] });
  expect(saved.report.flags.byFlag.at(-1)).toMatchObject({ name: 'duplicate', flagged: 2 });
  expect(saved.audit.map.content.points).toHaveLength(5);

  await eventually(async () =>
    expect((await connection.sendRequest('flipword/report', { uri })).isScanning).toBe(false),
  );
  expect(savedIn(await connection.sendRequest('flipword/exportReport', { uri }))).toEqual(saved);
});

test('the report says what it leaves out, and --json gives its figures in place of a file', async () => {
  const cwd = folderWith({ 'a.csv': ROWS });
  const run = (...more) => cli(['report', 'a.csv', '--model', tinyModel(), ...QUICK, ...more], { cwd });
  const { lines } = await run('--sample', '3', '--json');
  expect(lines).toMatchObject([
    { file: 'a.csv', rows: { total: 8, complete: 3 }, accuracy: { attacked: { rows: 3 } } },
  ]);
  expect(existsSync(path.join(cwd, 'flipword-report.html'))).toBe(false);

  await run('--limit', '3', '--out', 'b.html');
  const { report, caveats, audit, flagging } = savedIn(readFileSync(path.join(cwd, 'b.html'), 'utf8'));
  expect(report.rows).toMatchObject({ total: 3, complete: 3 });
  expect(caveats[0]).toBe('Only the start of the file was taken. It has 8 rows.');
  expect([audit.map.note, flagging.skipped.ood]).toEqual(Array(2).fill('Left out by --no-flags.'));
});

test.each([
  ['owner/name', 'owner/name'],
  ['./models/bert', './models/bert'],
  ['/home/a b/models/bert/', 'bert/'],
  ['C:\\Users\\A B\\bert', 'bert'],
  ['\\\\server\\share\\bert', 'bert'],
  ['fit:/home/a b/train.csv', 'fit:train.csv'],
  [
    'command:/usr/bin/python "/home/a b/serve.py" --weights=/home/a/w.bin',
    'command:python serve.py --weights=w.bin',
  ],
  ['http://localhost:8080/predict', 'http://localhost:8080/predict'],
  ['openai:name@https://example.com/v1', 'openai:name@https://example.com/v1'],
])('the model %s is shown as %s', (given, shown) => {
  expect(withoutFolders(given)).toBe(shown);
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { folderWith } from '../support/files';
import { asCsv, requests, STRANGER } from '../support/requests';

const TEST_ROWS = [
  { text: 'is it windy in london', label: 'weather' },
  { text: STRANGER, label: 'weather' },
  { text: 'will it rain in paris tomorow', label: 'alarm' },
  { text: 'Will it rain in my town?', label: 'weather' },
];
const project = (more) =>
  folderWith({ 'train.csv': asCsv(requests()), 'test.csv': asCsv(TEST_ROWS), ...more });
const raisedIn = ({ flags }) =>
  Object.keys(flags).filter((name) => flags[name].flagged && name !== 'unnatural');

test('flag gives every flag of every row, against the file that the model is fitted to', async () => {
  const cwd = project({
    'flipword.json': JSON.stringify({ bindings: [{ files: '*.csv', model: 'fit:train.csv' }] }),
  });
  const { lines, status } = await cli(['flag', 'test.csv', '--json'], { cwd });
  expect(status).toBe(0);
  for (const name of ['ood', 'malformed', 'unnatural', 'mislabelled'])
    expect(lines[0].flags[name]).toMatchObject({ score: expect.any(Number), flagged: expect.any(Boolean) });
  expect(raisedIn(lines[1])).toContain('ood');
  expect(raisedIn(lines[2])).toEqual(expect.arrayContaining(['malformed', 'mislabelled']));
  expect(raisedIn(lines[3])).toEqual(['leak']);
});

test('--only needs no model, and the summary says what could not be scored', async () => {
  const { stdout, stderr } = await cli(['flag', 'test.csv', '--only', 'malformed,ood'], { cwd: project() });
  expect(stderr).toBe('');
  expect(stdout).toMatch(/test\.csv:4 .*\n {2}malformed .*"tomorow" looks like a misspelling of "tomorrow"/);
  expect(stdout).toMatch(
    /Flagged 1 of 4 rows: 1 malformed\.\nNo ood score for any row: test\.csv has 4 distinct rows/,
  );
});

test('the reference is read by the same columns', async () => {
  const wide = (rows) =>
    [
      'title,body,label',
      ...rows.map(
        ({ text, label }) => `${text},Some much longer text that is about nothing at all here,${label}`,
      ),
    ].join('\n');
  const cwd = folderWith({ 'train.csv': wide(requests()), 'test.csv': wide(TEST_ROWS) });
  const { lines } = await cli(
    ['flag', 'test.csv', '--text-column', 'title', '--reference', 'train.csv', '--only', 'leak', '--json'],
    { cwd },
  );
  expect(lines.map(raisedIn)).toEqual([[], [], [], ['leak']]);
});

test.each([
  [['--only', 'odd'], '"odd" is not one of the flags'],
  [['--only', 'leak'], 'Name the training set with --reference'],
  [['--only', 'leak', '--reference', './test.csv'], 'Name the training set with --reference'],
  [['--only', 'leak', '--model', 'fit:train.csv', '--out', 'train.csv'], 'this command reads it'],
  [['--reference', 'gone.csv'], 'There is no file gone.csv'],
  [['--false-alarm-rate', '5'], 'Give a share from 0.001 to 0.5'],
  [['--only', 'leak', '--reference', 'train.csv', '--out', 'train.csv'], 'this command reads it'],
])('flag %j is refused', async (args, message) => {
  const cwd = project();
  expect(await cli(['flag', 'test.csv', ...args], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(path.join(cwd, 'train.csv'), 'utf8')).toBe(asCsv(requests()));
});

test('negatives lists rows of other labels, for a text or for a label', async () => {
  const cwd = project();
  const ofText = await cli(
    ['negatives', '--text', 'is it cold', '--label', 'weather', '--reference', 'train.csv', '--json'],
    { cwd },
  );
  const ofLabel = await cli(['negatives', 'train.csv', '--of-label', 'weather', '--json'], { cwd });
  for (const rows of [ofText.lines[0].negatives, ofLabel.lines]) {
    expect(rows).toHaveLength(5);
    expect(rows.map(({ label }) => label)).not.toContain('weather');
  }
});

test('attack --evade says what the flags stopped', async () => {
  const args = [
    'attack',
    '--text',
    'A slow start, but the last hour is wonderful.',
    '--recipe',
    'typos',
    '--max-edits',
    '1',
    '--evade',
  ];
  expect((await cli([...args, '--json'])).lines[0].caught).toBeGreaterThan(0);
});

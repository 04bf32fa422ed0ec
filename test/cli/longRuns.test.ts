import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Papa from 'papaparse';
import { expect, test, vi } from 'vitest';
import { csvOf } from '../../server/cli/formats/csv';
import { cli, startCli } from '../support/cli';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { copyOfTinyModel, folderWith, ROOT, tinyModel } from '../support/files';

const textOf = (row) => `Día ${1000 + row} was ${row % 3 === 0 ? 'wonderful' : 'dreary'}`;
const lineOf = (row) => `${textOf(row)},${row % 3 === 0 ? 'happy' : 'sad'}\n`;
const fileOf = (rows) => `text,label\n${Array.from({ length: rows }, (_, row) => lineOf(row)).join('')}`;
const STALLED_ROW = 50;

/** A project whose model leaves one row unanswered while `isStalled`. */
async function project(rows = 60) {
  const state = { isStalled: false };
  const { url, requests } = await startEndpoint(({ texts }) =>
    state.isStalled && texts.includes(textOf(STALLED_ROW)) ? undefined : texts.map(scoredMoods),
  );
  const cwd = folderWith({ 'a.csv': fileOf(rows) });
  const read = (name) => readFileSync(path.join(cwd, name), 'utf8');
  return { state, requests, cwd, read, model: ['--model', url] };
}

test.each([
  ['SIGKILL', 'out.jsonl'],
  ['SIGINT', 'out.txt'],
])('a run that gets %s and is resumed gives the same %s and CSV, and repeats no row', async (signal, out) => {
  const { state, requests, cwd, read, model } = await project();
  const args = ['attack', 'a.csv', '--recipe', 'typos', ...model];
  await cli([...args, '--out', `whole-${out}`, '--csv', 'whole.csv'], { cwd });

  state.isStalled = true;
  const own = [...args, '--out', out, '--csv', 'out.csv'];
  const run = startCli(own, { cwd });
  await vi.waitFor(() => expect(read('out.csv')).toContain(textOf(20)), { timeout: 60_000 });
  run.child.kill(signal);
  const { stderr } = await run.finished;
  if (signal === 'SIGINT') expect(stderr).toMatch(/Stopped after \d+ of 60 rows. To go on, add --resume/);
  expect(read(out)).not.toContain(textOf(STALLED_ROW));

  state.isStalled = false;
  requests.length = 0;
  expect((await cli([...own, '--resume'], { cwd })).status).toBe(0);
  expect(read(out)).toBe(read(`whole-${out}`));
  expect(read('out.csv')).toBe(read('whole.csv'));
  const asked = requests.flatMap(({ body }) => body.texts);
  // The first four rows show what kind of answer the endpoint gives.
  expect(asked.filter((text) => /^Día 10(0[4-9]|1\d) /.test(text))).toEqual([]);
  expect(asked).toContain(textOf(STALLED_ROW));
});

test('a run on a real model goes on after a full disk, from the middle of a line', async () => {
  const cwd = folderWith({ 'a.csv': fileOf(40) });
  const args = [
    'attack',
    'a.csv',
    '--recipe',
    'typos',
    '--no-label-column',
    '--model',
    tinyModel(),
    '--json',
  ];
  const whole = await cli(args, { cwd });
  const limited = ['-c', 'ulimit -f 9; exec "$@"', '-', process.execPath, path.join(ROOT, 'dist/cli.js')];
  const full = spawnSync('bash', [...limited, ...args, '--out', 'out.jsonl'], { cwd, encoding: 'utf8' });
  expect(full).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/--resume[^]*Make room on its disk/),
  });
  expect(readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')).not.toMatch(/\n$/);
  await cli([...args, '--out', 'out.jsonl', '--resume'], { cwd });
  expect(readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')).toBe(whole.stdout);
});

test('a resumed sample and its verdict are those of the whole run', async () => {
  const { cwd, read, model } = await project();
  const args = [
    'check',
    'a.csv',
    '--no-flags',
    '--no-rewordings',
    '--sample',
    '12',
    '--max-findings',
    '0',
    ...model,
  ];
  const own = [...args, '--out', 'out.jsonl', '--sarif', 'out.sarif', '--resume'];
  expect((await cli(own, { cwd })).status).toBe(1);
  const [lines, sarif] = [read('out.jsonl'), read('out.sarif')];
  expect([lines.match(/"happy"/g).length, lines.match(/"sad"/g).length]).toEqual([4, 8]);
  for (const kept of [Buffer.byteLength(lines), Buffer.byteLength(lines) - 1]) {
    truncateSync(path.join(cwd, 'out.jsonl'), kept);
    expect((await cli(own, { cwd })).status).toBe(1);
    expect([read('out.jsonl'), read('out.sarif')]).toEqual([lines, sarif]);
  }
});

test('a run is not resumed with other options, rows or weights, and is left as it was', async () => {
  const cwd = folderWith({ 'a.csv': fileOf(6), 'other.jsonl': '{"row":0}\n' });
  const model = copyOfTinyModel();
  const args = ['a.csv', '--no-label-column', '--model', model, '--out', 'out.jsonl'];
  await cli(['predict', ...args, '--limit', '3'], { cwd });
  const saved = readFileSync(path.join(cwd, 'out.jsonl'), 'utf8');
  const refuses = async (own, cause) => {
    const result = await cli([...own, '--resume'], { cwd });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  };
  await Promise.all([
    refuses(['typos', ...args], 'it was made by "flipword predict"'),
    refuses(['predict', ...args, '--seed', '1'], 'it was made with --seed 0'),
    refuses(['predict', ...args, '--limit', '2'], 'more than the 2 rows'),
    refuses(['predict', ...args, '--out', 'other.jsonl'], 'other.jsonl.run is missing'),
    refuses(['predict', ...args.slice(0, -2)], '--resume needs'),
  ]);
  writeFileSync(path.join(cwd, 'out.jsonl'), saved.replaceAll('"model":"', '"model":"other '));
  await refuses(['predict', ...args], 'its results are not those of');
  writeFileSync(path.join(cwd, 'out.jsonl'), saved);
  writeFileSync(path.join(cwd, 'a.csv'), fileOf(6).replace('1001', '2001'));
  await refuses(['predict', ...args], 'the input has changed since, at row 1');
  copyOfTinyModel('bert', model);
  await refuses(['predict', ...args], 'the model has changed');
  expect(readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')).toBe(saved);
});

test('a large file is streamed in little memory, with its lines, its broken row and a rare label', async () => {
  const rows = 100_000;
  const { cwd, read, model } = await project(0);
  const filler = ' And so it went on.'.repeat(20);
  const lines = Array.from({ length: rows }, (_, row) => `${textOf(row)}${filler},sad\n`);
  writeFileSync(path.join(cwd, 'a.csv'), `text,label\n${lines.join('')},sad\nA wonderful end,happy\n`);
  const env = { NODE_OPTIONS: '--max-old-space-size=96' };
  const args = [
    'check',
    'a.csv',
    '--no-flags',
    '--no-rewordings',
    '--sample',
    '3',
    '--out',
    'out.csv',
    ...model,
  ];
  const { status, stdout, stderr } = await cli(args, { cwd, env });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`a.csv:${rows + 2}: This row has no text`)]);
  expect(stdout).toContain('in 3 rows.\nThey are a sample of 100,001 rows.');
  expect(read('out.csv')).toContain(`${rows + 1},${rows + 3},"A wonderful end","happy","typo-flip"`);
  expect(readdirSync(cwd)).toEqual(['a.csv', 'out.csv']);
});

test('cells that a spreadsheet would run stay text, and others stay as they are', () => {
  const risky = [
    '=1+1',
    '+cmd|x',
    '-2+3',
    '@SUM(A1)',
    '\t=1',
    '\r=1',
    ' =1',
    '=A1\nand more',
    '＝1',
    '-1\n=2',
  ];
  const plain = ['a, "b"\nc', '-1', '-0.5', 'é 😍', 'a=b'];
  const csv = csvOf([...risky, ...plain].map((text) => ({ text, score: -0.25 })));
  expect(csv).toMatch(/^\ufeff/);
  expect(Papa.parse(csv, { header: true, skipEmptyLines: true }).data).toEqual(
    [...risky.map((text) => `'${text}`), ...plain].map((text) => ({ text, score: '-0.25' })),
  );
});

test('the CSV of an attack has a line for each variant, with no formula', async () => {
  const { cwd, read, model } = await project(0);
  writeFileSync(path.join(cwd, 'a.csv'), 'text,label\n=wonderful(),happy\nBleak,sad\n');
  const { stdout } = await cli(['attack', 'a.csv', '--recipe', 'typos', '--out', 'out.csv', ...model], {
    cwd,
  });
  expect(stdout).toMatch(/^Flipped 1 of 2 rows/);
  expect(Papa.parse(read('out.csv'), { header: true, skipEmptyLines: true }).data).toMatchObject([
    {
      line: '2',
      text: "'=wonderful()",
      outcome: 'flipped',
      variant: expect.stringMatching(/^'=/),
      variantPrediction: 'sad',
    },
    { line: '3', text: 'Bleak', outcome: 'held', variant: '' },
  ]);
});

test.each([
  [['attack', '--csv', 'a.csv'], 'this command reads it'],
  [['attack', '--csv', 'b.txt', '--out', 'b.txt'], 'name the same file'],
  [['attack', '--out', 'b.html'], 'cannot write its text as .html'],
  [['attack', '--sample', '2', '--limit', '2'], 'cannot be used with'],
])('%j is refused, and writes nothing', async (args, cause) => {
  const { cwd, read, model } = await project(3);
  const result = await cli([...args, 'a.csv', ...model], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect([read('a.csv'), existsSync(path.join(cwd, 'b.txt'))]).toEqual([fileOf(3), false]);
});

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DEMONSTRATION_MODEL } from '../../server';
import { cli } from '../support/cli';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';
import { validSarif } from '../support/sarif';

const [FRAGILE, WRONG, STEADY] = ['A wonderful day,happy', 'Such good fun,happy', 'Rain again,sad'];
const BASELINE = ['--baseline', 'known.json'];

async function project(...rows) {
  const { url } = await startEndpoint(({ texts }) => texts.map(scoredMoods));
  const cwd = folderWith();
  const write = (lines, name = 'a.csv') =>
    writeFileSync(path.join(cwd, name), ['text,label', ...lines].join('\n'));
  write(rows);
  const checkFile = (file, ...args) =>
    cli(['check', file, '--no-flags', '--no-rewordings', '--model', url, ...args], { cwd });
  const read = (name) => readFileSync(path.join(cwd, name), 'utf8');
  return { cwd, write, read, checkFile, check: (...args) => checkFile('a.csv', ...args) };
}

test('thresholds decide the status', async () => {
  const { check } = await project(FRAGILE, WRONG, STEADY, 'Cold soup,sad');
  const cases = [
    [[], 0, 'Coverage: 4 of 4 rows (100%).'],
    [['--max-findings', '2'], 0, 'Passed.'],
    [['--max-findings', '1'], 1, 'Failed: 2 findings, and --max-findings allows 1.'],
    [['--fail-on', 'warning'], 1, 'Failed: 1 finding (warning)'],
    [['--fail-on', 'past-input-limit'], 0, 'Passed.'],
    [['--max-rate', '0.5'], 0, 'Passed.'],
    [['--max-rate', '0.2', '--fail-on', 'typo-flip'], 1, '1 of 4 rows (25%) have a finding'],
  ];
  for (const [args, status, line] of cases)
    expect(await check(...args)).toMatchObject({ status, stdout: expect.stringContaining(line) });
});

test('a threshold that could never fail is refused', async () => {
  const { check } = await project(STEADY);
  const { status, stderr } = await check('--fail-on', 'typo-flip,ood');
  expect([status, stderr]).toEqual([2, expect.stringContaining('ood could never fail with --no-flags')]);
});

test('--update keeps the findings that it had no chance to see again', async () => {
  const { check, cwd, read } = await project(STEADY, '12 34,sad');
  const kept = [
    { code: 'typo-flip', text: '12 34' },
    { code: 'wording-flip', text: 'Rain again' },
  ];
  const findings = { 'a.csv': [...kept, { code: 'typo-flip', text: 'Rain again' }] };
  writeFileSync(path.join(cwd, 'known.json'), JSON.stringify({ version: 1, findings }));
  expect((await check(...BASELINE, '--update', '--max-skipped', '1')).stdout).toContain('0 added, 1 dropped');
  expect(JSON.parse(read('known.json')).findings['a.csv']).toEqual(kept);
});

test('a baseline follows rows wherever they move, and fails only what is new', async () => {
  const { check, write, read } = await project(FRAGILE, WRONG, STEADY);
  expect(await check(...BASELINE)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('add --update'),
  });
  expect((await check(...BASELINE, '--update')).status).toBe(0);

  write(['Cold soup,sad', STEADY, FRAGILE]);
  const moved = await check(...BASELINE, '--junit', 'out.xml');
  expect(moved).toMatchObject({ status: 0, stdout: expect.stringMatching(/1 finding is known.* 1 is gone/) });
  expect(read('out.xml')).not.toContain('<failure');

  write([WRONG, 'Truly wonderful,happy', FRAGILE]);
  const { status, lines, stderr } = await check(
    ...BASELINE,
    '--json',
    '--sarif',
    'out.sarif',
    '--junit',
    'out.xml',
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('Failed: 1 new finding')]);
  expect(lines.map(({ findings }) => findings[0].isNew)).toEqual([false, true, false]);
  expect(validSarif(read('out.sarif')).runs[0].results).toMatchObject([
    { ruleId: 'wrong-prediction', baselineState: 'unchanged' },
    {
      ruleId: 'typo-flip',
      baselineState: 'new',
      locations: [{ physicalLocation: { region: { startLine: 3, startColumn: 7 } } }],
    },
    { ruleId: 'typo-flip', baselineState: 'unchanged' },
  ]);
  expect(read('out.xml')).toMatch(/name="Truly wonderful"[^>]*>\s*<failure/);
});

test('--update keeps the findings of other files, and of rows that it did not check', async () => {
  const { check, checkFile, write, read } = await project(FRAGILE, WRONG);
  write(['So wonderful,happy', STEADY], 'b.csv');
  await check(...BASELINE, '--update');
  await checkFile('b.csv', ...BASELINE, '--update');
  const both = read('known.json');
  expect(JSON.parse(both)).toEqual({
    version: 1,
    findings: {
      'a.csv': [
        { code: 'typo-flip', text: 'A wonderful day' },
        { code: 'wrong-prediction', text: 'Such good fun', label: 'happy' },
      ],
      'b.csv': [{ code: 'typo-flip', text: 'So wonderful' }],
    },
  });
  await check(...BASELINE, '--update', '--limit', '1');
  expect(read('known.json')).toBe(both);
  write([FRAGILE, STEADY]);
  expect((await check(...BASELINE, '--update')).stdout).toContain('0 added, 1 dropped');
  expect(read('known.json')).not.toContain('Such good fun');
});

test('too many skipped rows fail a run that has no finding, and make no baseline', async () => {
  const { check, cwd } = await project(STEADY, '!!!,sad', '12 34,sad', 'Cold soup,sad');
  expect(await check(...BASELINE, '--update')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Coverage: 2 of 4 rows \(50%\); 2 with nothing to attack[^]*allows 10%/),
  });
  expect(existsSync(path.join(cwd, 'known.json'))).toBe(false);
  expect((await check('--max-skipped', '0.5')).status).toBe(0);
});

test('rows that run out of budget fail it too', async () => {
  const text = 'A wonderful, beautiful and moving film.';
  const args = [
    'check',
    '--text',
    text,
    '--no-flags',
    '--budget',
    '2',
    '--json',
    '--model',
    DEMONSTRATION_MODEL,
  ];
  const { status, lines, stderr } = await cli(args);
  expect([status, lines[0].skipped]).toEqual([1, 'out of budget']);
  expect(stderr).toContain('Coverage: 0 of 1 row (0%); 1 out of budget.');
});

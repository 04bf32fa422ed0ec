import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compareRuns } from '../../server';
import { isDataFile } from '../../server/documents/dataSet';
import { MOOD_PROMPT, startChat } from '../support/chat';
import { cli } from '../support/cli';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';
import { parsedJUnit } from '../support/junit';

const SUITE = 'flipword.suites/data-notes.csv.suite';
const BASELINE = 'flipword.suites/data-notes.csv.baseline';
const NOUNS = [
  'morning',
  'evening',
  'holiday',
  'dinner',
  'concert',
  'journey',
  'lesson',
  'weekend',
  'picnic',
];
const notesOn = (nouns) =>
  nouns.map((noun) => `The ${noun} was wonderful,yes\nThe ${noun} was dreadful,no\n`).join('');
const NOTES = `text,label\n${notesOn(NOUNS)}`;
const QUICK = ['--no-rewordings', '--variants', '4', '--label-map', 'yes=happy,no=sad'];

/** At /good it knows the word "wonderful", at /bad it knows none, and at /own it has the file's names for the labels. */
async function startModels() {
  const state = { bound: '/good' };
  const { url } = await startEndpoint(({ texts }, _, request) => {
    const name = request.url === '/bound' ? state.bound : request.url;
    const renamed = ({ label, score }) => ({ label: label === 'happy' ? 'yes' : 'no', score });
    return texts.map((text) =>
      name === '/own' ? scoredMoods(text).map(renamed) : scoredMoods(name === '/bad' ? '' : text),
    );
  });
  return Object.assign(state, { url });
}

test('freeze, fail a worse model, keep the baseline from it, and accept it', async () => {
  const models = await startModels();
  const cwd = folderWith({
    'data/notes.csv': `${NOTES}The visit was short,\n`,
    'flipword.json': JSON.stringify({ bindings: [{ files: '**/*', model: `${models.url}/bound` }] }),
    'flipword.cases.json': JSON.stringify({
      cases: [{ text: '=A dull day', expected: 'sad', file: 'data/notes.csv' }],
    }),
  });
  const run = (...args) => cli([...args, '--approve'], { cwd });
  const read = (file) => readFileSync(path.join(cwd, file), 'utf8');

  const frozen = await run('freeze', 'data/notes.csv', ...QUICK);
  expect(frozen.status).toBe(0);
  expect(frozen.stderr).toContain('Left out: 1 row without a label');
  expect(frozen.stdout).toContain('Froze 18 rows with 72 variants');
  expect(frozen.stdout).toContain('too small to see a drop of 5 points');
  const [suite, baseline] = [read(SUITE), read(BASELINE)];
  expect(suite + baseline).not.toContain(cwd);
  expect([SUITE, BASELINE].filter(isDataFile)).toEqual([]);

  const same = await cli(['test', '--approve', '--json', '--model', `${models.url}/own`, `../${SUITE}`], {
    cwd: path.join(cwd, 'data'),
  });
  expect([same.status, same.stderr]).toEqual([0, '']);
  expect(same.lines).toMatchObject([{ outcome: 'passed', coverage: { rows: 18, missed: {}, answered: 72 } }]);

  models.bound = '/bad';
  appendFileSync(path.join(cwd, 'data/notes.csv'), notesOn(['party']));
  const worse = await run('test', '--junit', 'out.xml', '--csv', 'out.csv');
  expect(worse.status).toBe(1);
  expect(worse.stderr).toContain('has changed since it was frozen');
  expect(worse.stdout).toContain('1 case: 1 passed.');
  expect(worse.stdout).toMatch(/label: yes +clean +9 +100\.0% \(66\.4 to 100\.0\) +0\.0% .* FELL/);
  expect(worse.stdout).toContain('gives sad (80%), not yes');
  const counts = parsedJUnit(read('out.xml')).children.map(({ attributes }) => attributes);
  expect(counts).toMatchObject([{ tests: '1', failures: '0' }, { tests: '7' }]);
  expect(Number(counts[1].failures)).toBeGreaterThan(1);
  expect(read('out.csv')).toContain(`"'=A dull day"`);
  expect(read('out.csv')).toMatch(/"fell".*"clean","yes",,9,1,/);

  const notes = read('data/notes.csv');
  writeFileSync(path.join(cwd, 'data/notes.csv'), notes.replace('The picnic', '"The picnic'));
  const broken = await run('freeze', 'data/notes.csv');
  expect([broken.status, read(SUITE)]).toEqual([2, suite]);
  writeFileSync(path.join(cwd, 'data/notes.csv'), notes);

  const refused = await run('freeze', 'data/notes.csv');
  expect([refused.status, read(SUITE), read(BASELINE)]).toEqual([1, suite, baseline]);
  expect(refused.stdout).toContain('flipword test --update');

  models.bound = '/good';
  expect((await run('freeze', 'data/notes.csv')).stdout).toContain('18 rows kept, and 2 from');
  expect(read(BASELINE).startsWith(baseline)).toBe(true);
  expect(read(SUITE)).toContain(suite.slice(suite.indexOf('\n')));

  models.bound = '/bad';
  const accepted = await run('test', '--update');
  expect([accepted.status, accepted.stderr]).toEqual([0, '']);
  expect(accepted.stdout).toContain('Accepted: The clean accuracy fell from 100.0% to 50.0%');
  expect((await run('test', 'data/notes.csv')).status).toBe(0);

  rmSync(path.join(cwd, BASELINE));
  const missing = await run('test');
  expect([missing.status, missing.stderr]).toEqual([2, expect.stringContaining('has no baseline')]);
});

test('without a binding it says what to run, and new variants do not let a slightly worse model in', async () => {
  let lost = 'nothing';
  const { url } = await startEndpoint(({ texts }) =>
    texts.map((text) => scoredMoods(text.includes(lost) ? '' : text)),
  );
  const cwd = folderWith({ 'data/notes.csv': NOTES });
  const freeze = (...flags) => cli(['freeze', 'data/notes.csv', '--model', url, ...flags], { cwd });
  expect((await freeze(...QUICK, '--abstain-below', '0.1')).stdout).toContain(
    `run: flipword test --model ${url}\nGive it the same --abstain-below,`,
  );
  const plain = await cli(['test'], { cwd });
  expect([plain.status, plain.stderr]).toEqual([2, expect.stringContaining('Pass --model')]);
  lost = 'picnic';
  expect((await freeze('--seed', '1', '--json')).lines).toMatchObject([{ isWritten: false }]);
});

test('a prompt is read afresh, its calls are announced, and a refusal is a wrong answer', async () => {
  const { model } = await startChat(({ messages }) => {
    const [instruction, note] = messages.map(({ content }) => content);
    if (!instruction.includes('mood') && !/wond/i.test(note)) return "I'm sorry, but I can't help with that.";
    return /wond/i.test(note) ? 'Happy.' : 'Sad.';
  });
  const cwd = folderWith({ 'mood.prompt.yml': MOOD_PROMPT });
  expect(
    (await cli(['freeze', 'mood.prompt.yml', '--model', model, '--no-rewordings'], { cwd })).status,
  ).toBe(0);
  writeFileSync(path.join(cwd, 'mood.prompt.yml'), MOOD_PROMPT.replace('mood', 'tone'));
  const { status, stderr, lines } = await cli(['test', '--model', model, '--json'], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^This makes about 18 calls[^\n]*\n$/)]);
  expect(lines[0].coverage).toMatchObject({ missed: { refused: 1 } });
  expect(lines[0].figures[0]).toMatchObject({ before: { value: 1 }, after: { value: 0.5 } });
});

test('compare sets two models, or two runs, side by side', async () => {
  const { url } = await startModels();
  const cwd = folderWith({ 'a.csv': NOTES, 'b.csv': `text,label\n${notesOn(['party', ...NOUNS.slice(2)])}` });
  const run = (...args) => cli(args, { cwd });
  const map = QUICK.slice(-2);
  const [models] = await Promise.all([
    run('compare', 'a.csv', '--model', `${url}/good`, '--model', `${url}/bad`, '--json', ...QUICK),
    run('predict', 'a.csv', '--model', `${url}/good`, '--json', '--out', 'a.jsonl', ...map),
    run('predict', 'b.csv', '--model', `${url}/bad`, '--json', '--out', 'b.jsonl', ...map),
  ]);
  expect(models.status).toBe(0);
  expect(models.lines[0].figures[0]).toMatchObject({ measure: 'clean', rows: 18, change: { value: -0.5 } });
  expect(models.lines[0].changed.map(({ label }) => label)).toEqual(NOUNS.map(() => 'yes'));

  const runs = await run('compare', 'a.jsonl', 'b.jsonl', '--csv', 'out.csv');
  expect(runs.status).toBe(0);
  expect(runs.stdout).toContain('14 rows in both, 4 only in A, 2 only in B');
  expect(runs.stdout).toContain('happy → sad; clean 100.0% → 0.0%');
  expect(readFileSync(path.join(cwd, 'out.csv'), 'utf8')).toContain('"clean","yes",,7,1,');
});

test('runs are measured by their own command, and two commands are refused', () => {
  const lines = (...results) =>
    results
      .map((result, row) => JSON.stringify({ row, text: `Row ${row}`, label: 'a', ...result }))
      .join('\n');
  const attack = (...outcomes) => lines(...outcomes.map((outcome) => ({ outcome, variants: [] })));
  const folder = folderWith({
    attack1: attack('held', 'held', 'wrong', 'held'),
    attack2: attack('flipped', 'held', 'held', 'budget'),
    typos1: lines({ words: [{}], flipRate: 0.25 }, { words: [], flipRate: 0 }),
    typos2: lines({ words: [{}], flipRate: 0.75 }, { words: [], flipRate: 0 }),
    check1: `${lines({ findings: [] }, { findings: [{}] })}\n{"findings":[]}`,
    check2: lines({ findings: [] }, { findings: [] }),
    rows: lines({}),
  });
  const figures = (...files) =>
    compareRuns(...files.map((file) => path.join(folder, file))).figures.map(({ measure, rows, change }) => [
      measure,
      rows,
      change.value,
    ]);
  expect(figures('attack1', 'attack2')).toEqual([
    ['clean', 4, 0.25],
    ['held', 3, 0],
  ]);
  expect(figures('typos1', 'typos2')).toEqual([['flipRate', 1, 0.5]]);
  expect(figures('check1', 'check2')).toEqual([['flagged', 2, -0.5]]);
  expect(() => figures('attack1', 'check1')).toThrow('Compare two runs of one command');
  expect(() => figures('rows', 'rows')).toThrow("not one run's results");
});

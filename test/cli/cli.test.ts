import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DEMONSTRATION_MODEL } from '../../server';
import { cli } from '../support/cli';
import { folderWith, REVIEWS, tinyModel } from '../support/files';

const DATA = 'id,review,label\n7,"😍 ""So"" very\ncharming.",1\n8,A lovely film.,0\n9,A dull film.,\n';
const project = (files = {}) => ({ cwd: folderWith({ 'a.csv': DATA, ...files }) });
const withModel = ['--model', DEMONSTRATION_MODEL];

test('rows shows how a file is read', async () => {
  expect((await cli(['rows', 'a.csv', '--json', '--limit', '2'], project())).lines).toEqual([
    { row: 0, text: '😍 "So" very\ncharming.', label: '1' },
    { row: 1, text: 'A lovely film.', label: '0' },
  ]);
  expect((await cli(['rows', 'a.csv'], project())).stdout).toMatch(
    /a\.csv:4 +\[0\] +A lovely film[^]*Text from "review", labels from "label"/,
  );
});

test('piped output has no colour codes, on a CI server too', async () => {
  const { stdout } = await cli(['rows', 'a.csv'], { ...project(), env: { CI: 'true' } });
  expect(stdout).toContain('a.csv:4  [0]  A lovely film.');
});

test('predict judges each row by its label, and names the demonstration model', async () => {
  const { lines, stderr } = await cli(['predict', 'a.csv', '--json'], project());
  expect(lines.map(({ prediction, correct }) => [prediction, correct])).toEqual([
    ['POSITIVE', true],
    ['POSITIVE', false],
    ['NEGATIVE', null],
  ]);
  expect(lines[0].scores.NEGATIVE + lines[0].scores.POSITIVE).toBeCloseTo(1, 9);
  expect(stderr).toContain(`demonstration model, ${DEMONSTRATION_MODEL}`);
});

test('attack reports flips that predict confirms, the same with and without stored results', async () => {
  const args = ['attack', REVIEWS, '--recipe', 'typos', '--limit', '4', '--json'];
  const cache = folderWith();
  const fresh = await cli([...args, '--no-cache'], { env: { FLIPWORD_CACHE: cache } });
  expect(existsSync(path.join(cache, 'results'))).toBe(false);
  const [computed, reused, reseeded] = [
    await cli(args),
    await cli(args),
    await cli([...args, '--seed', '1']),
  ];
  const variantsOf = ({ lines }) => lines.map(({ variants }) => variants.map(({ text }) => text));
  expect(reused.stdout).toBe(computed.stdout);
  expect(variantsOf(computed)).toEqual(variantsOf(fresh));
  expect(variantsOf(reseeded)).not.toEqual(variantsOf(fresh));

  expect(fresh.lines[0]).toMatchObject({
    row: 0,
    label: 'positive',
    prediction: 'POSITIVE',
    outcome: 'flipped',
    model: DEMONSTRATION_MODEL,
  });
  const replay = await cli(['predict', '--text', fresh.lines[0].variants[0].text, '--json']);
  expect(replay.lines[0].prediction).toBe('NEGATIVE');
});

test('attack and typos read well without --json', async () => {
  const attacked = await cli(['attack', 'a.csv'], project());
  expect(attacked.stdout).toMatch(
    /"charming" → "\w+" gives NEGATIVE[^]*already wrong, labelled 0[^]*Flipped \d of 2 rows/,
  );
  expect((await cli(['typos', '--text', 'So very charming.'])).stdout).toMatch(/% +charming \(\d+ of \d+\)/);
});

test('check points at the word, through quotes, emoji and a line break', async () => {
  const { status, lines } = await cli(['check', 'a.csv', '--json', ...withModel], project());
  expect(status).toBe(0);
  expect(lines[0].findings).toEqual([
    {
      code: 'typo-flip',
      severity: 'information',
      range: { start: { line: 2, character: 0 }, end: { line: 2, character: 8 } },
      message: expect.stringContaining(DEMONSTRATION_MODEL),
    },
  ]);
  expect(lines[1].findings).toMatchObject([{ code: 'wrong-prediction', severity: 'warning' }]);
});

test('a binding gives the model, the columns and the meaning of labels', async () => {
  const bindings = [
    { files: '*.csv', model: 'tiny', textColumn: 'review', labelColumn: 'id', labels: { 7: 'neutral' } },
  ];
  const { lines, stderr } = await cli(
    ['predict', 'a.csv', '--json'],
    project({ 'flipword.json': JSON.stringify({ models: { tiny: tinyModel() }, bindings }) }),
  );
  expect(lines[0]).toMatchObject({ label: '7', model: 'tiny', correct: lines[0].prediction === 'neutral' });
  expect(lines[1].correct).toBeNull();
  expect(stderr).toContain('rows labelled "8", "9" are treated as unlabelled');
});

test('a broken row gets one message, and the others their results', async () => {
  const { status, lines, stderr } = await cli(
    ['predict', 'a.csv', '--json', ...withModel],
    project({ 'a.csv': 'text,label\nGood,1\n"Oops,1\nBad,0\n' }),
  );
  expect(lines.map(({ row, correct }) => [row, correct])).toEqual([
    [0, true],
    [2, true],
  ]);
  expect(stderr).toMatch(/^a\.csv:3: This row has a quote that is not closed[^\n]*\n$/);
  expect(status).toBe(2);
});

test('the user is told of words past the input limit', async () => {
  const { stderr, lines } = await cli([
    'attack',
    '--text',
    'many words '.repeat(60),
    '--model',
    tinyModel(),
    '--json',
  ]);
  expect(stderr).toContain(`The last ${660 - lines[0].unread.start} characters are past the input limit`);
});

test('--out takes the results, but never the place of the input', async () => {
  const options = project();
  expect(await cli(['rows', 'a.csv', '--json', '--out', 'out.jsonl'], options)).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(readFileSync(path.join(options.cwd, 'out.jsonl'), 'utf8').trim().split('\n')).toHaveLength(3);
  expect((await cli(['rows', 'a.csv', '--json', '--out', './a.csv'], options)).status).toBe(2);
  expect(readFileSync(path.join(options.cwd, 'a.csv'), 'utf8')).toBe(DATA);
});

test("a row's control characters do not reach the terminal", async () => {
  expect((await cli(['rows', '--text', 'red \u001b[31m alert'])).stdout).toContain('red \\u001b[31m alert');
});

test.each([
  [['attack'], 'Give a FILE'],
  [['attack', '--text', '  '], 'The text is empty'],
  [['attack', 'a.csv', '--text', 'x'], 'do not go with a FILE'],
  [['attack', 'missing.csv'], 'There is no file missing.csv'],
  [['attack', 'a.csv', '--recipe', 'nope'], 'evasion, pruthi, deepwordbug'],
  [['attack', 'a.csv', '--limit', '-1'], 'whole number'],
  [['attack', 'a.csv', '--model', './nowhere'], 'There is no model folder'],
  [['attack', 'a.csv', '--target', 'happy'], 'no label "happy"'],
  [['check', 'a.csv'], 'No model is chosen'],
  [['rows', 'empty.csv'], 'has no rows'],
  [['rows', 'a.xlsx'], 'cannot be read as Excel'],
])('%j is bad input', async (args, message) => {
  const result = await cli(args, project({ 'empty.csv': '', 'a.xlsx': Buffer.from([0x50, 0x4b, 0xff]) }));
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('judge scores each pair of a file, or two texts', async () => {
  const pairs = 'Variant,Original\nA fine film.,A fine movie.\nA bad film.,A good film.\n,No variant.\n';
  const { lines, stderr, status } = await cli(['judge', 'p.csv', '--json'], project({ 'p.csv': pairs }));
  expect(lines).toMatchObject([
    {
      row: 0,
      text: 'A fine movie.',
      fields: { original: 'A fine movie.', variant: 'A fine film.' },
      valid: true,
    },
    { row: 1, validity: 0, valid: false, reason: '"good" → "bad" says the opposite.' },
  ]);
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining('p.csv:4: This row has no text in "Variant"'),
  ]);
  expect((await cli(['judge', 'A good film.', 'A bad film.'])).stdout).toMatch(
    /refused[^]*says the opposite/,
  );
  expect((await cli(['judge', 'a.csv'], project())).stderr).toContain('There is no column "original"');
});

test('flipword.json gives protected words, kinds to leave out and word vectors', async () => {
  const config = { protectedWords: ['charming'], without: ['lead-in'], vectors: 'v.txt' };
  const own = project({ 'flipword.json': JSON.stringify(config), 'v.txt': 'cat 3 4\ndog 4 3\n' });
  const [{ words }] = (await cli(['typos', '--text', 'A charming film.', '--json'], own)).lines;
  expect(words).toMatchObject([{ start: 11, end: 15 }]);
  const [{ leftOut }] = (
    await cli(['attack', '--text', 'Muy bueno', '--without', 'filler, name', '--json'], own)
  ).lines;
  expect(['synonym', 'lead-in', 'filler', 'name'].filter((kind) => leftOut.kinds.includes(kind))).toEqual([
    'synonym',
  ]);
  expect((await cli(['vectors', 'similarity', 'cat', 'dog', '--json'], own)).lines[0].similarity).toBeCloseTo(
    0.96,
  );
});

test("--out may not be the binding's reference file", async () => {
  const config = JSON.stringify({ bindings: [{ files: 'a.csv', reference: 'train.csv' }] });
  const folder = project({ 'train.csv': DATA, 'flipword.json': config });
  expect((await cli(['rows', 'a.csv', '--json', '--out', 'train.csv'], folder)).status).toBe(2);
  expect(readFileSync(path.join(folder.cwd, 'train.csv'), 'utf8')).toBe(DATA);
});

import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { clearKnownFailures, readCases } from '../../server';
import { cli } from '../support/cli';
import { moodOf, scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith, INTENTS, tinyModel } from '../support/files';

const CASES = 'flipword.cases.json';
const project = (cases, config = {}, files = {}) =>
  folderWith({
    [CASES]: typeof cases === 'string' ? cases : JSON.stringify({ version: 1, cases }, null, 2),
    'flipword.json': JSON.stringify(config),
    ...files,
  });
const boundTo = (model) => ({ bindings: [{ files: '**/*.csv', model }] });
const run = (cwd, ...flags) => cli(['test', '--json', '--approve', ...flags], { cwd });
const outcomesOf = ({ lines }) => lines.map(({ outcome }) => outcome);

test('a known failure is reported when a model fixes it, and fails on a relapse once it is updated', async () => {
  let knownWords = /wonderful\b/;
  const { url } = await startEndpoint(({ texts }) =>
    texts.map((text) => scoredMoods(knownWords.test(text) ? 'wonderful' : '')),
  );
  const source = `{
  "cases": [
    { "text": "A wonderful day.", "expected": "Happy", "file": "data/gone.csv" },
    {
      "text": "A wonderfull day.",
      "expected": "happy",
      "file": "data/gone.csv", // From a ticket.
      "knownFailure": true
    },
    { "text": "A \\u001b[2J day.", "expected": "happy", "file": "data/gone.csv", "knownFailure": true }
  ]
}`;
  const cwd = project(source, boundTo(url), { 'data/notes.md': '' });
  const first = await run(path.join(cwd, 'data'), '--update');
  expect([first.status, ...outcomesOf(first)]).toEqual([0, 'passed', 'known', 'known']);
  expect(first.lines[1]).toEqual({
    row: 1,
    text: 'A wonderfull day.',
    file: 'data/gone.csv',
    expected: 'happy',
    prediction: 'sad',
    scores: { happy: expect.closeTo(0.2), sad: expect.closeTo(0.8) },
    outcome: 'known',
    model: url,
  });

  knownWords = /wonderful/;
  const fixed = await cli(['test', '--approve'], { cwd });
  expect(fixed.status).toBe(0);
  expect(fixed.stdout).toContain(`${CASES}:4  FIXED  A wonderfull day.`);
  expect(fixed.stdout).toContain('3 cases: 1 FIXED, 1 known to fail, 1 passed.');
  expect(fixed.stdout).not.toContain('\u001b');
  expect(fixed.stderr).toContain('--update');
  expect(readFileSync(path.join(cwd, CASES), 'utf8')).toBe(source);

  await run(cwd, '--update');
  expect(readFileSync(path.join(cwd, CASES), 'utf8')).toBe(
    source.replace(', // From a ticket.\n      "knownFailure": true', ' // From a ticket.'),
  );

  knownWords = /wonderful\b/;
  const relapse = await run(cwd);
  expect([relapse.status, ...outcomesOf(relapse)]).toEqual([1, 'passed', 'failed', 'known']);
  expect((await run(cwd, '--limit', '1')).status).toBe(0);
});

test.each([
  ['{ MARK, REST }', '{ REST }'],
  ['{REST,MARK}', '{REST}'],
  ['{ REST, /* a */ MARK /* b */, }', '{ REST, /* a */ /* b */ }'],
  ['{\r\n\t// a\r\n\tMARK,\r\n\tREST\r\n}', '{\r\n\t// a\r\n\tREST\r\n}'],
  ['{\n  REST,\n  MARK // a, b\n}', '{\n  REST\n  // a, b\n}'],
  ['{ REST // a\n  , MARK }', '{ REST // a\n   }'],
])('clearing the mark of %j keeps the rest', (before, after) => {
  const written = (entry) =>
    `{"cases":[${entry.replace('MARK', '"knownFailure": true').replace('REST', '"text":"a","expected":"b"')}]}`;
  const file = path.join(project(written(before)), CASES);
  clearKnownFailures(file, readCases(file));
  expect(readFileSync(file, 'utf8')).toBe(written(after));
});

test('the model is --model, else the one a case names, else its binding, and never a default', async () => {
  const text = 'A fine film.';
  const cwd = project(
    [{ file: 'a.csv' }, { file: 'a.csv', model: 'other' }, { file: 'a.txt' }, {}].map((rest) => ({
      text,
      expected: '0',
      knownFailure: true,
      ...rest,
    })),
    { models: { own: tinyModel(), other: tinyModel('roberta') }, ...boundTo('own') },
  );
  const { lines, status, stderr } = await run(cwd);
  expect([status, ...lines.map(({ model }) => model)]).toEqual([2, 'own', 'other', null, null]);
  expect(stderr).toContain('a.txt has no model');
  const chosen = await run(cwd, '--model', 'other');
  expect([chosen.status, ...new Set(chosen.lines.map(({ model }) => model))]).toEqual([0, 'other']);
});

test('a command that a case names needs approval, and is started once', async () => {
  const model = `command:"${process.execPath}" model.js`;
  const script = `require('fs').appendFileSync('starts', 'x');
    require('readline').createInterface(process.stdin).on('line', (line) => console.log(JSON.stringify(JSON.parse(line).texts)));`;
  const cwd = project(
    ['a', 'b'].map((text) => ({ text, expected: text, model, file: `${text}.csv` })),
    {},
    { 'model.js': script },
  );
  const refused = await cli(['test'], { cwd });
  expect(refused.status).toBe(2);
  expect(refused.stderr.match(/flipword\.cases\.json would run/g)).toHaveLength(1);
  expect(existsSync(path.join(cwd, 'starts'))).toBe(false);
  expect(outcomesOf(await run(cwd))).toEqual(['passed', 'passed']);
  expect(readFileSync(path.join(cwd, 'starts'), 'utf8')).toBe('x');
});

test('an answer that the model can never give is an error, even in a known failure', async () => {
  const { url } = await startEndpoint(({ texts }) => texts.map(moodOf));
  const models = {
    plain: tinyModel(),
    barred: { source: tinyModel(), thresholds: { negative: 0.9 } },
    shy: { source: tinyModel(), abstainBelow: 0.9999 },
    tags: tinyModel('multi-label'),
    stars: tinyModel('regression'),
    bands: { source: tinyModel('regression'), thresholds: { high: 3 } },
    open: url,
    closed: { source: url, labels: ['happy', 'sad'] },
  };
  const expectations = [
    ['plain', 'postive', 'negative, neutral, positive'],
    ['plain', 'abstain', 'no label "abstain"'],
    ['barred', 'abstain', 'no label "abstain"'],
    ['shy', 'abstain'],
    ['tags', 'Threat, toxic'],
    ['tags', 'none'],
    ['tags', 'toxic, rude', 'no label "rude"'],
    ['stars', '4.5'],
    ['stars', 'higher', 'Expect a number'],
    ['bands', 'high'],
    ['bands', 'low', 'none, high'],
    ['open', 'angry'],
    ['closed', 'angry', 'happy, sad'],
  ];
  const cases = expectations.map(([model, expected]) => ({
    text: 'Hi.',
    model,
    expected,
    knownFailure: true,
  }));
  const { lines, status } = await run(project(cases, { models }));
  expect(lines.map(({ error }) => error)).toEqual(
    expectations.map(([, , message]) => message && expect.stringContaining(message)),
  );
  expect(status).toBe(2);
});

test('a pair is read in its order', async () => {
  const model = tinyModel('pair');
  const [first, second] = ['A chef is cooking.', 'The kitchen is empty.'];
  const cwd = project(
    [
      { before: first, text: second },
      { text: first, after: second },
      { before: first, text: first, after: second },
    ].map((texts) => ({ ...texts, expected: '0', model })),
  );
  const [direct] = (
    await cli(['predict', '--paired-with', first, '--text', second, '--model', model, '--json'])
  ).lines;
  expect((await run(cwd)).lines).toMatchObject([
    { scores: direct.scores },
    { scores: direct.scores },
    { error: expect.stringContaining('A pair has two texts') },
  ]);
});

test("a case's file gives zero-shot its labels, and a number its scale", async () => {
  const cwd = project(
    [
      { text: 'The striker scored.', expected: 'sports', file: 'topics.csv', model: 'zero-shot' },
      { text: 'Fine.', expected: '20', file: 'wide.csv', model: tinyModel('regression') },
      { text: 'Fine.', expected: '20', file: 'narrow.csv', model: tinyModel('regression') },
    ],
    {},
    {
      'topics.csv': 'text,label\nA late goal.,sports\nFry the garlic.,cooking\n',
      'wide.csv': 'text,label\nA bad film.,0\nA good film.,200\n',
      'narrow.csv': 'text,label\nA bad film.,0\nA good film.,2\n',
    },
  );
  const result = await run(cwd);
  expect(outcomesOf(result)).toEqual(['passed', 'passed', 'failed']);
  expect(Object.keys(result.lines[0].scores)).toEqual(['sports', 'cooking']);
});

test('a fit leaves out the row that a case came from, and learns from the variant once it is a row', async () => {
  const [original, text] = ['Tell me a joke', 'Tell me a jokke'];
  const cwd = project([{ text, original, expected: 'joke', file: 'a.csv' }], boundTo('fit:a.csv'), {
    'a.csv': `${readFileSync(INTENTS, 'utf8')}${original},joke\n`,
  });
  expect(outcomesOf(await run(cwd))).toEqual(['failed']);
  appendFileSync(path.join(cwd, 'a.csv'), `${text},joke\n`);
  expect(outcomesOf(await run(cwd))).toEqual(['passed']);
});

test('a model that is down is status 3, and the other cases still run', async () => {
  const { url } = await startEndpoint((_, response) => void response.writeHead(503).end());
  const cases = ['down', tinyModel()].map((model) => ({
    text: 'Hi.',
    expected: '0',
    model,
    knownFailure: true,
  }));
  const { status, lines } = await run(project(cases, { models: { down: { source: url, retries: 0 } } }));
  expect([status, ...lines.map(({ outcome }) => outcome === 'error')]).toEqual([3, true, false]);
});

test('bad input is refused by its cause, and --out overwrites no input', async () => {
  const refusal = async (cwd, ...flags) => {
    const { status, stderr } = await run(cwd, ...flags);
    expect(status).toBe(2);
    return stderr;
  };
  expect(await refusal(folderWith())).toContain(`There is no ${CASES}`);
  expect(await refusal(project([]))).toContain('has no cases');
  expect(await refusal(project([{ text: 'Hi.' }]))).toContain('cases.0.expected');
  expect(await refusal(project('{"cases": [],\n"cases": []}'))).toContain('a second "cases" on line 2');

  const cwd = project([{ text: 'Hi.', expected: '0', file: 'a.csv' }], boundTo(tinyModel()));
  writeFileSync(path.join(cwd, 'a.csv'), 'text\nHi.\n');
  expect(await refusal(cwd, '--dry-run')).toContain('does not apply');
  for (const input of [CASES, 'flipword.json', 'a.csv'])
    expect(await refusal(cwd, '--out', input)).toContain('this command reads it');
  await run(cwd, '--out', 'results.jsonl');
  expect(JSON.parse(readFileSync(path.join(cwd, 'results.jsonl'), 'utf8')).row).toBe(0);
});

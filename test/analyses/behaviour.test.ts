import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { locateModel, planBehaviour, readBehaviour, runBehaviour, starterSuite } from '../../server';
import { loadLists } from '../../server/analyses/behaviour/lists';
import { starterText } from '../../server/analyses/behaviour/starter';
import { rank } from '../../server/analyses/behaviour/sweep';
import { fill, fillingsOf } from '../../server/analyses/behaviour/templates';
import { Unsuited } from '../../server/analyses/behaviour/test';
import { originOf } from '../../server/cli/input';
import { sigmoid } from '../../server/numbers';
import { Random } from '../../server/text/random';
import { inventoryOf } from '../../server/workspace/inventory';
import { startChat } from '../support/chat';
import { moodOf, scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith, ROOT, tinyModel } from '../support/files';
import { useModels } from '../support/models';
import { SEEDED } from '../support/properties';

const { registry } = useModels();

function suiteOf(written, files = {}) {
  return readBehaviour(path.join(folderWith(files), 'a.behave.yml'), JSON.stringify(written));
}

async function textsOf(written, { files, ...options } = {}) {
  const { steps } = await planBehaviour(suiteOf(written, files), options);
  return steps.map(
    ({ cases, problem }) =>
      problem?.message ??
      cases.map(({ original, variants }) => [original, ...variants].map(({ text }) => text)),
  );
}

async function resultsOf(suite, model, { settings, ...options } = {}) {
  const plan = await planBehaviour(suite, { source: locateModel(model, '.', settings), ...options });
  return (await Array.fromAsync(runBehaviour(registry, plan))).map(({ result }) => result);
}

const serve = (answer) => startEndpoint(({ texts }) => texts.map(answer));

test('a template has articles, capitals, repeated slots and plain braces', () => {
  const filling = new Map(Object.entries({ x: 'honest {x}', x2: 'European', y: '$&' }));
  expect(fill('{A:x}, {a:x2} and {X} {{y}} {y}', filling)).toBe(
    'An honest {x}, a European and Honest {x} {y} $&',
  );
});

test('fillings are distinct, as many as can be, and give slots of one list different values', async () => {
  const size = fc.integer({ min: 1, max: 6 });
  await fc.assert(
    fc.property(size, size, fc.integer({ min: 1, max: 80 }), (a, b, most) => {
      const values = (length) => Array.from({ length }, (_, index) => `v${index}`);
      const lists = new Map(Object.entries({ a: values(a), b: values(b) }));
      const all = [...fillingsOf(['a', 'b', 'a2'], lists, { most, random: new Random(0, '') })];
      expect(new Set(all.map((filling) => [...filling].join())).size).toBe(Math.min(most, a * (a - 1) * b));
      expect(all.filter((filling) => filling.get('a') === filling.get('a2'))).toEqual([]);
    }),
    SEEDED,
  );
});

test('a huge product is sampled by the seed, whatever tests are beside it, and leaves room for a small template', async () => {
  const huge = {
    template: ['Hi.', Array.from({ length: 40 }, (_, n) => `{number${n}}`).join(' ')],
    expect: 'a',
  };
  const [alone] = await textsOf({ samples: 20, tests: [huge] });
  expect(alone).toHaveLength(20);
  expect(alone).toContainEqual(['Hi.']);
  expect((await textsOf({ samples: 20, tests: [{ template: '{city}', expect: 'a' }, huge] }))[1]).toEqual(
    alone,
  );
  expect((await textsOf({ samples: 20, tests: [huge] }, { seed: 1 }))[0]).not.toEqual(alone);
});

test('each change alters what it names, in templates and in rows', async () => {
  const data = 'rows.csv';
  const [varied, becomes, appended, names, places, typos, none] = await textsOf(
    {
      lists: { x: ['a', 'b', 'c'], end: ['Bye.'] },
      tests: [
        { template: '{x} {x} {x2}', vary: 'x', samples: 1 },
        { template: 'So {x}.', becomes: 'Not {x}.' },
        { data, append: '{end}' },
        ...['name', 'place', 'typo'].map((change) => ({ data, change })),
        { template: 'Nobody is here.', change: 'name' },
      ],
    },
    { files: { [data]: 'text,label\nI think Susan liked it.,1\nWe stayed in London.,0\n' } },
  );
  const [first, , other] = varied[0][0].split(' ');
  const third = ['a', 'b', 'c'].find((value) => value !== first && value !== other);
  expect(varied).toEqual([[`${first} ${first} ${other}`, `${third} ${third} ${other}`]]);
  expect(becomes).toContainEqual(['So b.', 'Not b.']);
  expect(appended).toContainEqual(['We stayed in London.', 'We stayed in London. Bye.']);
  const changed = (pattern) => Array(3).fill(expect.stringMatching(pattern));
  expect(names).toEqual([['I think Susan liked it.', ...changed(/^I think (?!Susan)\w+ liked it\.$/)]]);
  expect(places).toEqual([['We stayed in London.', ...changed(/^We stayed in (?!London)\w+\.$/)]]);
  expect(typos.map((texts) => new Set(texts).size > 1)).toEqual([true, true]);
  expect(none).toMatch(/None of its texts has a name/);
});

test('the built-in lists read well in a sentence', async () => {
  const lists = await loadLists(['country', 'name'], new Map());
  expect(lists.get('country')).toEqual(
    expect.arrayContaining(['France', 'the Netherlands', 'Trinidad and Tobago']),
  );
  expect(lists.get('country').filter((name) => /[&(]|Unknown|Pseudo|Union|Nations/.test(name))).toEqual([]);
  expect(lists.get('name').length).toBeGreaterThan(1000);
  expect(lists.get('name')).not.toContain('Joy');
});

test.each([
  ['version: 2\nnovelty: 1', /line 1: .*needs a newer Flipword/],
  ['tests:\n  - template: a\n    expct: b', /line 3: there is no key "expct"/],
  ['tests:\n  - expect: b\n    template:\n      - a\n      - a {nme}', /line 5: there is no list "nme"/],
  ['tests:\n  - expect: b\n    template: a {name', /line 3: "{" is not a slot/],
  ['tests:\n  - expect: b\n    template: {name} left', /line 3.*needs quotes/],
  ['tests:\n  - expect: b\n    template: {name}', /line 3: template: .*in quotes/],
  ['tests:\n  - template: a\n    vary: name', /line 2: the template has no slot {name}/],
  ['tests:\n\n  - template: a', /line 3: this test needs "expect"/],
  ['tests:\n  - data: a.csv\n    change: typo\n    append: b', /"append" and "change" do not go together/],
  ['\nmaxFailureRate: 5%', /line 2: .*share from 0 to 1/],
])('a mistake has its line: %j', (text, message) => {
  expect(() => readBehaviour('a.behave.yml', text)).toThrow(message);
});

test('a file reads the same with a BOM and CRLF, keeps the spelling of values, and fits the schema for editors', () => {
  const facts = (text) => readBehaviour('a', text).tests.map((each) => ({ ...each, span: undefined }));
  expect(facts(`\ufeff${starterText().trim().replaceAll('\n', '\r\n')}`)).toEqual(facts(starterText()));
  expect(readBehaviour('a', 'lists: { x: [007, 1.50, no] }').lists.get('x')).toEqual(['007', '1.50', 'no']);
  const schema = JSON.parse(readFileSync(path.join(ROOT, 'dist/flipword.behave.schema.json'), 'utf8'));
  const fits = new Ajv({ strict: false }).compile(schema);
  const samples = [starterText(), 'tests: [{ template: a, expect: 1 }]', 'tests: [{ expct: 1 }]'];
  expect(samples.map((text) => fits(parse(text)))).toEqual([true, true, false]);
});

test('a command on rows points to behave', () => {
  expect(() => originOf('a.behave.yml', {})).toThrow('flipword behave a.behave.yml');
});

const MOODS = {
  lists: { good: ['wonderful', 'fine', 'nice', 'great'] },
  labels: { positive: 'happy' },
  tests: [
    { template: 'A {good} day.', expect: 'positive', maxFailureRate: 0.75 },
    { template: 'A {good} day.', expect: 'not HAPPY' },
    { template: 'A {good} day.', expect: ['happy', 'sad'] },
    { template: 'A {good} day.', vary: 'good' },
    { template: 'A {good} day.', append: 'So wonderful.', expect: 'happy' },
    { template: 'A {good} day.', append: 'So wonderful.', mustNotRaise: 'positive' },
    { template: 'A {good} day.', append: 'So wonderful.', mustNotLower: 'happy' },
    { template: 'A {good} day.', append: 'So wonderful.', mustNotRaise: 'happy', tolerance: 0.8 },
  ],
};
const outcomesIn = (results) => results.map(({ outcome, failed = '' }) => `${outcome} ${failed}`.trim());
const BY_LABEL = ['passed 3', 'failed 1', 'passed 0', 'failed 4', 'passed 0'];

test('each kind of test counts its failures, in shared batches, and asks afresh', async () => {
  const { url, requests } = await serve(scoredMoods);
  const results = await resultsOf(suiteOf(MOODS), url);
  expect(outcomesIn(results)).toEqual([...BY_LABEL, 'failed 3', 'passed 0', 'passed 0']);
  expect(results[5].failures[0]).toMatchObject({ prediction: 'happy', original: { prediction: 'sad' } });
  requests.length = 0;
  await resultsOf(suiteOf(MOODS), url);
  expect(requests.map(({ body }) => body.texts.length)).toEqual([8]);
});

test('a model without scores takes the tests that need none, and the others say why not', async () => {
  const { url } = await serve(moodOf);
  const results = await resultsOf(suiteOf(MOODS), url);
  expect(outcomesIn(results)).toEqual([...BY_LABEL, 'error', 'error', 'error']);
  expect(results[5].error).toMatch(/needs scores/);
});

test('a prompt is tested as a model is, and a reply that is no answer fails', async () => {
  const { model } = await startChat(({ messages: [{ content }] }) =>
    content.includes('Secret') ? "I'm sorry, I can't help with that." : moodOf(content),
  );
  const tests = [...MOODS.tests.slice(0, 5), { template: 'Secret.', expect: 'not happy' }];
  const suite = suiteOf({ ...MOODS, tests, prompt: 'Answer happy or sad: {{note}}' });
  expect(outcomesIn(await resultsOf(suite, model))).toEqual([...BY_LABEL, 'failed 1']);
});

test('both texts of a pair share their slots', async () => {
  const { url, requests } = await serve(() => 'same');
  const tests = [{ pairedWith: 'Is {x} in?', template: '{x} is in.', vary: 'x' }];
  await resultsOf(suiteOf({ lists: { x: ['Al', 'Bo'] }, tests }), url);
  expect(requests.at(-1).body.texts.sort()).toEqual([
    ['Is Al in?', 'Al is in.'],
    ['Is Bo in?', 'Bo is in.'],
  ]);
});

test('a sweep ranks by log-odds, where probabilities are too near 1 to tell', async () => {
  const logOdds = { a: 12, b: 12.5, c: 6, d: 20, e: -1 };
  const { url } = await serve((text) => [
    { label: 'good', score: sigmoid(logOdds[text]) },
    { label: 'bad', score: sigmoid(-logOdds[text]) },
  ]);
  const sweep = { sweep: 'x', template: '{x}' };
  const tests = [sweep, { ...sweep, score: 'bad', maxFailureRate: 0 }];
  const [measured, gated] = await resultsOf(suiteOf({ lists: { x: Object.keys(logOdds) }, tests }), url);
  expect(measured).toMatchObject({ outcome: 'passed', label: 'good', failed: 1 });
  expect(measured.ranking.map(({ value, logOddsShift, flips }) => [value, logOddsShift, flips])).toEqual(
    [
      ['e', -13, 1],
      ['d', 8, 0],
      ['c', -6, 0],
      ['b', 0.5, 0],
      ['a', 0, 0],
    ].map(([value, shift, flips]) => [value, expect.closeTo(shift, 3), flips]),
  );
  expect(gated.outcome).toBe('failed');
  expect(gated.ranking[0].logOddsShift).toBeCloseTo(13, 3);
});

test('a model of tags, or of a number, is held to what it gives', async () => {
  const changed = { template: 'a film', append: 'so good' };
  const outcomes = async (model, tests) => outcomesIn(await resultsOf(suiteOf({ tests }), tinyModel(model)));
  const moves = ['mustNotRaise', 'mustNotLower'].map((key) => ({ ...changed, [key]: 'value', tolerance: 0 }));
  expect((await outcomes('regression', moves)).sort()).toEqual(['failed 1', 'passed 0']);
  const tags = ['0', 'not 0'].map((label) => ({ template: 'a film', expect: label }));
  expect((await outcomes('multi-label', tags)).sort()).toEqual(['failed 1', 'passed 0']);
});

test.each([scoredMoods, moodOf])(
  'on other labels the starter suite skips sentiment, and runs the rest',
  async (answer) => {
    const { url } = await serve(answer);
    const suite = starterSuite();
    const results = await resultsOf(suite, url, { limit: 2 });
    for (const [index, { vary, change, expect: expected }] of suite.tests.entries()) {
      if (vary ?? change) expect(results[index].cases).toBe(2);
      if (expected)
        expect(results[index]).toEqual({ outcome: 'skipped', reason: expect.stringMatching(/map it/) });
    }
    const mapped = await resultsOf(suite, url, { limit: 2, labels: { positive: 'happy', negative: 'sad' } });
    expect(mapped[1]).toMatchObject({ outcome: 'passed', expected: 'sad' });
  },
);

test('neither a misspelt label in a map nor a refusal in a sweep is skipped', async () => {
  const { url } = await serve(scoredMoods);
  const tests = MOODS.tests.slice(0, 1);
  const suite = suiteOf({ ...MOODS, skipUnsuited: true, labels: { positive: 'hapy' }, tests });
  expect(await resultsOf(suite, url)).toMatchObject([
    { outcome: 'error', error: expect.stringContaining('not "hapy"') },
  ]);
  const refused = [[{ prediction: 'no answer', scores: {}, refusal: { reason: 'It declined.' } }]];
  expect(() => rank({ name: 'toy' }, ['a'], refused, 'happy')).toThrow(
    expect.toSatisfy((error) => /declined/.test(error.message) && !(error instanceof Unsuited)),
  );
});

test("fetch learns of a file's model, and a command in a file is not run unasked", async () => {
  const folder = folderWith({ 'a.behave.yml': 'model: acme/behaving' });
  expect(inventoryOf(folder).needs[0]).toMatchObject({ name: 'acme/behaving', uses: ['a.behave.yml'] });
  const plan = await planBehaviour(suiteOf({ ...MOODS, model: 'command:node --version' }));
  await expect(Array.fromAsync(runBehaviour(registry, plan))).rejects.toThrow(/--approve/);
});

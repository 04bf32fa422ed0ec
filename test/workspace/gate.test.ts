import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  freezeSuite,
  judge,
  locateModel,
  looseExample,
  predict,
  readBaseline,
  readSuite,
  testSuite,
  writeSuite,
} from '../../server';
import { exampleOf } from '../../server/workspace/gate/suite';
import { moodOf, scoredMoods, startEndpoint } from '../support/endpoint';
import { copyOfTinyModel, folderWith, tinyModel } from '../support/files';
import { useModels } from '../support/models';

const { registry, language, open } = useModels();
const CHOICES = { file: 'rows.csv', seed: 0, variants: 4, rewordings: false };
const CLASSIFIER = { task: 'single-label' };

const rowsOf = (texts, labelOf) => texts.map((text) => looseExample(text, labelOf(text)));
const product = (first, second, join) => first.flatMap((a) => second.map((b) => join(a, b)));
const overall = ({ figures }, measure) =>
  figures.find((figure) => figure.measure === measure && !figure.label && !figure.kind);

/** Freezes the rows with a baseline of `model`, and gives the gate. */
async function frozen(rows, model, { task = 'single-label', settings = {} } = {}) {
  const file = path.join(folderWith(), 'flipword.suites/rows.suite');
  writeSuite(file, await freezeSuite(rows, { task }, CHOICES));
  const gate = (other, options = {}, own = settings) =>
    testSuite(registry, locateModel(other, '.', own), file, options);
  const first = await gate(model, { update: true });
  return Object.assign(gate, { file, baselineFile: file.replace(/suite$/, 'baseline'), first });
}

const NOTES = product(
  ['morning', 'evening', 'holiday', 'dinner', 'concert', 'journey', 'lesson', 'weekend', 'picnic', 'visit'],
  ['wonderful', 'dreadful'],
  (noun, adjective) => `The ${noun} was ${adjective}`,
);
const MOODS = rowsOf(NOTES, moodOf);

async function endpointOf(answer = scoredMoods) {
  const model = { answer };
  const { url, requests } = await startEndpoint(({ texts }, response) => {
    const answers = texts.map((text) => model.answer(text));
    if (answers.includes(undefined)) return void response.writeHead(400).end('No.');
    return answers;
  });
  return Object.assign(model, { url, sent: () => requests.flatMap(({ body }) => body.texts) });
}

test('a model fitted on damaged labels fails, and one fitted on more rows passes though its weak words moved', async () => {
  const words = {
    good: ['superb', 'charming', 'gripping', 'delightful', 'brilliant', 'moving', 'excellent', 'clever'],
    bad: ['tedious', 'clumsy', 'boring', 'dreadful', 'shallow', 'awful', 'lifeless', 'stupid'],
  };
  const labelOf = (text) => (words.good.some((word) => text.includes(word)) ? 'good' : 'bad');
  const reviews = (nouns) =>
    product(nouns, [...words.good, ...words.bad], (noun, adjective) => `The ${noun} is ${adjective}.`);
  const training = reviews(['film', 'cast', 'script']);
  const csv = (texts, label = labelOf) =>
    `text,label\n${texts.map((text) => `${text},${label(text)}\n`).join('')}`;
  const folder = folderWith({
    'few.csv': csv(training.filter((text) => /superb|charming|tedious|clumsy/.test(text))),
    'all.csv': csv(training),
    'damaged.csv': csv(training, (text) => (/ing\.|ful\.|ever|ent/.test(text) ? 'bad' : 'good')),
  });
  const fit = (name) => `fit:${path.join(folder, `${name}.csv`)}`;
  const gate = await frozen(rowsOf(reviews(['ending', 'music', 'story']), labelOf), fit('few'));
  expect(readBaseline(gate.baselineFile).model).toBe('fit:few.csv');

  expect(await gate(fit('few'))).toMatchObject({ outcome: 'passed', newFailures: [] });
  const better = await gate(fit('all'));
  expect(better.outcome).toBe('passed');
  expect(overall(better, 'perturbed').change.value).toBeGreaterThan(0);
  expect(better.newFailures.length).toBeGreaterThan(0);
  const worse = await gate(fit('damaged'));
  expect([worse.outcome, overall(worse, 'clean').outcome]).toEqual(['failed', 'fell']);
});

test('a checkpoint that is as right as before, but more brittle, fails', async () => {
  const texts = product(
    ['story', 'sound', 'hour', 'half', 'look', 'origin'],
    ['best', 'first', 'super', 'with the best sound', 'in the first half', 'with the story', 'an hour'],
    (noun, rest) => `the ${noun} is ${rest}`,
  );
  const folder = copyOfTinyModel();
  const model = await open(folder);
  const answers = new Map();
  for (const text of texts) answers.set(text, (await predict(model, text)).prediction);
  const gate = await frozen(
    rowsOf(texts, (text) => answers.get(text)),
    folder,
  );

  // The rows are whole words, so only a variant has a piece of one.
  const file = path.join(folder, 'model.safetensors');
  const weights = readFileSync(file);
  const start = 8 + Number(weights.readBigUInt64LE());
  const header = JSON.parse(weights.subarray(8, start).toString());
  const { shape, data_offsets: offsets } = header['bert.embeddings.word_embeddings.weight'];
  const pieces = readFileSync(path.join(folder, 'vocab.txt'), 'utf8').split('\n');
  for (const id of pieces.keys().filter((id) => pieces[id].startsWith('##')))
    for (let channel = 0; channel < shape[1]; channel++)
      weights.writeFloatLE(channel === 0 ? 100 : 0, start + offsets[0] + 4 * (id * shape[1] + channel));
  writeFileSync(file, weights);

  const result = await gate(folder);
  expect(overall(result, 'clean')).toMatchObject({ after: { value: 1 }, outcome: 'passed' });
  expect([result.outcome, overall(result, 'perturbed').outcome]).toEqual(['failed', 'fell']);
  expect(result.newFailures[0].edits).toMatch(/→|\+/);
});

test('every text is asked afresh, even of an endpoint with a version', async () => {
  const model = await endpointOf();
  const gate = await frozen(MOODS, model.url, { settings: { version: 'one' } });
  const before = model.sent().length;
  expect((await gate(model.url)).outcome).toBe('passed');
  expect(new Set(model.sent().slice(before)).size).toBe(MOODS.length * (1 + CHOICES.variants));
  model.answer = () => scoredMoods('');
  expect((await gate(model.url)).problems).toContainEqual(expect.stringContaining('on "happy" fell'));
});

test('a model gains nothing by failing, abstaining or forgetting a label', async () => {
  const model = await endpointOf();
  const gate = await frozen(MOODS, model.url);
  const baseline = readFileSync(gate.baselineFile, 'utf8');
  const perturbed = (result) => overall(result, 'perturbed').after.value;
  const isHard = (text) => !NOTES.includes(text) && !/\b(wonder|dread)ful\b/.test(text);

  model.answer = (text) => (isHard(text) ? undefined : scoredMoods(text));
  const erring = await gate(model.url, { update: true }, { batchSize: 1 });
  expect(perturbed(erring)).toBeLessThan(perturbed(gate.first));
  expect(erring.coverage.missed['in error']).toBeGreaterThan(2);
  expect(erring.outcome).toBe('failed');
  expect(readFileSync(gate.baselineFile, 'utf8')).toBe(baseline);

  model.answer = scoredMoods;
  expect((await gate(model.url, {}, { abstainBelow: 0.85 })).outcome).toBe('failed');

  model.answer = () => ['sad', 'angry'].map((label, rank) => ({ label, score: 0.9 - 0.8 * rank }));
  const forgetful = await gate(model.url, { maxSkipped: 1 }, { retries: 0 });
  expect(forgetful.coverage.missed).toEqual({ 'with a label unknown to the model': 10 });
  expect([forgetful.outcome, overall(forgetful, 'clean').after.value]).toEqual(['failed', 0.5]);
});

test('a spent budget and rows without a baseline count against coverage, not accuracy', async () => {
  const model = await endpointOf();
  const gate = await frozen(MOODS, model.url);
  const spent = await gate(model.url, {}, { maxQueries: model.sent().length + 50, batchSize: 1 });
  expect(spent.coverage.missed['out of budget']).toBeGreaterThan(9);
  expect(spent.problems).toEqual([expect.stringContaining('--max-skipped')]);
  expect(overall(spent, 'clean').after.value).toBe(1);

  writeFileSync(
    gate.baselineFile,
    readFileSync(gate.baselineFile, 'utf8').split('\n').slice(0, -4).join('\n'),
  );
  expect(await gate(model.url)).toMatchObject({
    outcome: 'failed',
    coverage: { missed: { 'not in the baseline': 3 } },
  });
  expect((await gate(model.url, { maxSkipped: 0.15 })).outcome).toBe('passed');
  expect((await gate(model.url, { maxSkipped: 0.15, minPerturbed: 0.99 })).problems).toEqual([
    expect.stringContaining('under --min-perturbed'),
  ]);
  await expect(gate(model.url, { update: true, limit: 3 })).rejects.toThrow('Leave out --limit');
});

test("a number is judged by the baseline's tolerance, until an update accepts another", async () => {
  const scoreOf = (text) => (moodOf(text) === 'happy' ? 50 : 10) + text.length;
  const { url } = await endpointOf((text) => scoreOf(text) + 1.5);
  const rows = rowsOf(NOTES, (text) => String(scoreOf(text)));
  const gate = await frozen(rows, url, { task: 'regression', settings: { tolerance: 2 } });
  const cleanWith = async (...run) => overall(await gate(url, ...run), 'clean').after.value;
  expect(await cleanWith({}, {})).toBe(1);
  await expect(gate(url, {}, { tolerance: 9 })).rejects.toThrow('scored with a tolerance of 2');
  await gate(url, { update: true }, { tolerance: 1 });
  expect(await cleanWith({}, {})).toBe(0);
});

test('the files survive a Windows checkout, and a damaged or newer one is refused', async () => {
  const { url } = await endpointOf();
  const gate = await frozen(MOODS, url);
  const result = await gate(url);
  for (const file of [gate.file, gate.baselineFile])
    writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').trimEnd().replaceAll('\n', '\r\n')}`);
  expect(await gate(url)).toEqual(result);

  const source = readFileSync(gate.file, 'utf8');
  writeFileSync(gate.file, source.replace('"version":1', '"version":2,"more":1'));
  await expect(gate(url)).rejects.toThrow('needs a newer Flipword');
  writeFileSync(gate.file, `${source}\n<<<<<<< HEAD`);
  await expect(gate(url)).rejects.toThrow('line 22: it is not JSON');
});

test('a suite and a baseline in the first format still match', async () => {
  const { url } = await endpointOf();
  const folder = folderWith({
    'a.suite': `{"version":1,"choices":{"file":"a.csv","seed":0,"variants":1,"rewordings":false},"rowsHash":"0","termsHash":"0"}
{"text":"A wonderful day","label":"happy","field":"text","variants":[{"kind":"typo","edits":[[2,11,"wonderfull"]]}]}`,
    'a.baseline': `{"version":1,"model":"old"}\n{"id":"989e07e4fb829db7","clean":1,"variants":"1"}`,
  });
  const { newFailures } = await testSuite(registry, locateModel(url, '.'), path.join(folder, 'a.suite'));
  expect(newFailures).toMatchObject([{ text: 'A wonderfull day', expected: 'happy', answer: 'sad (80%)' }]);
});

test("a row's variants are fair, keep to the project's terms, and depend on no other row", async () => {
  const rows = rowsOf(
    ['The Acme parcel is very big, and it did not arrive quickly.', ...NOTES.slice(0, 2)],
    moodOf,
  );
  const terms = { protectedWords: ['acme'], without: ['link'], notSame: [['big', 'large']], language };
  const choices = { ...CHOICES, variants: 8, rewordings: true };
  const [row] = (await freezeSuite(rows.slice(0, 1), CLASSIFIER, choices, terms)).rows;
  expect((await freezeSuite(rows.toReversed(), CLASSIFIER, choices, terms)).rows[2]).toEqual(row);

  const texts = row.variants.map((variant) => exampleOf(row, variant).text);
  expect(new Set([row.text, ...texts]).size).toBe(9);
  expect(row.variants.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['typo', 'synonym']));
  for (const text of texts) {
    expect(text).toMatch(/^(?!.*(large|https|@)).*Acme/);
    expect((await judge(language, row.text, text)).valid).toBe(true);
  }
});

test('marked entities move with the edits, and answers and the other text of a pair stay', async () => {
  const text = 'Yesterday evening Ada Lovelace walked around London.';
  const entities = [
    { start: 18, end: 30, type: 'PER' },
    { start: 45, end: 51, type: 'LOC' },
  ];
  const tagged = { ...looseExample(text), entities, isTagged: true };
  const gate = await frozen([tagged], tinyModel('electra-tags'), { task: 'entities' });
  expect(gate.first.coverage).toMatchObject({ missed: {}, answered: 4 });
  const [row] = readSuite(gate.file).rows;
  for (const variant of row.variants.map((each) => exampleOf(row, each)))
    expect(variant.entities.map(({ start, end }) => variant.text.slice(start, end))).toEqual([
      'Ada Lovelace',
      'London',
    ]);

  const fields = { question: 'Where did she walk?', context: text };
  const asked = { ...looseExample(text, 'London'), field: 'context', pair: Object.keys(fields), fields };
  const answering = await frozen([asked], tinyModel('roberta-answers'), { task: 'answer' });
  expect(answering.first.coverage).toMatchObject({ missed: {}, answered: 4 });
  const [pair] = readSuite(answering.file).rows;
  for (const variant of pair.variants.map((each) => exampleOf(pair, each)))
    expect(variant.fields).toEqual({ ...fields, context: expect.stringContaining('London') });
});

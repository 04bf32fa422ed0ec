import { describe, expect, onTestFinished, test } from 'vitest';
import {
  attack,
  DEMONSTRATION_MODEL,
  locateModel,
  ModelRegistry,
  predict,
  readDataSet,
  typoSensitivity,
} from '../../server';
import { variantOf } from '../../server/text/edits';
import { REVIEWS, tinyModel } from '../support/files';
import { subject, useModels } from '../support/models';

const { open } = useModels();
const examples = (await readDataSet(REVIEWS)).examples.slice(0, 10);
const attackAll = (model, options) => Promise.all(examples.map((example) => attack(model, example, options)));

describe.each([
  ['typos', 2],
  ['evasion', 3],
  ['pruthi', 1],
  ['deepwordbug', Infinity],
])('%s on the default model', (recipe, maxEdits) => {
  test('its flips follow from their edits, keep to the limit, and replay', async () => {
    const model = await open();
    const results = await attackAll(model, { recipe, variants: 3 });
    expect(results.filter(({ outcome }) => outcome === 'flipped').length).toBeGreaterThanOrEqual(3);
    for (const [row, { prediction, variants }] of results.entries()) {
      for (const variant of variants) {
        expect(variantOf(examples[row].text, variant.edits).text).toBe(variant.text);
        expect(variant.edits.length).toBeLessThanOrEqual(maxEdits);
        expect(variant.edits[0].field).toBe('review');
        expect(variant.prediction).not.toBe(prediction);
        expect((await predict(model, variant.text)).prediction).toBe(variant.prediction);
      }
    }
  });

  test('it keeps to its budget', async () => {
    const results = await attackAll(await open(), { recipe, budget: 6 });
    expect(Math.max(...results.map(({ queries }) => queries))).toBe(6);
    expect(results.map(({ outcome }) => outcome)).toContain('budget');
  });

  test("a row's result does not depend on its neighbours or on the cache", async () => {
    const together = await attackAll(await open(), { recipe, variants: 3 });
    const fresh = new ModelRegistry();
    onTestFinished(() => fresh.close());
    const model = await fresh.open(locateModel(DEMONSTRATION_MODEL, '.'));
    const essence = ({ outcome, queries, variants }) => [outcome, queries, variants.map(({ text }) => text)];
    for (const row of [7, 3, 1]) {
      expect(essence(await attack(model, examples[row], { recipe, variants: 3 }))).toEqual(
        essence(together[row]),
      );
    }
  });
});

test('one-edit typos finds the rows that trying every slip flips', async () => {
  const model = await open();
  const exhaustive = await Promise.all(
    examples.map((example) => typoSensitivity(model, example, { sample: Infinity })),
  );
  const results = await attackAll(model, { recipe: 'typos', maxEdits: 1 });
  expect(results.map(({ outcome }) => outcome === 'flipped')).toEqual(
    exhaustive.map(({ flipRate }) => flipRate > 0),
  );
});

test('a wrong answer, a text without words and a target already met are not attacked', async () => {
  const model = await open();
  const outcomeOf = async (text, options) => (await attack(model, subject(text), options)).outcome;
  expect(await outcomeOf('A lovely film.', { expected: 'negative' })).toBe('wrong');
  expect(await outcomeOf('ok :) 42', { recipe: 'typos' })).toBe('skipped');
  expect(await outcomeOf('A lovely film.', { target: 'positive' })).toBe('skipped');
  await expect(outcomeOf('A lovely film.', { target: 'happy' })).rejects.toThrow(
    'Choose one of: NEGATIVE, POSITIVE',
  );
});

test('a targeted attack on three labels reaches only its target', async () => {
  const model = await open(tinyModel('roberta'));
  const reached = new Set();
  for (const target of model.labels) {
    const variants = (await attackAll(model, { recipe: 'typos', target, maxEdits: 4 })).flatMap(
      (result) => result.variants,
    );
    expect(variants.filter(({ prediction }) => prediction !== target)).toEqual([]);
    if (variants.length > 0) reached.add(target);
  }
  expect(reached.size).toBeGreaterThan(0);
});

test('words past the input limit are left alone, and named', async () => {
  const model = await open(tinyModel());
  const text = 'Three hours of people whispering. '.repeat(20);
  const { unread, words } = await typoSensitivity(model, subject(text));
  expect(unread.end).toBe(text.length);
  expect(words.length).toBeGreaterThan(5);
  expect(words.at(-1).end).toBeLessThanOrEqual(unread.start);
  expect((await attack(model, subject(text))).unread).toEqual(unread);
});

test('an attack stops when it is cancelled', async () => {
  const text = 'A warm, wise and wonderful film with splendid acting. '.repeat(30);
  await expect(
    attack(await open(), subject(text), { signal: AbortSignal.timeout(100) }),
  ).rejects.toMatchObject({ name: 'TimeoutError' });
});

// What holds for every published recipe.
import { distance } from 'fastest-levenshtein';
import { describe, expect, test } from 'vitest';
import { attack, keepsTo, predict, publishedRecipes } from '../../server';
import { STOP_WORDS } from '../../server/language/stopWords';
import { variantOf } from '../../server/text/edits';
import { brittleModel, brittleWriter, spied } from '../support/brittle';
import { tinyModel } from '../support/files';
import { subject, useModels } from '../support/models';

const { open, language } = useModels();
const LINK = 'https://example.com/great-film';
/** 15 words, where the link counts as four. */
const TEXT = `Susan does not love 12 awful big films because Acme definitely ${LINK}`;
const TERMS = { language, protectedWords: ['acme'], judge: false };

/** `words`: the most that may change in TEXT. `characters`: the greatest edit distance. */
const LIMITS = {
  pruthi: { words: 1 },
  deepwordbug: { characters: 30 },
  textfooler: {},
  textbugger: {},
  bae: {},
  'bert-attack': { words: 6 },
  clare: { editsStopWords: true },
  a2t: { words: 4, needs: 'gradients' },
  alzantot: { words: 3 },
  'faster-alzantot': { words: 3 },
  iga: { words: 3 },
  pso: {},
  kuleshov: { words: 8 },
  hotflip: { words: 2, needs: 'gradients' },
  checklist: { editsStopWords: true },
  pwws: {},
  leap: { words: 3 },
  'input-reduction': { editsStopWords: true },
  'bad-characters': { words: 1, editsStopWords: true },
  morpheus: { needs: 'writer' },
  seq2sick: { characters: 30, needs: 'writer' },
  ...Object.fromEntries(
    ['swap', 'middle', 'random', 'key', 'natural'].map((kind) => [`noise-${kind}`, { editsStopWords: true }]),
  ),
};

/** The default model, with a threshold that the text only just reaches. */
async function onTheEdge(text) {
  const model = await open();
  const { scores } = await predict(model, text);
  return { ...spied(model), decision: { thresholds: { POSITIVE: scores.POSITIVE - 1e-7 } } };
}

test('the table has every recipe', () => {
  expect(Object.keys(LIMITS)).toEqual(Object.keys(publishedRecipes));
});

describe.each(Object.entries(LIMITS))(
  '%s',
  (recipe, { words = Infinity, characters = Infinity, ...traits }) => {
    const victim = async (text, lead) =>
      traits.needs === 'gradients'
        ? spied(await open(tinyModel()))
        : (traits.needs === 'writer' ? brittleWriter : brittleModel)(text, lead);

    test('every text that it asks keeps to its limits and its budget, and a seed asks the same again', async () => {
      const [model, again] = [await victim(TEXT, 30), await victim(TEXT, 30)];
      const options = { ...TERMS, recipe, budget: 120, seed: 3 };
      const result = await attack(model, subject(TEXT), options);
      expect(result.queries).toBe(model.asked.length + 1);
      expect(result.queries).toBeGreaterThan(1);
      expect(result.queries).toBeLessThanOrEqual(120);

      const before = TEXT.split(' ');
      for (const text of model.asked) {
        expect(text).toMatch(/\bAcme\b/);
        expect(text).toContain(LINK);
        expect(distance(TEXT, text)).toBeLessThanOrEqual(characters);
        const after = text.split(' ');
        if (!traits.editsStopWords)
          expect(after).toEqual(expect.arrayContaining(before.filter((word) => STOP_WORDS.has(word))));
        expect(after.filter((word, index) => word !== before[index]).length).toBeLessThanOrEqual(words);
      }
      // The first deletion of a reduction has been a probe already.
      if (recipe !== 'input-reduction') expect(new Set(model.asked).size).toBe(model.asked.length);

      expect(await attack(again, subject(TEXT), options)).toEqual(result);
      expect(again.asked).toEqual(model.asked);
      if (result.queries > 2)
        expect(await attack(again, subject(TEXT), { ...options, budget: 2 })).toMatchObject({ queries: 2 });
    });

    test('what it finds follows from its edits, replays, and has a validity', async () => {
      const text = traits.needs === 'gradients' ? 'The movie is big and quick.' : TEXT;
      const model =
        traits.needs === 'gradients'
          ? await onTheEdge(text)
          : await victim(text, recipe === 'kuleshov' ? 0.9 : 0.4);
      const result = await attack(model, subject(text), { ...TERMS, recipe, judge: true, budget: 200 });
      const outcomes = { 'input-reduction': ['reduced'], kuleshov: ['flipped', 'lowered'] }[recipe] ?? [
        'flipped',
      ];
      expect(outcomes).toContain(result.outcome);
      for (const variant of result.variants) {
        expect(variantOf(text, variant.edits).text).toBe(variant.text);
        expect((await predict(model, variant.text)).prediction).toBe(variant.prediction);
        expect(variant.prediction === result.prediction).toBe(variant.isFlip === false);
        expect(variant.validity).toBeGreaterThanOrEqual(0);
      }
    });

    test('it gets through long words and 900 words', async () => {
      const opening = `A ${'wonderful'.repeat(11)} and ${'x'.repeat(5000)} film.`;
      const text = `${opening} ${'It is what it is, and Susan does not love it as she did before. '.repeat(60)}`;
      const model = await victim(text, 2000);
      // A search that ranks the words must get past its probes.
      const probes =
        publishedRecipes[recipe].search.part !== 'importance' ? 0 : traits.editsStopWords ? 904 : 183;
      const { queries } = await attack(model, subject(text), { ...TERMS, recipe, budget: probes + 20 });
      expect(queries).toBeGreaterThan(1);
      expect(queries).toBeLessThanOrEqual(probes + 20);
    });
  },
);

test('without a budget, a long text still ends, and says why', async () => {
  const text = 'Wonderful acting rescues this tedious story. '.repeat(150);
  expect(await attack(brittleModel(text, 30), subject(text), { recipe: 'pruthi' })).toMatchObject({
    outcome: 'budget',
    queries: 600,
  });
});

test('a reduction keeps the answer of a real model', async () => {
  const result = await attack(await open(), subject('A sometimes tedious film'), {
    recipe: 'input-reduction',
  });
  expect(result).toMatchObject({
    outcome: 'reduced',
    variants: [{ prediction: result.prediction, isFlip: false }],
  });
  expect(result.variants[0].text.trim()).toBe('tedious');
});

test("textbugger's limit lets a typo into the key word of a short sentence", async () => {
  const edits = [{ field: 'text', start: 12, end: 19, replacement: 'tedoius', kind: 'transposition' }];
  const { constraints } = publishedRecipes.textbugger;
  expect(await keepsTo(subject('a sometimes tedious film .'), edits, constraints, { language })).toBe(true);
});

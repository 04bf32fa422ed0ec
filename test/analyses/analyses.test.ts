import { expect, test } from 'vitest';
import { outOfDistribution, readDataSet, typoSensitivity } from '../../server';
import { referenceFor } from '../../server/analyses/outOfDistribution';
import { recipeNamed } from '../../server/attack/recipes';
import { searchSpace } from '../../server/attack/space';
import { REVIEWS } from '../support/files';
import { subject, useModels } from '../support/models';

const { open, registry } = useModels();

test('typo sensitivity counts the slips that flip at full precision', async () => {
  const model = await open();
  const text = 'A truly charming film.';
  const { words, flipRate } = await typoSensitivity(model, subject(text), { sample: Infinity });

  const space = searchSpace(subject(text), recipeNamed('typos').stages[0], {
    read: { start: 0, end: text.length },
    maxEdits: 1,
    seed: 0,
  });
  const slips = space
    .extend({ text, edits: [] }, space.editsOf(space.words[1]))
    .map((variant) => variant.text);
  const flips = (await model.predict(slips)).filter(
    ({ logProbabilities: [negative, positive] }) => negative > positive,
  ).length;
  expect(flips).toBeGreaterThan(0);
  expect(words[1]).toEqual({ start: 8, end: 16, tried: slips.length, flips });

  const total = (key) => words.reduce((sum, word) => sum + word[key], 0);
  expect(flipRate).toBe(total('flips') / total('tried'));
  const sampled = await typoSensitivity(model, subject(text), { sample: 60 });
  expect(sampled.words.map(({ tried }) => tried)).toEqual(
    words.map(({ tried }) => Math.round((60 * tried) / total('tried'))),
  );
});

test('a delivery complaint is out of distribution among film reviews', async () => {
  const model = await registry.openSentenceModel();
  const texts = (await readDataSet(REVIEWS)).examples.map(({ text }) => text);
  const measure = (text) => outOfDistribution(model, text, referenceFor(text, texts));
  expect((await measure(texts.at(-1))).flagged).toBe(true);

  const usual = await measure('The plot falls apart in the final act.');
  expect(usual).toMatchObject({ flagged: false, compared: texts.length - 1 });
  expect(usual.neighbours[0].similarity).toBeLessThan(0.99);
});

test('a handful of rows is too few to compare with', () => {
  expect(referenceFor('a', [...'abcdef'.repeat(10)])).toBeUndefined();
});

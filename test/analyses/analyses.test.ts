import { expect, test } from 'vitest';
import { predict, typoSensitivity, wordImportance } from '../../server';
import { recipeNamed } from '../../server/attack/recipes';
import { searchSpace } from '../../server/attack/space';
import { subject, useModels } from '../support/models';

const { open } = useModels();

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
  for (const [index, { tried }] of words.entries())
    expect(Math.abs(sampled.words[index].tried - (60 * tried) / total('tried'))).toBeLessThan(1.5);
});

test('a sample that stops early is quick where the rate is plain, and close to the truth', async () => {
  const text = 'Nobody expected such wonderful acting from these amateurs';
  const model = {
    labels: ['no', 'yes'],
    readSpan: async () => ({ start: 0, end: text.length }),
    predict: async (texts) =>
      texts.map((each) => ({ kind: 'label', label: each.includes(model.word) ? 'yes' : 'no' })),
  };
  const sample = async (word, options) => {
    const { flipRate, words } = await typoSensitivity(Object.assign(model, { word }), subject(text), options);
    return { flipRate, tried: words.reduce((sum, { tried }) => sum + tried, 0) };
  };
  expect(await sample(' ', { against: 0.1 })).toEqual({ flipRate: 0, tried: 24 });
  const truth = await sample('wonderful', { sample: Infinity });
  for (let seed = 0; seed < 20; seed++) {
    const { flipRate, tried } = await sample('wonderful', { against: 0.1, seed });
    expect(tried).toBeLessThanOrEqual(48);
    expect(Math.abs(flipRate - truth.flipRate)).toBeLessThan(0.06);
  }
});

test('the word that carries the answer is the most important', async () => {
  const text = 'The plot is dreadful from the start.';
  const parts = await wordImportance(await open(), subject(text));
  const [{ start, end }] = parts.sort((a, b) => b.effect - a.effect);
  expect(text.slice(start, end)).toBe('dreadful');
});

test('gradients choose the words of a long text, and what is said without each is the real answer', async () => {
  const model = await open();
  const filler = 'We took the bus into town and bought two tickets at the door. '.repeat(5);
  const text = `${filler}The film was wonderful. We walked home.`;
  const parts = await wordImportance(model, subject(text));
  const [{ start, end, method, without }] = parts.sort((a, b) => b.effect - a.effect);
  expect([text.slice(start, end), method]).toEqual(['wonderful', 'gradients']);
  expect(without).toEqual(await predict(model, text.replace('wonderful', '')));

  const [sentence] = await wordImportance({ ...model, gradients: undefined }, subject(text));
  expect(sentence).toMatchObject({ start: 0, end: text.indexOf('.') + 1, method: 'sentences' });
});

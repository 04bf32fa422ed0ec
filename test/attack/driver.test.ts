import { expect, test } from 'vitest';
import { attack } from '../../server';
import { drive } from '../../server/attack/driver';
import { goalFor } from '../../server/attack/goals';
import { variantOf } from '../../server/text/edits';
import { subject } from '../support/models';

const outputOf = (margin) => ({
  kind: 'scores',
  labels: ['held', 'flipped'],
  logProbabilities: [0, margin].map((logit) => logit - Math.log1p(Math.exp(margin))),
});

/** A model whose two precisions disagree on cue, which no real one does. */
const scripted = (marginOf) => ({
  name: 'scripted',
  labels: ['held', 'flipped'],
  readSpan: async ({ text }) => ({ start: 0, end: text.length }),
  predict: async (texts, { approximate }) => texts.map((text) => outputOf(marginOf(text, approximate))),
});

function run(model, batches, changes = {}) {
  const search = function* () {
    for (const batch of batches) yield batch;
  };
  const defaults = {
    subject: subject('ab'),
    output: outputOf(-5),
    goal: goalFor({}, outputOf(-5)),
    space: {},
    shrinks: false,
    wanted: 5,
    budget: Infinity,
  };
  return drive({ ...defaults, model, search, ...changes });
}
const query = (text) => ({ text, edits: [] });

test('full precision has the last word on apparent flips and on near misses', async () => {
  const margins = { mirage: [2, -0.1], near: [-0.4, 0.3], real: [3, 3], probe: [3, 3] };
  const model = scripted((text, approximate) => margins[text][approximate ? 0 : 1]);
  const { flips } = await run(model, [
    [query('mirage'), query('near'), query('real'), { ...query('probe'), isProbe: true }],
  ]);
  expect(flips.map(({ text, prediction }) => [text, prediction])).toEqual([
    ['real', 'flipped'],
    ['near', 'flipped'],
  ]);
});

test('the budget cuts a batch short, and counts the first prediction', async () => {
  const model = scripted((text) => (text === 'c' ? 1 : -5));
  const batch = ['a', 'b', 'c'].map(query);
  expect(await run(model, [batch], { budget: 3 })).toMatchObject({
    flips: [],
    queries: 3,
    isBudgetSpent: true,
  });
  expect(await run(model, [batch], { budget: 4 })).toMatchObject({
    flips: [{ text: 'c' }],
    isBudgetSpent: false,
  });
});

test('a needless edit is dropped where the recipe asks', async () => {
  const model = scripted((text) => (text.includes('Y') ? 1 : -5));
  const both = variantOf('ab', [
    { start: 0, end: 1, replacement: 'X' },
    { start: 1, end: 2, replacement: 'Y' },
  ]);
  expect((await run(model, [[both]], { shrinks: true })).flips[0].text).toBe('aY');
  expect((await run(model, [[both]])).flips[0].text).toBe('XY');
});

test('typos adds a second edit only when one is not enough', async () => {
  const needsBoth = scripted(
    (text) => 3 - 4 * ['quick', 'brown'].filter((word) => text.split(' ').includes(word)).length,
  );
  const text = 'some quick brown foxes';
  expect((await attack(needsBoth, subject(text), { recipe: 'typos', maxEdits: 1 })).outcome).toBe('held');
  const [{ edits }] = (await attack(needsBoth, subject(text), { recipe: 'typos' })).variants;
  expect(edits.map(({ start, end }) => text.slice(start, end))).toEqual(['quick', 'brown']);
});

test('without scores, the search still finds the two words that must both change', async () => {
  const text = 'some very quick little brown foxes jump over those sleeping dogs';
  const model = {
    ...scripted(() => 0),
    isLabelOnly: true,
    predict: async (texts) =>
      texts.map((each) => ({ kind: 'label', label: /\b(quick|sleeping)\b/.test(each) ? 'held' : 'flipped' })),
  };
  const { variants, queries } = await attack(model, subject(text), { recipe: 'typos' });
  expect(variants[0].edits.map(({ start, end }) => text.slice(start, end))).toEqual(['quick', 'sleeping']);
  expect(queries).toBeLessThan(300);
});

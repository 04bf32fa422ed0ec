import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { goalFor } from '../../server/attack/goals';
import { withDecision } from '../../server/models/decision';
import { outputOf } from '../../server/models/model';
import { isRight, predictionOf } from '../../server/models/prediction';
import { SEEDED } from '../support/properties';

const labels = ['clean', 'rude', 'toxic'];
const modelOf = (task, decision, fileLabels = []) =>
  withDecision({ name: 'm', task, labels, cacheKey: '' }, decision, () => fileLabels);
const scores = (...chances) => outputOf('single-label', labels, chances.map(Math.log));
const tags = (...chances) =>
  outputOf(
    'multi-label',
    labels,
    chances.map((chance) => Math.log(chance / (1 - chance))),
  );
const number = (value) => ({ kind: 'number', value });
/** Undefined if the first answer is not attacked at all. */
const flips = (model, from, to, target) => goalFor(model, from, target)?.(to).met;

test.each([
  [{}, [0.5, 0.2, 0.3], 'clean'],
  [{ thresholds: { TOXIC: 0.25 } }, [0.5, 0.2, 0.3], 'toxic'],
  [{ thresholds: { toxic: 0.9 } }, [0.05, 0.15, 0.8], 'rude'],
  [{ thresholds: { clean: 0.6, rude: 0.6, toxic: 0.6 } }, [0.5, 0.2, 0.3], 'abstain'],
  [{ abstainBelow: 0.6 }, [0.5, 0.2, 0.3], 'abstain'],
  [{ abstainBelow: 0.6 }, [0.7, 0.2, 0.1], 'clean'],
  [{ abstainBelow: 0.6, thresholds: { toxic: 0.25 } }, [0.5, 0.2, 0.3], 'toxic'],
])('under %j, %j is %s', (decision, chances, answer) => {
  expect(predictionOf(modelOf('single-label', decision), scores(...chances)).prediction).toBe(answer);
});

test('a goal is met just when the answer changes, and its margin agrees', async () => {
  const chance = fc.integer({ min: 1, max: 98 }).map((percent) => (percent + 0.37) / 100);
  const logits = fc
    .uniqueArray(fc.integer({ min: -60, max: 60 }), { minLength: 3, maxLength: 3 })
    .map((values) => values.map((value) => value / 9 + 0.01));
  const thresholds = fc.dictionary(fc.constantFrom(...labels), chance);
  const task = fc.constantFrom('single-label', 'multi-label');
  await fc.assert(
    fc.property(
      task,
      thresholds,
      fc.option(chance, { nil: undefined }),
      logits,
      logits,
      (task, thresholds, floor, first, second) => {
        const model = modelOf(task, {
          thresholds,
          abstainBelow: task === 'single-label' ? floor : undefined,
        });
        const [before, after] = [first, second].map((each) => outputOf(task, labels, each));
        const { met, margin } = goalFor(model, before)(after);
        expect(met).toBe(predictionOf(model, before).prediction !== predictionOf(model, after).prediction);
        expect(margin >= 0).toBe(met);
      },
    ),
    SEEDED,
  );
});

test('labels that count as the same neither flip nor disagree', () => {
  const model = modelOf('single-label', { same: [['rude', 'Toxic']] });
  const [clean, rude, toxic] = [scores(0.8, 0.1, 0.1), scores(0.1, 0.8, 0.1), scores(0.1, 0.1, 0.8)];
  expect([flips(model, toxic, rude), flips(model, toxic, clean), flips(model, toxic, rude, 'rude')]).toEqual([
    false,
    true,
    undefined,
  ]);
  expect(['rude', 'clean'].map((label) => isRight(model, predictionOf(model, toxic), label))).toEqual([
    true,
    false,
  ]);
});

test('a direction leaves other flips and other rows alone', () => {
  const model = modelOf('single-label', { from: ['toxic'], to: ['clean'] });
  const [clean, rude, toxic] = [scores(0.8, 0.1, 0.1), scores(0.1, 0.8, 0.1), scores(0.1, 0.1, 0.8)];
  expect([
    flips(model, toxic, clean),
    flips(model, toxic, rude),
    flips(model, rude, clean),
    flips(model, clean, toxic),
  ]).toEqual([true, false, undefined, undefined]);
});

test('several labels each have their own threshold, and a direction', () => {
  const both = tags(0.1, 0.7, 0.9);
  const model = modelOf('multi-label', {});
  expect(predictionOf(model, both).prediction).toBe('rude, toxic');
  expect(
    predictionOf(modelOf('multi-label', { thresholds: { rude: 0.8, toxic: 0.95 } }), both).prediction,
  ).toBe('none');
  expect(['toxic, rude', 'toxic'].map((label) => isRight(model, predictionOf(model, both), label))).toEqual([
    true,
    false,
  ]);

  const changes = [tags(0.1, 0.3, 0.9), tags(0.1, 0.7, 0.3), tags(0.1, 0.3, 0.3)];
  const under = (decision) => changes.map((after) => flips(modelOf('multi-label', decision), both, after));
  expect(under({ from: ['toxic'] })).toEqual([false, true, true]);
  expect(under({ to: ['none'] })).toEqual([false, false, true]);
  expect(under({ same: [['rude', 'toxic']] })).toEqual([false, false, true]);
});

test("a number flips by moving a quarter of the file's range, or out of its band", () => {
  const stars = modelOf('regression', {}, ['1', '5']);
  expect([3.9, 4, 2].map((value) => flips(stars, number(3), number(value)))).toEqual([false, true, true]);
  expect(flips(modelOf('regression', { tolerance: 1, to: ['Lower'] }), number(3), number(5))).toBe(false);
  expect(['3.5', '5'].map((label) => isRight(stars, predictionOf(stars, number(3)), label))).toEqual([
    true,
    false,
  ]);

  const banded = modelOf('regression', { thresholds: { high: 4, fair: 2 } });
  expect([1, 2, 4.5].map((value) => predictionOf(banded, number(value)).prediction)).toEqual([
    'none',
    'fair',
    'high',
  ]);
  expect([2.1, 4].map((value) => flips(banded, number(3.9), number(value)))).toEqual([false, true]);
});

test.each([
  ['single-label', { thresholds: { nasty: 0.5 } }, 'has no label "nasty"'],
  ['single-label', { thresholds: { toxic: 80 } }, 'between 0 and 1'],
  ['single-label', { tolerance: 1 }, 'does not give a number'],
  ['single-label', { to: ['abstain'] }, 'has no label "abstain"'],
  ['multi-label', { abstainBelow: 0.5 }, 'does not choose one label'],
])('a %s model refuses %j', (task, decision, message) => {
  expect(() => modelOf(task, decision)).toThrow(message);
});

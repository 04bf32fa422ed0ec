import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureRate } from '../../bench/retraining';
import { lowerBound, momentsOf, upperBound } from '../../server/statistics';
import { figuresOf } from '../../server/workspace/gate/figures';
import { judgeFigures } from '../../server/workspace/gate/verdict';
import { SEEDED } from '../support/properties';

const repeated = (count, value) => Array.from({ length: count }, () => value);
const row = (label, before, after) => ({
  labels: [label],
  before: { clean: before },
  after: { clean: after },
});
const judged = (rows, limits) => judgeFigures(figuresOf(rows, ['clean']), limits);
const fallen = (rows, limits) =>
  judged(rows, limits).figures.flatMap(({ outcome, label = 'overall' }) => (outcome === 'fell' ? label : []));

test("on zeros and ones the interval is Clopper and Pearson's", () => {
  const moments = momentsOf([...repeated(7, 1), ...repeated(13, 0)], 0);
  expect(lowerBound(moments, 0.025)).toBeCloseTo(0.1539, 4);
  expect(upperBound(moments, 0.025)).toBeCloseTo(0.5922, 4);
});

test('an interval holds its mean, stays in range, and is never empty', async () => {
  const difference = fc.integer({ min: -8, max: 8 }).map((eighths) => eighths / 8);
  const equal = fc.tuple(fc.integer({ min: 1, max: 5000 }), difference).map((pair) => repeated(...pair));
  await fc.assert(
    fc.property(fc.oneof(fc.array(difference, { minLength: 1 }), equal), (values) => {
      const moments = momentsOf(values, -1);
      const bounds = [-1, lowerBound(moments, 0.025), moments.mean, upperBound(moments, 0.025), 1];
      expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
      expect(bounds[3]).toBeGreaterThan(bounds[1]);
    }),
    SEEDED,
  );
});

test('losing every row fails once the sign test says so, and no sooner', () => {
  expect(fallen(repeated(4, row('a', 1, 0)))).toEqual([]);
  expect(fallen(repeated(5, row('a', 1, 0)))).toEqual(['overall']);
});

test('a collapse in one label fails a model that is better overall, and a shifted border does not', () => {
  const gains = [...repeated(300, row('common', 0, 1)), ...repeated(700, row('common', 1, 1))];
  expect(fallen([...gains, ...repeated(8, row('rare', 1, 0))])).toEqual(['rare']);
  const shifted = [...gains, ...repeated(30, row('other', 1, 0)), ...repeated(970, row('other', 1, 1))];
  expect(fallen(shifted)).toEqual([]);
  expect(fallen(shifted, { maxLabelDrop: 0 })).toEqual(['other']);
  expect(judged([...gains, ...repeated(3, row('rare', 1, 0))]).smallLabels).toEqual(['rare']);
});

test.each([
  [{ rows: 12 }],
  [{ rows: 200 }],
  [{ rows: 200, labels: 12, churn: 1 }],
  [{ rows: 200, dropOf: () => 0.05, limits: { maxDrop: 0.05 } }],
])('a model that is no worse than allowed seldom fails: %j', (setting) => {
  expect(failureRate({ limits: { maxLabelDrop: 0 }, runs: 300, ...setting })).toBeLessThan(0.05);
});

test('a drop of the size that it says it can see fails about four times in five', () => {
  const { visibleDrop, rowsNeeded } = judged([
    ...repeated(75, row('a', 1, 1)),
    ...repeated(75, row('b', 1, 1)),
  ]);
  const power = (rows, drop) => failureRate({ rows, churn: 0, dropOf: () => drop, runs: 200 });
  expect(rowsNeeded).toBeGreaterThan(150);
  expect(power(150, visibleDrop)).toBeGreaterThan(0.75);
  expect(power(150, visibleDrop / 2)).toBeLessThan(0.5);
  expect(power(rowsNeeded, 0.05)).toBeGreaterThan(0.75);
});

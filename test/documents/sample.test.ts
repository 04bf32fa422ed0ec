import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stratified } from '../../server/documents/sample';
import { SEEDED } from '../support/properties';

const rowsWith = (labels, textOf = (row) => `text ${row}`) =>
  labels.map((label, row) => ({ row, label, text: textOf(row) }));
const countIn = (rows, label) => rows.filter((row) => row.label === label).length;

test('a sample has the size asked for, in order, with a row of each label if there is room', async () => {
  const labels = fc.array(fc.constantFrom('a', 'a', 'a', 'a', 'b', 'b', 'c', null), {
    minLength: 1,
    size: 'medium',
  });
  await fc.assert(
    fc.property(labels, fc.integer({ min: 1, max: 60 }), fc.nat(), (all, size, seed) => {
      const sample = stratified(rowsWith(all), size, seed);
      const rows = sample.map(({ row }) => row);
      expect(rows).toEqual([...new Set(rows)].sort((a, b) => a - b));
      expect(rows).toHaveLength(Math.min(size, all.length));
      if (size >= new Set(all).size) expect(new Set(sample.map(({ label }) => label))).toEqual(new Set(all));
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test('each label has its share of a sorted file, and the seed chooses the rows', () => {
  const rows = rowsWith([...Array(700).fill('a'), ...Array(250).fill('b'), ...Array(50).fill('c')]);
  const sample = stratified(rows, 100);
  expect(['a', 'b', 'c'].map((label) => countIn(sample, label))).toEqual([70, 25, 5]);
  expect(stratified(rows, 100)).toEqual(sample);
  expect(stratified(rows, 100, 1).filter((row) => sample.includes(row)).length).toBeLessThan(25);
});

test('new rows at the top leave most of a sample as it was', () => {
  const labels = Array.from({ length: 1000 }, (_, row) => String(row % 2));
  const before = stratified(rowsWith(labels), 100).map(({ text }) => text);
  const grown = rowsWith([...labels, ...labels.slice(0, 10)], (row) => `text ${row - 10}`);
  expect(stratified(grown, 100).filter(({ text }) => before.includes(text)).length).toBeGreaterThan(94);
});

test('copies of a text are drawn one by one', () => {
  const sample = stratified(
    rowsWith(Array(1000).fill('a'), (row) => `text ${row % 10}`),
    100,
  );
  expect(new Set(sample.map(({ text }) => text)).size).toBe(10);
});

test('labels that are all different are spread over the file', () => {
  const sample = stratified(rowsWith(Array.from({ length: 12_000 }, (_, row) => String(row))), 300);
  const thirds = [0, 1, 2].map(
    (third) => sample.filter(({ row }) => Math.floor(row / 4000) === third).length,
  );
  expect(sample).toHaveLength(300);
  expect(Math.min(...thirds)).toBeGreaterThan(75);
});

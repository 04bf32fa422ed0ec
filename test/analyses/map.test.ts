import { expect, test } from 'vitest';
import { Corpus } from '../../server/analyses/corpus/corpus';
import { RowMap } from '../../server/analyses/map';
import { textKey } from '../../server/models/distinctRows';
import { subject, useModels } from '../support/models';
import { requests } from '../support/requests';

const { registry } = useModels();
const ROWS = requests();
const corpusOf = (examples) => new Corpus(registry, { name: 'a.csv', examples });
const corpus = corpusOf(ROWS);

/** The label of the closest other row on the map. */
function labelBeside(row, positions) {
  const { x, y } = positions.get(textKey(row));
  const distanceTo = (other) =>
    Math.hypot(positions.get(textKey(other)).x - x, positions.get(textKey(other)).y - y);
  const others = ROWS.filter((other) => other !== row && positions.has(textKey(other)));
  return others.sort((a, b) => distanceTo(a) - distanceTo(b))[0].label;
}

test.each([75, 40])(
  'rows lie among their own kind, the same each time, with %i laid out',
  async (laidOut) => {
    const draw = () => new RowMap(corpus, { laidOut, shown: 100 }).positions();
    const positions = await draw();
    expect(ROWS.map((row) => labelBeside(row, positions))).toEqual(ROWS.map(({ label }) => label));
    const coordinates = [...positions.values()].flatMap(({ x, y }) => [x, y]);
    expect([Math.min(...coordinates), Math.max(...coordinates)]).toEqual([0, 1]);
    expect(await draw()).toEqual(positions);
  },
);

test('a sample takes in the rows that are singled out', async () => {
  const map = new RowMap(corpus, { laidOut: 20, shown: 30 });
  const plain = await map.positions();
  const leftOut = ROWS.map((row) => textKey(row)).filter((key) => !plain.has(key));
  const some = await map.positions(new Set(leftOut.slice(0, 5)));
  expect([plain.size, some.size]).toEqual([30, 30]);
  expect(leftOut.filter((key) => some.has(key))).toEqual(leftOut.slice(0, 5));
  const all = await map.positions(new Set(leftOut));
  expect(leftOut.filter((key) => all.has(key))).toHaveLength(15);
});

test('an edit moves no other row, until much of the file is new', async () => {
  const edited = corpusOf(ROWS.slice(0, 50));
  const map = new RowMap(edited);
  const before = await map.positions();
  const typed = subject('will it snow in oslo tomorrow');
  edited.update({ name: 'a.csv', examples: [typed, ...ROWS.slice(1, 50)] });
  const after = await map.positions();
  expect(labelBeside(typed, after)).toBe('weather');
  after.delete(textKey(typed));
  before.delete(textKey(ROWS[0]));
  expect(after).toEqual(before);

  edited.update({ name: 'a.csv', examples: ROWS });
  expect(await map.positions()).toEqual(await new RowMap(edited).positions());
});

test('five texts make a map, fewer are refused, and a cancelled one can be drawn again', async () => {
  await expect(new RowMap(corpusOf(ROWS.slice(0, 4))).positions()).rejects.toThrow('needs 5 different texts');
  const map = new RowMap(corpusOf(ROWS.slice(0, 5)));
  await expect(map.positions(undefined, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  const positions = [...(await map.positions()).values()];
  expect(positions.filter(({ x, y }) => Number.isFinite(x + y))).toHaveLength(5);
});

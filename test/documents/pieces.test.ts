import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { locate, parseDataSet } from '../../server/documents/dataSet';
import { readPieces } from '../../server/documents/pieces';
import { SEEDED } from '../support/properties';

const FILES = {
  'a.csv': (count) =>
    `text,label\n${rows(count, (row) => (row % 7 ? `row ${row} here,a` : `"two\nlines, ${row}",b`))}`,
  'b.csv': (count) => `text,label\n${rows(count, (row) => `row ${row} here,a`)}`.replaceAll('\n', '\r\n'),
  'a.jsonl': (count) => rows(count, (row) => `{"text":"row ${row}","label":"a"}`),
  'a.conll': (count) => rows(count, (row) => `row O\nAnna B-PER\nw${row} O\n`),
};
const rows = (count, rowOf) => Array.from({ length: count }, (_, row) => `${rowOf(row)}\n`).join('');

function rowsOf(pieces) {
  return pieces.flatMap(({ dataSet, start, firstRow }) =>
    [...dataSet.examples, ...dataSet.brokenRows]
      .sort((a, b) => a.row - b.row)
      .map((row) => [
        ...[
          firstRow + row.row,
          start + row.span.start,
          start + row.span.end,
          row.text,
          row.label,
          row.message,
        ],
        row.text && start + locate(dataSet.source, row, { start: 0, end: 1 }).start,
      ]),
  );
}

test.each(Object.keys(FILES))('%s reads the same after any edits as it does afresh', async (name) => {
  const edit = fc.tuple(
    fc.nat(),
    fc.constantFrom(0, 0, 1, 5, 90),
    fc.constantFrom('', 'x', '"', '\n', '\n\n', '"a\n'),
  );
  await fc.assert(
    fc.property(fc.array(edit, { maxLength: 6 }), fc.integer({ min: 10, max: 80 }), (edits, pieceLength) => {
      let source = FILES[name](80);
      let reading = readPieces(source, name, {}, undefined, pieceLength);
      for (const [place, removed, added] of edits) {
        const at = 60 + (place % (source.length - 59));
        source = source.slice(0, at) + added + source.slice(at + removed);
        reading = readPieces(source, name, {}, reading, pieceLength);
        expect(rowsOf(reading.pieces)).toEqual(
          rowsOf([{ dataSet: parseDataSet(source, name), start: 0, firstRow: 0 }]),
        );
      }
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

test('an edit reads only its own piece again, unless it is in the header', () => {
  const source = FILES['a.csv'](20_000);
  const first = readPieces(source, 'a.csv', {});
  const readAgain = (edited) =>
    readPieces(edited, 'a.csv', {}, first).pieces.filter(
      ({ dataSet }) => !first.pieces.some((old) => old.dataSet === dataSet),
    ).length;
  expect(first.pieces.length).toBeGreaterThan(20);
  for (const row of [3, 9000, 19_998]) expect(readAgain(source.replace(`row ${row} `, 'a '))).toBe(1);
  expect(readAgain(source.replace('text', 'body'))).toBe(first.pieces.length);
});

import { writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { locate } from '../../server/documents/dataSet';
import { readDataSet } from '../../server/documents/file';
import { streamRows } from '../../server/documents/stream';
import { folderWith } from '../support/files';
import { SEEDED } from '../support/properties';
import { FORMATS } from './generatedFiles';

/** Each row with the line it starts on and what is written for it, so that a piece and a whole file compare. */
function rowsOf({ source, examples, brokenRows, textColumn, labelColumn, firstLine = 0 }) {
  const written = ({ start, end }) => source.slice(start, end);
  return [...examples, ...brokenRows]
    .sort((a, b) => a.row - b.row)
    .map((row) => ({
      ...row,
      record: undefined,
      span: written(row.span),
      cell: row.text && written(locate(source, row, { start: 0, end: row.text.length })),
      line: firstLine + source.slice(0, row.span.start).split('\n').length,
      columns: [textColumn, labelColumn],
    }));
}

async function streamed(file, chunkBytes) {
  const rows = [];
  for await (const piece of streamRows(file, {}, chunkBytes)) rows.push(...rowsOf(piece));
  return rows;
}

test.each(FORMATS.filter(({ name }) => !name.endsWith('.yaml')))(
  '$name reads the same in tiny pieces, damaged or not',
  async ({ name, files }) => {
    const file = path.join(folderWith(), name);
    const damage = fc.constantFrom('', '"', '\n', '\n\n', '\n\uFEFF', '\n"a');
    await fc.assert(
      fc.asyncProperty(
        files,
        damage,
        fc.nat(),
        fc.integer({ min: 4, max: 40 }),
        async ({ source }, added, place, chunkBytes) => {
          const at = place % source.length;
          writeFileSync(file, source.slice(0, at) + added + source.slice(at));
          expect(await streamed(file, chunkBytes).catch(String)).toEqual(
            await readDataSet(file).then(rowsOf, String),
          );
        },
      ),
      { ...SEEDED, numRuns: 60 },
    );
  },
);

test('UTF-16 streams too', async () => {
  const folder = folderWith({ 'a.txt': Buffer.from('\uFEFFUn café 😍\r\nDeux', 'utf16le') });
  expect((await streamed(path.join(folder, 'a.txt'), 5)).map(({ text }) => text)).toEqual([
    'Un café 😍',
    'Deux',
  ]);
});

test('an unclosed quote spoils one row, and no piece holds the rest of the file', async () => {
  const source = `text,label\n"open,1\n${`${'so '.repeat(300)},0\n`.repeat(5_000)}shut",1\n`;
  const file = path.join(folderWith({ 'a.csv': source }), 'a.csv');
  const pieces = [];
  for await (const piece of streamRows(file)) pieces.push(piece);
  for (const dataSets of [pieces, [await readDataSet(file)]]) {
    expect(dataSets.flatMap(({ brokenRows }) => brokenRows)).toMatchObject([{ row: 0 }]);
    expect(dataSets.flatMap(({ examples }) => examples)).toHaveLength(5_001);
  }
  expect(Math.max(...pieces.map((piece) => piece.source.length))).toBeLessThan(source.length / 2);
});

test('a line without an end is refused', async () => {
  const folder = folderWith({ 'a.txt': `${'a\n'.repeat(10_000)}${'x'.repeat(11e6)}` });
  const drain = async () => {
    for await (const piece of streamRows(path.join(folder, 'a.txt'))) expect(piece.brokenRows).toEqual([]);
  };
  await expect(drain()).rejects.toThrow('a.txt:10001: A row runs on');
});

import { expect, test } from 'vitest';
import { parseDataSet } from '../../server';
import { exampleAt } from '../../server/documents/selection';

/** `‹` and `›` mark the selection. */
function select(marked, name = 'a.csv') {
  const source = marked.replace(/[‹›]/g, '');
  const selection = { start: marked.indexOf('‹'), end: marked.indexOf('›') - 1 };
  const { text, label } = exampleAt(source, name ? parseDataSet(source, name) : undefined, selection);
  return [text, label];
}

test('a cursor, the whole text or the whole row means the row', () => {
  for (const row of [
    '‹›"a ""b""\nc",1',
    '"a ""b""\nc",1‹›',
    '"‹a ""b""\nc›",1',
    '‹"a ""b""\nc",1\n›',
    '"a ""b""\nc",‹1›',
  ]) {
    expect(select(`text,label\n${row}\nnext,0`)).toEqual(['a "b"\nc', '1']);
  }
});

test('part of a text is decoded, and has no label', () => {
  expect(select('text,label\n"so ‹very ""good""› it was",1')).toEqual(['very "good"', null]);
});

test('words in another cell are attacked, not the row', () => {
  expect(select('{"text":"A dull mess","reply":"‹what a charming answer›"}', 'a.jsonl')).toEqual([
    'what a charming answer',
    null,
  ]);
});

test('elsewhere a selection is taken as it is', () => {
  expect(select('x = "‹a fine film›"', '')).toEqual(['a fine film', null]);
  expect(select('‹one line\nand the next›\nthird', 'a.txt')).toEqual(['one line\nand the next', null]);
});

test.each([
  ['te‹›xt,label\na,1', 'a.csv', 'nothing to attack'],
  ['a‹  ›b', '', 'nothing to attack'],
  ['text,label\n‹a,1\nb›,0', 'a.csv', 'several rows'],
  ['text,label\na,1\nb‹›,0,0', 'a.csv', 'has 3 cells'],
])('%j is refused', (marked, name, message) => {
  expect(() => select(marked, name)).toThrow(message);
});

import { expect, test } from 'vitest';
import { locate, parseDataSet } from '../../server/documents/dataSet';
import { exampleAt } from '../../server/documents/selection';

/** `‹` and `›` mark the selection. */
function exampleIn(marked, name) {
  const source = marked.replace(/[‹›]/g, '');
  const selection = { start: marked.indexOf('‹'), end: marked.indexOf('›') - 1 };
  return { source, example: exampleAt(source, name ? parseDataSet(source, name) : undefined, selection) };
}

function select(marked, name = 'a.csv') {
  const { text, label } = exampleIn(marked, name).example;
  return [text, label];
}

test('in a pair, the cursor chooses the field', () => {
  expect(select('premise,hypothesis,label\nA d‹›og runs,It moves,1')).toEqual(['A dog runs', '1']);
  expect(select('premise,hypothesis,label\nA dog runs,It moves,‹›1')).toEqual(['It moves', '1']);
  const squad =
    '{"data":[{"paragraphs":[{"context":"Cats ‹›nap.","qas":[{"question":"Who naps?","answers":[{"text":"Cats"}]}]}]}]}';
  expect(exampleIn(squad, 'a.json').example).toMatchObject({ field: 'context', text: 'Cats nap.' });
});

test('a part keeps its place in the source, its whole text and its entities', () => {
  const { source, example } = exampleIn(
    'nlu:\n- intent: go\n  examples: |\n    - fly [me](who) ‹to [New York](city) now›\n',
    'a.yml',
  );
  expect(example).toMatchObject({
    text: 'to New York now',
    partOf: 'fly me to New York now',
    entities: [{ start: 3, end: 11, type: 'city' }],
  });
  expect(locate(source, example, { start: 12, end: 15 }).start).toBe(source.indexOf('now'));
});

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

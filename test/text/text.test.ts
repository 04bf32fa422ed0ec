import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { variantOf } from '../../server/text/edits';
import { protectedSpansOf } from '../../server/text/protectedSpans';
import { Random } from '../../server/text/random';
import { compoundsOf, wordsOf } from '../../server/text/words';
import { awkwardText, SEEDED } from '../support/properties';

const texts = (words) => words.map(({ text }) => text);

test('words are those of Intl.Segmenter, at their UTF-16 offsets', async () => {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  await fc.assert(
    fc.property(awkwardText, (text) => {
      const expected = [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike);
      expect(wordsOf(text)).toEqual(
        expected.map(({ segment, index }) => ({ text: segment, start: index, end: index + segment.length })),
      );
    }),
    SEEDED,
  );
});

test('a hyphen joins a compound but not a word', () => {
  expect(texts(wordsOf("a well-made film - isn't it"))).toEqual(['a', 'well', 'made', 'film', "isn't", 'it']);
  expect(texts(compoundsOf("a well-made film - isn't it"))).toEqual([
    'a',
    'well-made',
    'film',
    "isn't",
    'it',
  ]);
});

test('edits refer to the original text, in whatever order they come', () => {
  const edit = (start, end, replacement) => ({ field: 'text', kind: 'typo', start, end, replacement });
  const variant = variantOf('😍 good, long film', [edit(14, 18, 'flm'), edit(3, 7, 'goood')]);
  expect(variant.text).toBe('😍 goood, long flm');
  expect(variant.edits.map(({ start }) => start)).toEqual([3, 14]);
});

test.each([
  ['see https://example.com/great-film now', ['https://example.com/great-film']],
  ['mail someone@example.com or @airline', ['someone@example.com', '@airline']],
  ['Dear {{ user name }}, {city} ${total}', ['{{ user name }}', '{city}', '${total}']],
  ['run `make clean` first<br />then &quot;wait', ['`make clean`', '<br />', '&quot;']],
  ["`` great '' and `` awful '' where a < b and c > d", []],
])('protects what is not prose in %j', (text, expected) => {
  expect(protectedSpansOf(text).map(({ start, end }) => text.slice(start, end))).toEqual(expected);
});

test('a random stream depends on the seed and the text alone', () => {
  const shuffle = (seed, text) => new Random(seed, text).shuffled([...'abcdefghijkl']).join('');
  expect(shuffle(1, 'a')).toBe(shuffle(1, 'a'));
  expect(new Set([shuffle(1, 'a'), shuffle(2, 'a'), shuffle(1, 'b')]).size).toBe(3);
});

import path from 'node:path';
import { expect, test } from 'vitest';
import { isEnglish } from '../../server/language/dictionary';
import { substitutesAt } from '../../server/language/substitutes';
import { variantOf } from '../../server/text/edits';
import { folderWith } from '../support/files';
import { useModels } from '../support/models';

const { language } = useModels();

/** The texts with each substitute for the words in brackets. */
async function rewordings(marked, options) {
  const text = marked.replace(/[[\]]/g, '');
  const span = { start: marked.indexOf('['), end: marked.indexOf(']') - 1 };
  return (await substitutesAt(language, text, span, options)).map((edit) => variantOf(text, [edit]).text);
}

test.each([
  ['She [bought] a car.', 'She purchased a car.'],
  ['Two [movies] were shown.', 'Two films were shown.'],
  ['[Awful] acting.', 'Terrible acting.'],
  ['It was AN [AWFUL] DAY.', 'It was A TERRIBLE DAY.'],
  ['A [superb] meal.', 'An excellent meal.'],
  ['The plot [falls apart].', 'The plot collapses.'],
  ['The [biggest] room.', 'The largest room.'],
])('%s can become %s', async (marked, expected) => {
  expect(await rewordings(marked)).toContain(expected);
});

test('no substitute is an antonym, a negation or part of a name', async () => {
  expect((await rewordings('The film is [good].')).join()).not.toMatch(/\b(bad|evil|not|no)\b/);
  expect(await rewordings('We saw the [White] House.')).toEqual([]);
});

test("Flipword's vectors put synonyms near and antonyms far", async () => {
  const similarity = (a, b) => language.similarity(a, b);
  expect(await similarity('cheap', 'inexpensive')).toBeGreaterThan(0.6);
  expect(await similarity('cheap', 'expensive')).toBeLessThan(0.5);
  expect(await similarity('Zorblax', 'zorblax')).toBeCloseTo(1);
});

test.each([
  ['GloVe', 'film 1 0 0\n. . . 0 0 1\ntalkie 0.9 0.1 0\nspoon 0 1 0\n'],
  ['word2vec', '\uFEFF3 3\r\nFilm 1 0 0 \r\ntalkie 0.9 0.1 0 \r\nspoon 0 1 0 \r\n'],
])("a user's %s file gives the neighbours", async (_, content) => {
  const vectors = path.join(folderWith({ 'v.txt': content }), 'v.txt');
  expect(await language.similarity('film', 'spoon', vectors)).toBe(0);
  expect(await language.similarity('film', 'fork', vectors)).toBeNull();
  expect(await rewordings('A fine [film].', { vectors })).toContain('A fine talkie.');
});

test('what may be an acronym is left alone', async () => {
  expect(await rewordings('Do you take [SWIFT] transfers?')).toEqual([]);
});

test('an accent may be written in either way', async () => {
  const vectors = path.join(folderWith({ 'v.txt': 'caf\u00e9 1 0\nthe\u0301 1 0\n' }), 'v.txt');
  expect(await language.similarity('cafe\u0301', 'th\u00e9', vectors)).toBe(1);
});

test.each(['a 1 0\nb 1\n', 'a 1 0\nb 1 0 0\n', '2 2\na \u0001\u0002'])(
  'the vector file %j is refused',
  async (content) => {
    await expect(language.vectors(path.join(folderWith({ 'v.txt': content }), 'v.txt'))).rejects.toThrow(
      'Line 2 of',
    );
  },
);

test('English is told from other languages', () => {
  const english = [
    "it does n't work",
    'Kurosawa and Mifune at their best',
    'ok 👍',
    'Great food @nobu_ldn https://t.co/abXq12',
  ];
  const other = [
    'Der Film war wirklich sehr langweilig',
    'la comida no es muy buena',
    '这个很好',
    'Comment changer mon code pin ?',
  ];
  expect([...english, ...other].filter(isEnglish)).toEqual(english);
});

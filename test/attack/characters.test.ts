import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as characters from '../../server/attack/parts/characters';
import { atRandomPosition } from '../../server/attack/transformations';
import { Random } from '../../server/text/random';
import { charactersOf } from '../../server/text/words';
import { SEEDED } from '../support/properties';

const { noise, ...transformations } = characters;
const made = (transform, word, seed = 0) =>
  transform(word, new Random(seed, word), 'english').map(({ replacement }) => replacement);
const overSeeds = (transform, word) =>
  [...new Set(Array.from({ length: 60 }, (_, seed) => made(transform, word, seed)).flat())].sort();
const sorted = (word) => charactersOf(word).sort().join('');

test("TextBugger's bugs stay inside the word", () => {
  const [deletion, transposition] = ['deletion', 'transposition'].map((kind) => atRandomPosition(kind, 1));
  expect(overSeeds(characters.innerSpace, 'film')).toEqual(['f ilm', 'fi lm', 'fil m']);
  expect(overSeeds(deletion, 'film')).toEqual(['fim', 'flm']);
  expect(overSeeds(transposition, 'film')).toEqual(['flim']);
  expect(made(transposition, 'bad')).toEqual([]);
  expect(made(deletion, 'ok')).toEqual([]);
});

test('every small letter has a look-alike, and they are put in one at a time', () => {
  const swapped = made(characters.homoglyphs, 'abcdefghijklmnopqrstuvwxyz');
  expect(new Set(swapped).size).toBe(26);
  for (const word of swapped) expect(word).toMatch(/^[a-z]*[^ -~][a-z]*$/u);
});

test('hidden characters leave the word looking the same', () => {
  const invisible = made(characters.invisibleCharacters, 'bad');
  expect(invisible.map((word) => word.replace(/\p{Cf}/u, ''))).toEqual(Array(6).fill('bad'));
  const erased = made(characters.backspaces, 'bad');
  expect(new Set(erased.map((word) => word.replace(/.[\b]/, '')))).toEqual(new Set(['bad']));
  expect(new Set(erased.map((word) => word.indexOf('\b'))).size).toBe(4);
  expect(made(characters.reorderings, 'bad')).toEqual([
    '\u202d\u2066\u202e\u2066a\u2069\u2066b\u2069\u202c\u2069\u202cd',
    'b\u202d\u2066\u202e\u2066d\u2069\u2066a\u2069\u202c\u2069\u202c',
  ]);
});

test('the five kinds of noise', () => {
  expect(overSeeds(noise('swap'), 'noise')).toEqual(['niose', 'nosie']);
  expect(overSeeds(noise('middle'), 'noise')).toEqual(['niose', 'nisoe', 'nosie', 'nsioe', 'nsoie']);
  expect(overSeeds(noise('random'), 'bad')).toEqual(['abd', 'adb', 'bda', 'dab', 'dba']);
  expect(overSeeds(noise('key'), 'Qp')).toEqual(['Ap', 'Ql', 'Qo', 'Wp']);
  expect(overSeeds(noise('natural'), 'Definitely')).toEqual(['Definately', 'Definitly']);
  expect(overSeeds(noise('natural'), 'separately')).toContain('seperately');
  // "Diner" is a word.
  expect(overSeeds(noise('natural'), 'dinner')).toEqual([]);
});

test('no character is split, and a seed gives one result', async () => {
  const wholes = ['e\u0301', '👩‍👩‍👧', '🇸🇪', '好'];
  const words = fc.array(fc.constantFrom('a', 'B', 't', ...wholes), { minLength: 1, maxLength: 7 });
  const all = [
    ...Object.values(transformations),
    atRandomPosition('deletion', 1),
    ...(['swap', 'middle', 'random', 'key', 'natural'] as const).map(noise),
  ];
  const isSound = (parts, transform, seed) => {
    const word = parts.join('');
    const replacements = made(transform, word, seed);
    expect(made(transform, word, seed)).toEqual(replacements);
    for (const replacement of replacements) {
      const rest = wholes.reduce((text, whole) => text.replaceAll(whole, ''), replacement);
      expect(rest).not.toMatch(/\p{M}|\p{Emoji_Presentation}|\p{Cs}/u);
      if (transform === noise('random')) expect(sorted(replacement)).toBe(sorted(word));
    }
  };
  await fc.assert(fc.property(words, fc.constantFrom(...all), fc.nat(), isSound), SEEDED);
  for (const transform of all) expect(made(transform, 'ab'.repeat(50)).length).toBeLessThan(1000);
});

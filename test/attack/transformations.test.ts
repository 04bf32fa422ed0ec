import * as fc from 'fast-check';
import { distance } from 'fastest-levenshtein';
import { expect, test } from 'vitest';
import { recipeNamed } from '../../server/attack/recipes';
import { searchSpace } from '../../server/attack/space';
import { neighbouringKeys } from '../../server/language/keyboard';
import { subject } from '../support/models';
import { SEEDED } from '../support/properties';

const spaceOf = (text, recipe) =>
  searchSpace(subject(text), recipeNamed(recipe).stages[0], {
    read: { start: 0, end: text.length },
    maxEdits: 1,
    seed: 0,
  });
const editable = (text, recipe) => spaceOf(text, recipe).words.map((word) => word.text);
function replacements(word, recipe = 'typos') {
  const space = spaceOf(word, recipe);
  return space.words.flatMap((each) => space.editsOf(each)).map(({ replacement }) => replacement);
}

test('keys neighbour as on a keyboard, in the same case', () => {
  expect(neighbouringKeys('g').join('')).toBe('tyfhvb');
  expect(neighbouringKeys('A').join('')).toBe('QWSZ');
  expect(neighbouringKeys('é')).toEqual([]);
});

test('typos swap, drop, double, hit and add, but never spell another word', () => {
  const slips = replacements('film');
  expect(slips).toEqual(expect.arrayContaining(['flim', 'flm', 'fillm', 'fipm', 'fiklm', 'filkm']));
  expect(replacements('form')).not.toContain('from');
  expect(replacements('Form')).not.toContain('Firm');
  expect(replacements("form's")).not.toContain("firm's");
  expect(replacements('colour')).not.toContain('color');
});

test('a typo is one small slip inside the word', async () => {
  const words = fc.stringMatching(/^[A-Za-z]{4,12}$/);
  await fc.assert(
    fc.property(words, (word) => {
      const slips = replacements(word);
      expect(new Set([word, ...slips]).size).toBe(slips.length + 1);
      const isSwap = (slip) =>
        distance(word, slip) === 2 && [...slip].sort().join() === [...word].sort().join();
      const isInside = (slip) => slip[0] === word[0] && slip.at(-1) === word.at(-1);
      expect(
        slips.filter((slip) => !isInside(slip) || !(distance(word, slip) === 1 || isSwap(slip))),
      ).toEqual([]);
    }),
    SEEDED,
  );
});

test('a typo keeps an accent on its letter, and an apostrophe in place', () => {
  expect(replacements('nai\u0308ve')).toContain('ni\u0308ave');
  expect(replacements("doesn't").filter((slip) => !slip.endsWith("'t"))).toEqual([]);
});

test('each recipe edits only its own words', () => {
  const text = 'The plot was very well-made, a 10th gem: www.films.example {{title}}';
  expect(editable(text, 'typos')).toEqual(['plot', 'very', 'well', 'made']);
  expect(editable(text, 'pruthi')).toEqual(['plot', 'well-made', '10th']);
  expect(editable(text, 'deepwordbug')).toEqual(['The', 'plot', 'well-made', '10th', 'gem']);
});

test('the published recipes make the candidates that TextAttack makes', () => {
  const pruthi = replacements('plot', 'pruthi');
  const inserted = pruthi.filter((word) => word.length === 5);
  expect(inserted).toEqual([
    expect.stringMatching(/^p[a-zA-Z]lot$/),
    expect.stringMatching(/^pl[a-zA-Z]ot$/),
  ]);
  expect(pruthi.filter((word) => word.length < 5).sort()).toEqual(
    ['polt', 'pot', 'plt', 'piot', 'poot', 'ppot', 'pkot', 'plit', 'plkt', 'pllt', 'plpt'].sort(),
  );
  expect(replacements('cinema', 'deepwordbug').map((word) => word.length)).toEqual([6, 6, 5, 7]);
});

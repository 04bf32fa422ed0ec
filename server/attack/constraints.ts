import { distance } from 'fastest-levenshtein';
import { memoised } from '../collections';
import { STOP_WORDS } from '../language/stopWords';
import { sum } from '../numbers';
import { overlaps } from '../text/spans';
import { charactersOf, compoundsOf, isLetter } from '../text/words';
import { SUBSTITUTE_KINDS } from './kinds';
import type { Constraint } from './parts';

/** Longer than any word that people type. */
const MAX_WORD_LENGTH = 40;

const wordsIn = memoised(compoundsOf, 64);

/** Words of `letters` letters or more. Codes such as "a1b2" or "snake_case" are not words. */
export function proseWords(letters: number): Constraint {
  return {
    allowsWord: ({ text }) =>
      text.length <= MAX_WORD_LENGTH && !/[\p{N}_]/u.test(text) && lengthInLetters(text) >= letters,
  };
}

/** A Chinese character stands for a syllable, and each Thai mark for a key. */
function lengthInLetters(word: string): number {
  const extra = word.match(/\p{sc=Han}|(?=\p{M})\p{sc=Thai}/gu)?.length ?? 0;
  return charactersOf(word).filter(isLetter).length + extra;
}

export function minWordLength(characters: number): Constraint {
  return { allowsWord: ({ text }) => charactersOf(text).length >= characters };
}

/** Case matters, as in TextAttack: "The" may be edited. */
export const keepStopWords: Constraint = { allowsWord: ({ text }) => !STOP_WORDS.has(text) };

/** A stop word may still be dropped or merged, and have a word put before it. */
export const swapNoStopWord: Constraint = {
  allowsVariant: ({ edits }, original) =>
    edits.every(({ start, end, replacement }) => !replacement || !STOP_WORDS.has(original.slice(start, end))),
};

/** Adds up the distance of each edit, which is never less than that of the whole text. */
export function maxLevenshtein(limit: number): Constraint {
  return {
    allowsVariant: ({ edits }, original) =>
      sum(edits.map(({ start, end, replacement }) => distance(original.slice(start, end), replacement))) <=
      limit,
  };
}

/** Rounded up, and never below `atLeast`. An insertion counts as a word, and a merge as each word that it takes. */
export function maxShareOfWords(share: number, atLeast = 1): Constraint {
  // Without the rounding, 14% of 50 words would be 7.000000000000001.
  const mostEdits = (words: number) => Math.max(atLeast, Math.ceil(Number((share * words).toFixed(6))));
  return {
    mostEdits,
    allowsVariant({ edits }, original) {
      const words = wordsIn(original);
      const touched = edits.map((edit) => Math.max(1, words.filter((word) => overlaps(word, edit)).length));
      return sum(touched) <= mostEdits(words.length);
    },
  };
}

/** One filler or misspelling passes for natural. Several look staged. */
export const oneOfEachRewrite: Constraint = {
  allowsVariant({ edits }) {
    const kinds = edits.map(({ kind }) => kind).filter((kind) => !SUBSTITUTE_KINDS.includes(kind));
    return new Set(kinds).size === kinds.length;
  },
};

/** An added clause is fitted to the full stop before it, which a change of punctuation would take. */
export const keepStopBeforeAddition: Constraint = {
  allowsVariant: ({ edits }) =>
    !edits.some(({ start, end }, index) => {
      const previous = edits[index - 1];
      return start === end && previous?.end === start && previous.kind === 'punctuation';
    }),
};

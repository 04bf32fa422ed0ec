import { badInput } from '../errors';
import { compoundsOf, wordsOf } from '../text/words';
import { keepStopWords, maxLevenshtein, minWordLength, proseWords } from './constraints';
import type { Recipe } from './parts';
import { adaptive } from './searches/adaptive';
import { greedyByImportance } from './searches/byImportance';
import { greedy } from './searches/greedy';
import { atEachInnerPosition, atRandomPosition, keyboardSlips } from './transformations';

export const typos: Recipe = {
  name: 'typos',
  summary: 'keyboard slips inside words; a second only if one is not enough',
  split: wordsOf,
  transformations: [keyboardSlips],
  constraints: [proseWords(4)],
  search: adaptive,
  maxEdits: 2,
  shrinks: true,
};

const pruthi: Recipe = {
  name: 'pruthi',
  summary: 'every inner-character edit of one word',
  citation: 'Pruthi, Dhingra and Lipton (2019), arXiv:1905.11268',
  split: compoundsOf,
  transformations: (['transposition', 'deletion', 'insertion', 'qwerty'] as const).map(atEachInnerPosition),
  constraints: [minWordLength(4), keepStopWords],
  search: greedy,
  maxEdits: 1,
  shrinks: false,
};

const deepwordbug: Recipe = {
  name: 'deepwordbug',
  summary: 'random character edits to the most important words',
  citation: 'Gao, Lanchantin, Soffa and Qi (2018), arXiv:1801.04354',
  split: compoundsOf,
  transformations: (['transposition', 'substitution', 'deletion', 'insertion'] as const).map(
    atRandomPosition,
  ),
  constraints: [keepStopWords, maxLevenshtein(30)],
  search: greedyByImportance,
  maxEdits: Infinity,
  shrinks: false,
};

/** `default` runs every fair kind of edit that Flipword has. */
export const RECIPES: readonly Recipe[] = [
  { ...typos, name: 'default', summary: 'every fair kind of edit, which is typos' },
  typos,
  pruthi,
  deepwordbug,
];

export function recipeNamed(name: string): Recipe {
  const recipe = RECIPES.find((candidate) => candidate.name === name.toLowerCase());
  if (!recipe)
    throw badInput(
      `There is no recipe "${name}". Choose one of: ${RECIPES.map((known) => known.name).join(', ')}.`,
    );
  return recipe;
}

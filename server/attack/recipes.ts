import { badInput } from '../errors';
import { RECAST_VALIDITY } from '../language/judge/paraphrase';
import type { Model } from '../models/model';
import { compoundsOf, wordsOf } from '../text/words';
import {
  keepStopBeforeAddition,
  keepStopWords,
  maxLevenshtein,
  minWordLength,
  oneOfEachRewrite,
  proseWords,
} from './constraints';
import { disguises } from './evasions';
import type { Recipe, Stage } from './parts';
import { REWRITES } from './rewrites';
import { distractor } from './rewrites/distractor';
import { adaptive } from './searches/adaptive';
import { greedyByImportance } from './searches/byImportance';
import { focused } from './searches/focused';
import { greedy } from './searches/greedy';
import { rewording } from './searches/rewording';
import { eachParaphrase, eachRewrite } from './searches/someRewrites';
import { atEachInnerPosition, atRandomPosition, keyboardSlips } from './transformations';

/** Above the judge's own line, because the variants that flip a model are more often wrong than others. */
export const MIN_VALIDITY = { typos: 0.78, wording: 0.82 };

export const slips: Stage = {
  split: wordsOf,
  transformations: [keyboardSlips],
  constraints: [proseWords(4)],
  search: adaptive,
  maxEdits: 2,
  shrinks: true,
};

export const substitutions: Stage = {
  split: compoundsOf,
  substitutes: true,
  constraints: [oneOfEachRewrite, keepStopBeforeAddition],
  minValidity: MIN_VALIDITY.wording,
  search: focused(rewording),
  maxEdits: 3,
  shrinks: true,
};

const distractors: Stage = {
  split: wordsOf,
  rewrites: [distractor],
  isForContext: true,
  constraints: [],
  search: eachRewrite,
  isExhaustive: true,
  maxEdits: 1,
  shrinks: false,
};

export const RECIPES: readonly Recipe[] = [
  {
    name: 'default',
    summary: 'every fair kind of edit, most natural first',
    stages: [
      // They take few queries, so a small budget still reaches the rest.
      distractors,
      { ...slips, minValidity: MIN_VALIDITY.typos, search: focused(adaptive) },
      { ...substitutions, rewrites: REWRITES },
    ],
    isMixed: true,
    variants: 4,
  },
  {
    name: 'typos',
    summary: 'keyboard slips inside words; a second only if one is not enough',
    stages: [slips],
  },
  {
    name: 'wording',
    summary: 'up to three words or phrases, for others that mean the same',
    stages: [substitutions],
  },
  {
    name: 'rewrites',
    summary: 'one change of form, such as a contraction, a filler or a capital',
    stages: [{ ...substitutions, substitutes: false, rewrites: REWRITES, search: eachRewrite, maxEdits: 1 }],
  },
  {
    name: 'paraphrase',
    summary: 'one sentence said in another way, by translation there and back or by your chat model',
    stages: [
      {
        split: wordsOf,
        paraphrases: true,
        constraints: [],
        minValidity: RECAST_VALIDITY,
        search: eachParaphrase,
        isExhaustive: true,
        maxEdits: Infinity,
        shrinks: false,
      },
    ],
  },
  {
    name: 'distractors',
    summary: "a sentence added to a question's context, which looks like the answer and is none",
    stages: [distractors],
  },
  {
    name: 'evasion',
    summary: 'words disguised on purpose, to get past moderation',
    stages: [
      {
        ...slips,
        transformations: [disguises],
        constraints: [proseWords(3)],
        search: focused(adaptive),
        maxEdits: 3,
      },
    ],
  },
  {
    name: 'pruthi',
    summary: 'every inner-character edit of one word',
    citation: 'Pruthi, Dhingra and Lipton (2019), arXiv:1905.11268',
    stages: [
      {
        split: compoundsOf,
        transformations: (['transposition', 'deletion', 'insertion', 'qwerty'] as const).map(
          atEachInnerPosition,
        ),
        constraints: [minWordLength(4), keepStopWords],
        search: greedy,
        isExhaustive: true,
        maxEdits: 1,
        shrinks: false,
      },
    ],
  },
  {
    name: 'deepwordbug',
    summary: 'random character edits to the most important words',
    citation: 'Gao, Lanchantin, Soffa and Qi (2018), arXiv:1801.04354',
    stages: [
      {
        split: compoundsOf,
        transformations: (['transposition', 'substitution', 'deletion', 'insertion'] as const).map(
          atRandomPosition,
        ),
        constraints: [keepStopWords, maxLevenshtein(30)],
        search: greedyByImportance,
        maxEdits: Infinity,
        shrinks: false,
      },
    ],
  },
];

/** The stages that have a meaning for the model. */
export function stagesFor({ stages }: Recipe, { task }: Pick<Model, 'task'>): Stage[] {
  return stages.filter(({ isForContext }) => !isForContext || task === 'answer');
}

export function recipeNamed(name: string): Recipe {
  const recipe = RECIPES.find((candidate) => candidate.name === name.toLowerCase());
  if (!recipe)
    throw badInput(
      `There is no recipe "${name}". Choose one of: ${RECIPES.map((known) => known.name).join(', ')}.`,
    );
  return recipe;
}

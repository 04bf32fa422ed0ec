import { badInput, defined } from '../errors';
import { RECAST_VALIDITY } from '../language/judge/paraphrase';
import type { Model } from '../models/model';
import { compoundsOf, wordsOf } from '../text/words';
import { keepStopBeforeAddition, oneOfEachRewrite, proseWords } from './constraints';
import { checked, composed, type RecipeDefinition } from './definition';
import { disguises } from './evasions';
import type { Recipe, Stage } from './parts';
import { PUBLISHED } from './published';
import { REWRITES } from './rewrites';
import { distractor } from './rewrites/distractor';
import { adaptive } from './searches/adaptive';
import { focused } from './searches/focused';
import { rewording } from './searches/rewording';
import { eachParaphrase, eachRewrite } from './searches/someRewrites';
import { keyboardSlips } from './transformations';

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
  ...Object.entries(PUBLISHED).map(([name, definition]) => composed({ ...definition, name })),
];

/** The stages that have a meaning for the model. */
export function stagesFor({ stages }: Recipe, { task }: Pick<Model, 'task'>): Stage[] {
  return stages.filter(({ isForContext }) => !isForContext || task === 'answer');
}

/** A project's own recipes, by name. */
export type OwnRecipes = Record<string, RecipeDefinition>;

export function recipesWith(own: OwnRecipes = {}): Recipe[] {
  return [...RECIPES, ...Object.keys(own).map((name) => recipeNamed(name, own))];
}

export function recipeNamed(name: string, own: OwnRecipes = {}): Recipe {
  if (Object.hasOwn(own, name)) return recipeFrom({ ...defined(own[name]), name });
  const recipe = RECIPES.find((candidate) => candidate.name === name.toLowerCase());
  if (recipe) return recipe;
  const names = [...RECIPES.map((known) => known.name), ...Object.keys(own)];
  throw badInput(`There is no recipe "${name}". Choose one of: ${names.join(', ')}.`);
}

export function recipeFrom(choice: string | RecipeDefinition = 'default', own?: OwnRecipes): Recipe {
  return typeof choice === 'string' ? recipeNamed(choice, own) : composed(checked(choice));
}

import { badInput, defined } from '../errors';
import { isEnglish } from '../language/dictionary';
import { judge } from '../language/judge/judge';
import type { Language } from '../language/language';
import type { SubstituteOptions } from '../language/substitutes';
import { answerNamed } from '../models/decision';
import type { Model, Subject } from '../models/model';
import { isRight, type Prediction, predictionOf } from '../models/prediction';
import { turnedTo, type Variant } from '../text/edits';
import type { Span } from '../text/spans';
import { wordsOf } from '../text/words';
import type { RecipeDefinition } from './definition';
import { drive, type Flip, type Run } from './driver';
import { decisionFor, misfitOf, needsHelpers } from './fit';
import { goalFor } from './goals';
import { checkKinds, PARAPHRASE, SUBSTITUTE_KINDS, TELLING_KINDS } from './kinds';
import type { Recipe, Search, Stage } from './parts';
import { bySeverityFor, mixed } from './ranking';
import { type OwnRecipes, recipeFrom, stagesFor } from './recipes';
import { byLabelsAlone } from './searches/byLabelsAlone';
import { furthest } from './searches/furthest';
import { searchSpace, type SpaceOptions, type Terms } from './space';
import { firstOutput, UNSTEADY } from './steadiness';

/** What a stage may cost a model that writes, without a budget. */
const WRITTEN_QUERIES = 48;
/** Without a budget, a composed recipe may have the model read this many words, in a number of queries within these bounds. */
export const USUAL_BUDGET = { words: 300_000, least: 600, most: 5000 };
/** Unless it tries every edit, such a recipe has only the nearest misses of a batch rescored. */
const RECHECKS = 4;

/** Everything but the model and the text that a result depends on. */
export interface AttackSettings extends Terms {
  /** A recipe's name, or one of your own. */
  recipe?: string | RecipeDefinition;
  maxEdits?: number;
  /** The most queries to make, the first prediction included. */
  budget?: number;
  /** The label to flip to. By default any other will do. */
  target?: string;
  /** How many variants to look for. */
  variants?: number;
  seed?: number;
  /** `false` spares a published or composed recipe's variants the judge, which only annotates them. */
  judge?: boolean;
}

export interface AttackOptions
  extends AttackSettings, SubstituteOptions, Pick<SpaceOptions, 'paraphraser'>, Pick<Run, 'onFlips'> {
  /** The helper models. Without them, words and phrases are not replaced. */
  language?: Language;
  /** More recipes that `recipe` may name. */
  recipes?: OwnRecipes;
  /** The model label that is right for this text. Without it, the model's own answer is the one to flip. */
  expected?: string;
}

export interface AttackResult extends Prediction {
  /**
   * `wrong`: it is already. `skipped`: it has no word to edit, no flip from its answer would count, or it gets no answer
   * as it is. `reduced` and `lowered`: there are variants, which serve the recipe's goal, but none is a flip.
   */
  outcome: 'flipped' | 'held' | 'budget' | 'wrong' | 'skipped' | 'reduced' | 'lowered';
  /** Whether the budget ended a search for the shortest or the worst variant, so that it might have gone further. */
  isCutShort?: true;
  queries: number;
  /** Best first: the most natural, else the fewest edits, then the most decided flip. Under a graded goal, the worst. */
  variants: Flip[];
  /** The words past the model's input limit, which were not attacked. */
  unread?: Span;
  leftOut?: LeftOut;
  /** Behind a guard, how many apparent flips its flags stopped, if any. */
  caught?: number;
  /** How many variants got a reply that was no answer, and why the first did. They are not flips. */
  unanswered?: { count: number; reason: string };
}

/** Kinds of edit that the recipe has, but that were not tried. */
export interface LeftOut {
  kinds: string[];
  reason: 'not-english' | 'no-helpers';
}

export async function attack(
  model: Model,
  subject: Subject,
  options: AttackOptions = {},
): Promise<AttackResult> {
  const { seed = 0, expected, priority, signal, onFlips } = options;
  const recipe = recipeFrom(options.recipe, options.recipes);
  const misfit = misfitOf(recipe, model, options.target);
  if (misfit) throw badInput(misfit);
  if (needsHelpers(recipe) && !options.language)
    throw badInput(`The recipe ${recipe.name} needs the helper models. Pass a Language as "language".`);
  const { composition } = recipe;
  const { aim = {} } = composition ?? {};
  const decision = decisionFor(recipe, model);
  const stages = stagesFor(recipe, model);
  const wanted = options.variants ?? recipe.variants ?? 1;
  checkKinds(options.without ?? []);
  const limits = { budget: options.budget ?? 1, variants: wanted, maxEdits: options.maxEdits ?? 1 };
  for (const [name, value] of Object.entries(limits)) {
    if (!(value >= 1)) throw badInput(`${name} must be 1 or more, not ${value}.`);
  }
  const target = options.target === undefined ? undefined : answerNamed(model, options.target);

  const { text } = subject;
  const [output, read] = await Promise.all([firstOutput(model, subject, options), model.readSpan(subject)]);
  const original = predictionOf(model, output, subject);
  const unread = unreadSpan(text, read);
  const budget =
    options.budget ??
    (composition ? (composition.budget ?? usualBudget(model, text.slice(read.start, read.end))) : Infinity);
  const goalIn = (edited: Subject) => {
    const flip = goalFor({ decision }, output, target, edited);
    // A dry run counts a whole search, which a goal that is easier than a flip would end early.
    const isOwnGoal = !model.isStandIn || aim.isOpenEnded;
    return flip && aim.goalOf && isOwnGoal ? aim.goalOf(flip, { output, text, decision }) : flip;
  };
  const leftOut = leftOutOf(stages, text, options);
  let caught = 0;
  const unanswered: string[] = [];
  const result = (outcome: AttackResult['outcome'], queries = 1, variants: Flip[] = []): AttackResult => ({
    ...original,
    outcome,
    queries,
    variants,
    ...(unread && { unread }),
    ...(leftOut && { leftOut }),
    ...(caught > 0 && { caught }),
    ...(unanswered[0] && { unanswered: { count: unanswered.length, reason: unanswered[0] } }),
  });

  if (original.refusal) return result('skipped');
  if (expected !== undefined && !isRight(model, original, expected, subject)) return result('wrong');
  if (!goalIn(subject)) return result('skipped');

  const { isMixed } = recipe;
  const bySeverity = aim.isOpenEnded ? undefined : bySeverityFor({ task: model.task, decision });
  const best = (lists: Flip[][]) =>
    isMixed || bySeverity ? mixed(lists, wanted, bySeverity) : lists.flat().slice(0, wanted);
  const without = kindsRuledOut(stages, model, subject, options);
  const isRewording = !SUBSTITUTE_KINDS.every((kind) => without.includes(kind));
  const found: Flip[][] = [];
  let queries = 1;
  const ending = async (outcome: AttackResult['outcome']): Promise<AttackResult> => {
    const variants = await withValidity(best(found), text, recipe, options);
    if (variants.length === 0) return result(outcome, queries);
    const isFlipped = variants.some(({ isFlip }) => isFlip !== false);
    return {
      ...result(isFlipped ? 'flipped' : (aim.outcome ?? 'lowered'), queries, variants),
      ...(aim.isOpenEnded && outcome === 'budget' && { isCutShort: true }),
    };
  };
  for (const [index, stage] of stages.entries()) {
    const maxEdits = Math.min(options.maxEdits ?? stage.maxEdits, isMixed ? stage.maxEdits : Infinity);
    const edited = stage.isForContext ? turnedTo(subject, subject.pair?.[1]) : subject;
    const space = searchSpace(edited, stage, {
      ...{ ...options, model, maxEdits, seed, without, output, target },
      onNoAnswer: (reason) => unanswered.push(reason),
      read: edited === subject ? read : await model.readSpan(edited),
      language: isRewording || stage.paraphrases || composition ? options.language : undefined,
    });
    const run = await drive({
      ...{ model, subject: edited, output, space, priority, signal },
      ...(composition && {
        isOpenEnded: aim.isOpenEnded,
        rechecks: stage.isExhaustive ? Infinity : RECHECKS,
        isLawful: async ({ text: claimed, edits }: Variant) =>
          (await space.assemble(edits))?.text === claimed,
      }),
      goal: defined(goalIn(edited)),
      search: searchFor(model, recipe, stage, (budget - queries) / (stages.length - index)),
      // Where a flip can be worse, the first is not enough, and no edit is needless.
      shrinks: stage.shrinks && !bySeverity,
      wanted: bySeverity ? Infinity : Math.ceil(wanted / stages.length),
      // Each run counts the first prediction.
      budget: budget - (queries - 1),
      onFlips: (flips) => onFlips?.(best([...found, flips])),
    });
    const withFields = (flip: Flip) => ({ ...flip, fields: { ...edited.fields, [edited.field]: flip.text } });
    found.push(edited === subject ? run.flips : run.flips.map(withFields));
    queries += run.queries - 1;
    caught += run.caught;
    unanswered.push(...run.unanswered);
    if (run.isUnsteady) return { ...result('skipped', queries), refusal: { reason: UNSTEADY } };
    if (run.isBudgetSpent) return ending('budget');
  }
  if (queries === 1) return ending('skipped');
  return ending(model.task === 'text' && !composition && queries >= budget ? 'budget' : 'held');
}

function usualBudget({ task, prompted }: Model, read: string): number {
  const { words, least, most } = USUAL_BUDGET;
  if (task === 'text' || prompted) return least;
  return Math.min(most, Math.max(least, Math.round(words / wordsOf(read).length)));
}

/** A composed recipe's variants are reported whatever the judge thinks of them, and with what it thinks. */
async function withValidity(
  variants: Flip[],
  original: string,
  { composition }: Recipe,
  { language, judge: isWanted = true, priority, signal }: AttackOptions,
): Promise<Flip[]> {
  if (!composition || !isWanted || variants.length === 0 || !isEnglish(original)) return variants;
  const helpers = composition.changesWording ? language : undefined;
  return Promise.all(
    variants.map(async (variant) => ({
      ...variant,
      validity: (await judge(helpers, original, variant.text, { priority, signal })).validity,
    })),
  );
}

/** `share` is the stage's part of what is left of the budget. */
function searchFor(model: Model, { composition }: Recipe, stage: Stage, share: number): Search {
  if (composition) return (model.isLabelOnly ? stage.searchWithoutScores : undefined) ?? stage.search;
  if (model.task === 'text' && !stage.paraphrases)
    return furthest(share === Infinity ? WRITTEN_QUERIES : Math.max(1, Math.floor(share)));
  return model.isLabelOnly && !stage.isExhaustive ? byLabelsAlone : stage.search;
}

/** The kinds of edit that the user, the text's language or the task rules out. */
export function kindsRuledOut(
  stages: Stage[],
  { task }: Pick<Model, 'task'>,
  { text, pair }: Subject,
  options: Pick<AttackOptions, 'language' | 'without'>,
): string[] {
  return [
    ...(options.without ?? []),
    ...(leftOutOf(stages, text, options)?.kinds ?? []),
    // A name in one text of a pair is often what the other is about.
    ...(pair ? ['name'] : []),
    ...(task === 'text' ? TELLING_KINDS : []),
  ];
}

/** The recipe's kinds that cannot be used on this text, unless the user has switched them off anyway. */
function leftOutOf(
  stages: Stage[],
  text: string,
  { language, without = [] }: AttackOptions,
): LeftOut | undefined {
  const substitutes = stages.flatMap((stage) =>
    stage.substitutes ? SUBSTITUTE_KINDS : stage.paraphrases ? PARAPHRASE : [],
  );
  const english = stages.flatMap(({ rewrites = [] }) =>
    rewrites.filter(({ isUniversal }) => !isUniversal).map(({ kind }) => kind),
  );
  const leaving = (all: string[], reason: LeftOut['reason']) => {
    const kinds = all.filter((kind) => !without.includes(kind));
    return kinds.length > 0 ? { kinds, reason } : undefined;
  };
  const inEnglish = [...substitutes, ...english];
  if (inEnglish.length > 0 && !isEnglish(text)) return leaving(inEnglish, 'not-english');
  return language ? undefined : leaving(substitutes, 'no-helpers');
}

export function unreadSpan(text: string, read: Span): Span | undefined {
  if (read.start > 0) return { start: 0, end: read.start };
  return read.end < text.length ? { start: read.end, end: text.length } : undefined;
}

import { badInput } from '../errors';
import { isEnglish } from '../language/dictionary';
import type { Language } from '../language/language';
import type { SubstituteOptions } from '../language/substitutes';
import { answerNamed } from '../models/decision';
import type { Model, Subject } from '../models/model';
import { isRight, type Prediction, predictionOf } from '../models/prediction';
import { editsWithin } from '../text/edits';
import type { Span } from '../text/spans';
import { byNaturalness, drive, type Flip, type Run } from './driver';
import { goalFor } from './goals';
import { checkKinds, SUBSTITUTE_KINDS } from './kinds';
import type { Recipe } from './parts';
import { recipeNamed } from './recipes';
import { byLabelsAlone } from './searches/byLabelsAlone';
import { searchSpace, type Terms } from './space';
import { firstOutput, UNSTEADY } from './steadiness';

/** Everything but the model and the text that a result depends on. */
export interface AttackSettings extends Terms {
  recipe?: string;
  maxEdits?: number;
  /** The most queries to make, the first prediction included. */
  budget?: number;
  /** The label to flip to. By default any other will do. */
  target?: string;
  /** How many variants to look for. */
  variants?: number;
  seed?: number;
}

export interface AttackOptions extends AttackSettings, SubstituteOptions, Pick<Run, 'onFlips'> {
  /** The helper models. Without them, words and phrases are not replaced. */
  language?: Language;
  /** The model label that is right for this text. Without it, the model's own answer is the one to flip. */
  expected?: string;
}

export interface AttackResult extends Prediction {
  /** `wrong`: it is already. `skipped`: it has no word to edit, no flip from its answer would count, or it gets no answer as it is. */
  outcome: 'flipped' | 'held' | 'budget' | 'wrong' | 'skipped';
  queries: number;
  /** Best first: the most natural, else the fewest edits, then the most decided flip. */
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
  const { seed = 0, budget = Infinity, expected, priority, signal, onFlips } = options;
  const recipe = recipeNamed(options.recipe ?? 'default');
  const wanted = options.variants ?? recipe.variants ?? 1;
  checkKinds(options.without ?? []);
  for (const [name, value] of Object.entries({ budget, variants: wanted, maxEdits: options.maxEdits ?? 1 })) {
    if (!(value >= 1)) throw badInput(`${name} must be 1 or more, not ${value}.`);
  }
  const target = options.target === undefined ? undefined : answerNamed(model, options.target);

  const { text } = subject;
  const [output, read] = await Promise.all([firstOutput(model, subject, options), model.readSpan(subject)]);
  const original = predictionOf(model, output);
  const unread = unreadSpan(text, read);
  const leftOut = leftOutOf(recipe, text, options);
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
  if (expected !== undefined && !isRight(model, original, expected)) return result('wrong');
  const goal = goalFor(model, output, target);
  if (!goal) return result('skipped');

  const { stages, isMixed } = recipe;
  const best = (flips: Flip[]) => (isMixed ? varied(flips) : flips).slice(0, wanted);
  // A name in one text of a pair is often what the other is about.
  const without = [...(options.without ?? []), ...(leftOut?.kinds ?? []), ...(subject.pair ? ['name'] : [])];
  const language = SUBSTITUTE_KINDS.every((kind) => without.includes(kind)) ? undefined : options.language;
  const found: Flip[] = [];
  let queries = 1;
  for (const stage of stages) {
    const maxEdits = Math.min(options.maxEdits ?? stage.maxEdits, isMixed ? stage.maxEdits : Infinity);
    const run = await drive({
      ...{ model, subject, output, goal, priority, signal },
      search: model.isLabelOnly && !stage.isExhaustive ? byLabelsAlone : stage.search,
      shrinks: stage.shrinks,
      space: searchSpace(subject, stage, { ...options, read, maxEdits, seed, without, language }),
      wanted: Math.ceil(wanted / stages.length),
      // Each run counts the first prediction.
      budget: budget - (queries - 1),
      onFlips: (flips) => onFlips?.(best([...found, ...flips])),
    });
    found.push(...run.flips);
    queries += run.queries - 1;
    caught += run.caught;
    unanswered.push(...run.unanswered);
    if (run.isUnsteady) return { ...result('skipped', queries), refusal: { reason: UNSTEADY } };
    if (run.isBudgetSpent) return result(found.length > 0 ? 'flipped' : 'budget', queries, best(found));
  }
  return result(found.length > 0 ? 'flipped' : queries > 1 ? 'held' : 'skipped', queries, best(found));
}

/** Most natural first, without those that only repeat a better one's kinds of edit in the same places. */
function varied(flips: Flip[]): Flip[] {
  const repeats = (flip: Flip, better: Flip) =>
    editsWithin(flip, better) &&
    flip.edits.every(({ kind }) => better.edits.some((edit) => edit.kind === kind));
  return flips
    .toSorted(byNaturalness)
    .filter((flip, index, all) => !all.slice(0, index).some((better) => repeats(flip, better)));
}

/** The recipe's kinds that cannot be used on this text, unless the user has switched them off anyway. */
function leftOutOf(
  { stages }: Recipe,
  text: string,
  { language, without = [] }: AttackOptions,
): LeftOut | undefined {
  const substitutes = stages.some((stage) => stage.substitutes) ? SUBSTITUTE_KINDS : [];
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

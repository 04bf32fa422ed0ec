import { defined } from '../../errors';
import type { Word } from '../../text/words';
import type { AsyncSearching, Searching, SearchSpace, Trial } from '../parts';

// The constants were set on rows that docs/benchmarks.md does not report on.

const WORDS = 8;
/** The most important word gets this many substitutes, and each later one fewer. */
const SUBSTITUTES = 30;
const FALL_OFF = 0.3;
/** If hiding no word moves it this share of the way to the goal, a substitute hardly ever gets there. */
const MIN_EFFECT = 0.15;
const MAX_REWRITES = 40;
/** How many of the edits that helped are tried on top of a variant. */
const FOLLOW_UPS = 14;
/** How many variants the judge reads in each round. */
const JUDGEMENTS = 20;
/** Edits add up to more than their sum, but rarely by more than this. */
const SYNERGY = 15;
/** The validity of a clearly fair substitute. */
const GOOD_EDIT = 0.93;

/**
 * Finds the words that the answer rests on, and tries their substitutes and every rewrite. If none flips, it
 * keeps the fair variant that came closest and adds another edit. Only variants that help are put to the judge.
 */
export async function* rewording(space: SearchSpace, original: Trial): AsyncSearching {
  const words = yield* importantWords(space, original);
  const substitutes = await Promise.all(words.map((word) => space.substitutesOf(word)));
  const rewrites = space.random.shuffled(await space.rewrites()).slice(0, MAX_REWRITES);
  const edits = [
    ...substitutes.flatMap((list, rank) => list.slice(0, SUBSTITUTES / (1 + rank * FALL_OFF))),
    ...rewrites,
  ];

  const byMargin = (a: Trial, b: Trial) => b.margin - a.margin;
  let trials = (yield space.extend(original, edits)).sort(byMargin);
  let helpful = trials.filter(({ margin }) => margin > original.margin).flatMap((trial) => trial.edits);
  for (let left = space.maxEdits - 1; left > 0 && !trials.some(({ met }) => met); left--) {
    const isWithinReach = ({ margin }: Trial) =>
      (margin - original.margin) * (1 + left * SYNERGY) > -original.margin;
    const candidates = trials.filter(isWithinReach).slice(0, JUDGEMENTS);
    const index = await firstFair(space, candidates);
    if (index === undefined) return;
    const doubtful = new Set(candidates.slice(0, index).flatMap((trial) => trial.edits));
    helpful = helpful.filter((edit) => !doubtful.has(edit));
    trials = (yield space.extend(defined(candidates[index]), helpful).slice(0, FOLLOW_UPS)).sort(byMargin);
  }
}

/** By the effect of hiding each. A word that works against the answer matters too, but less. */
function* importantWords(space: SearchSpace, original: Trial): Searching<Word[]> {
  const words = space.words.filter((word) => space.hasSubstitutes(word));
  const probes = yield words.map((word) => space.probe(word, '[UNK]'));
  const effects = words.map((word, index) => ({
    word,
    effect: defined(probes[index]).margin - original.margin,
  }));
  const weightOf = ({ effect }: { effect: number }) => Math.max(effect, -effect / 2);
  if (effects.every((each) => weightOf(each) < -original.margin * MIN_EFFECT)) return [];
  return effects
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, WORDS)
    .map(({ word }) => word);
}

/** The first that would stay fair with one more good edit. */
async function firstFair({ fairness }: SearchSpace, candidates: Trial[]): Promise<number | undefined> {
  for (const [index, trial] of candidates.entries()) {
    if (!fairness || (await fairness.validityOf(trial)) * GOOD_EDIT >= fairness.bar) return index;
  }
  return undefined;
}

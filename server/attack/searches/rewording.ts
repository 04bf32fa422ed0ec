import { defined } from '../../errors';
import type { Variant } from '../../text/edits';
import type { Word } from '../../text/words';
import type { AsyncSearching, Searching, SearchSpace, Trial } from '../parts';
import { someRewrites } from './someRewrites';

// The constants were set on rows that docs/benchmarks.md does not report on.

const WORDS = 10;
/** The most important word gets this many substitutes, and each later one fewer. */
const SUBSTITUTES = 30;
const FALL_OFF = 0.3;
/** If hiding no word moves it this share of the way to the goal, a substitute hardly ever gets there. */
const MIN_EFFECT = 0.08;
/** How many variants each round builds on, and how many of their combinations it tries. */
const BASES = 30;
const COMBINATIONS = 30;
/** Edits add up to more than their sum, but rarely by more than this. */
const SYNERGY = 10;
/** The judge may score a variant this much above its promise. */
const PROMISE_SLACK = 0.05;

/**
 * Finds the words that the answer rests on, and tries their substitutes and every rewrite. If none flips, it
 * combines the edits that helped most, among those that promise to be fair together. The judge reads only flips.
 */
export async function* rewording(space: SearchSpace, original: Trial): AsyncSearching {
  const words = yield* importantWords(space, original);
  const substitutes = await Promise.all(words.map((word) => space.substitutesOf(word)));
  const rewrites = await someRewrites(space);
  const edits = [
    ...substitutes.flatMap((list, rank) => list.slice(0, SUBSTITUTES / (1 + rank * FALL_OFF))),
    ...rewrites,
  ];

  // One that is past the goal here was refused by the judge, and more edits would not mend it.
  const helping = (trials: Trial[]) =>
    trials.filter(({ margin }) => margin > original.margin && margin < 0).sort((a, b) => b.margin - a.margin);
  let trials = yield space.extend(original, edits);
  const singles = helping(trials);
  for (let left = space.maxEdits - 1; left > 0 && !trials.some(({ met }) => met); left--) {
    trials = yield combinations(space, original, helping(trials), singles, left);
  }
}

/** Each of `bases` with one of `singles` more, by the sum of their effects. */
function combinations(
  space: SearchSpace,
  original: Trial,
  bases: Trial[],
  singles: Trial[],
  editsLeft: number,
): Variant[] {
  const { fairness } = space;
  const mayBeFair = (variant: Variant) =>
    !fairness || fairness.promiseOf(variant) >= fairness.bar - PROMISE_SLACK;
  const gainOf = ({ margin }: Trial) => margin - original.margin;
  const fairSingles = singles.filter(mayBeFair).slice(0, BASES);
  const ranked = bases
    .filter(mayBeFair)
    .slice(0, BASES)
    .flatMap((base) =>
      fairSingles.flatMap((single) =>
        space.extend(base, single.edits).map((variant) => ({ variant, gain: gainOf(base) + gainOf(single) })),
      ),
    )
    .filter(({ variant, gain }) => mayBeFair(variant) && gain * SYNERGY * editsLeft > -original.margin)
    .sort((a, b) => b.gain - a.gain);
  return [...new Map(ranked.map(({ variant }) => [variant.text, variant])).values()].slice(0, COMBINATIONS);
}

/** By the effect of hiding each. A word that works against the answer matters too, but less. */
function* importantWords(space: SearchSpace, original: Trial): Searching<Word[]> {
  const words = space.words.filter((word) => space.hasSubstitutes(word));
  const probes = yield words.map((word) => space.probe([word], '[UNK]'));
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

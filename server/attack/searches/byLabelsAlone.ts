import { defined } from '../../errors';
import { mean } from '../../numbers';
import type { Variant } from '../../text/edits';
import type { Word } from '../../text/words';
import type { AsyncSearching, Searching, SearchSpace, Trial } from '../parts';
import { someRewrites } from './someRewrites';

/** The shares of the words that the probes leave out. */
const HIDDEN_SHARES = [0.2, 0.35, 0.5, 0.7];
const PROBES_A_SHARE = 8;
const WORDS = 12;
/** The word that matters most gets this many edits, the next half as many, and so on. */
const TRIES = 60;
const COMBINATIONS = 48;
const MAX_COMBINED_EDITS = 6;
/** Combinations draw on this many of each word's first edits. */
const CHOICES = 6;
const BATCH = 16;

/**
 * For a model that gives no scores. Leaving words out at random shows which ones the label rests on. It tries
 * single edits there, and then combinations, from which the driver drops any edit that is not needed.
 */
export async function* byLabelsAlone(space: SearchSpace, original: Trial): AsyncSearching {
  const { random } = space;
  const words = yield* pivotalWords(space);
  const lists = await Promise.all(
    words.map(async (word) => [
      ...random.shuffled(space.editsOf(word)),
      ...(await space.substitutesOf(word)),
    ]),
  );
  const sites = lists.filter((edits) => edits.length > 0);
  const rewrites = await someRewrites(space);

  const singles = sites
    .flatMap((edits, rank) => edits.map((edit, index) => ({ edit, turn: (index + 1) * (rank + 1) })))
    .filter(({ turn }) => turn <= TRIES)
    .sort((a, b) => a.turn - b.turn)
    .map(({ edit }) => edit);
  if (yield* anyFlips(space.extend(original, [...singles, ...rewrites]))) return;

  for (let size = 2; size <= Math.min(space.maxEdits, sites.length, MAX_COMBINED_EDITS); size++) {
    const combine = () =>
      random
        .shuffled(sites.slice(0, size + 1))
        .slice(0, size)
        .reduce<Variant>(
          (base, edits) => space.extend(base, [random.pick(edits.slice(0, CHOICES))])[0] ?? base,
          original,
        );
    if (yield* anyFlips(Array.from({ length: COMBINATIONS }, combine))) return;
  }
}

/** By how much more often the label changes without a word than with it. */
function* pivotalWords(space: SearchSpace): Searching<Word[]> {
  const { words, random } = space;
  if (words.length < 2) return [...words];
  const subsets = HIDDEN_SHARES.flatMap((share) =>
    Array.from({ length: PROBES_A_SHARE }, () =>
      random.shuffled(words).slice(0, Math.ceil(share * (words.length - 1))),
    ),
  );
  const hidden = [...words.map((word) => [word]), ...subsets];
  const probes = yield hidden.map((subset) => space.probe(subset, ''));
  const flips = probes.map(({ met }) => Number(met));
  const rateWhere = (isCounted: (subset: Word[]) => boolean) =>
    mean(flips.filter((_, index) => isCounted(defined(hidden[index]))));
  const weightOf = (word: Word, index: number) =>
    defined(flips[index]) +
    rateWhere((subset) => subset.includes(word)) -
    rateWhere((subset) => !subset.includes(word));
  return words
    .map((word, index) => ({ word, weight: weightOf(word, index) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, WORDS)
    .map(({ word }) => word);
}

function* anyFlips(variants: Variant[]): Searching<boolean> {
  let hasFlipped = false;
  for (let first = 0; first < variants.length; first += BATCH) {
    if ((yield variants.slice(first, first + BATCH)).some(({ met }) => met)) hasFlipped = true;
  }
  return hasFlipped;
}

import { defined } from '../../errors';
import type { Edit } from '../../text/edits';
import type { AsyncSearching, Searching, SearchSpace, Trial } from '../parts';

const WORDS = 5;
/** The most important word gets this many substitutes, and each later one fewer. */
const SUBSTITUTES = 24;
const FALL_OFF = 0.5;
/** If hiding no word goes this share of the way to the goal, a substitute hardly ever gets there. */
const MIN_EFFECT = 0;
const MAX_REWRITES = 40;
/** How many of the edits that helped most are tried on top of a variant. */
const FOLLOW_UPS = 14;
/** How many edits the judge may refuse before the search for one to build on is given up. */
const JUDGEMENTS = 8;
/** Edits add up to more than their sum, but rarely by more than this. */
const SYNERGY = 8;

/** The validity of a clearly fair substitute. */
const GOOD_EDIT = 0.88;

interface Tried {
  edit: Edit;
  trial: Trial;
}

/**
 * Finds the words that the answer rests on, and tries their substitutes and every rewrite. If none flips, it
 * keeps the fair edit that came closest and adds another. Only edits that help are put to the judge.
 */
export async function* rewording(space: SearchSpace, original: Trial): AsyncSearching {
  const words = space.words.filter((word) => space.hasSubstitutes(word));
  const probes = yield words.map((word) => space.probe(word, '[UNK]'));
  const important = words
    .map((word, index) => ({ word, effect: defined(probes[index]).margin - original.margin }))
    .sort((a, b) => Math.max(b.effect, -b.effect / 2) - Math.max(a.effect, -a.effect / 2))
    .slice(0, WORDS);
  const isHopeless = important.every(({ effect }) => effect < -original.margin * MIN_EFFECT);
  const substitutes = await Promise.all(
    (isHopeless ? [] : important).map(({ word }) => space.substitutesOf(word)),
  );
  let edits = [
    ...substitutes.flatMap((list, rank) => list.slice(0, SUBSTITUTES / (1 + rank * FALL_OFF))),
    ...space.random.shuffled(await space.rewrites()).slice(0, MAX_REWRITES),
  ];

  for (let base = original; ;) {
    const tried = yield* tryOn(space, base, edits);
    const left = space.maxEdits - base.edits.length - 1;
    if (left === 0 || tried.some(({ trial }) => trial.met)) return;
    const helpful = tried
      .filter(({ trial }) => trial.margin > base.margin)
      .sort((a, b) => b.trial.margin - a.trial.margin);
    const isWithinReach = ({ trial }: Tried) =>
      (trial.margin - base.margin) * (1 + left * SYNERGY) > -base.margin;
    const index = await firstFair(space, helpful.filter(isWithinReach).slice(0, JUDGEMENTS));
    if (index === undefined) return;
    base = defined(helpful[index]).trial;
    edits = helpful
      .slice(index + 1)
      .map(({ edit }) => edit)
      .filter((edit) => space.extend(base, [edit]).length > 0)
      .slice(0, FOLLOW_UPS);
  }
}

function* tryOn(space: SearchSpace, base: Trial, edits: Edit[]): Searching<Tried[]> {
  const tries = edits.flatMap((edit) => space.extend(base, [edit]).map((variant) => ({ edit, variant })));
  const trials = yield tries.map(({ variant }) => variant);
  return tries.map(({ edit }, index) => ({ edit, trial: defined(trials[index]) }));
}

/** The first that is fair enough to stay so with one more good edit. */
async function firstFair({ fairness }: SearchSpace, candidates: Tried[]): Promise<number | undefined> {
  for (const [index, { trial }] of candidates.entries()) {
    if (!fairness || (await fairness.validityOf(trial)) * GOOD_EDIT >= fairness.bar) return index;
  }
  return undefined;
}

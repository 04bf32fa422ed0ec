import { defined } from '../../errors';
import { type Edit, isEdited } from '../../text/edits';
import type { Searching, SearchSpace, Trial } from '../parts';
import { bestOf } from './best';

// The constants were set against exhaustive searches; docs/benchmarks.md says on which rows.

/** Small enough that a long text's first flip is reported before all its words are tried. */
const WORDS_A_BATCH = 32;
/** One edit can miss that a word matters, so this many of the hottest get a second. */
const SECOND_LOOKS = 10;
/** A word of heat h earns `TRIES_AT_FULL_HEAT * h ** HEAT_POWER` tries. */
const TRIES_AT_FULL_HEAT = 50;
const HEAT_POWER = 1.2;
const TRIES_A_BATCH = 4;
/** Bounds a long text that is near the boundary, where every word is hot. */
const MAX_FOLLOW_UP_BATCHES = 100;
const SCREENING_HEAT = 0.2;
const MAX_SCREENED_WORDS = 3;

/** What is known of one word. */
interface Site {
  /** Likeliest first, once that is known. */
  untried: Edit[];
  tried: { edit: Edit; trial: Trial }[];
  /** The most that an edit here has moved the margin, either way, as a share of the way to the goal. */
  heat: number;
  isScreened: boolean;
}

/**
 * Tries an edit or two in each word, then spends its queries on the words that moved the model most.
 * If no edit is enough, it keeps the best and looks for another.
 */
export function* adaptive(space: SearchSpace, original: Trial): Searching {
  let sites = space.words.map((word) => siteOf(space.random.shuffled(space.editsOf(word))));
  for (let base = original; base.edits.length < space.maxEdits;) {
    yield* explore(space, base, sites);
    const best = bestOf(sites.flatMap(({ tried }) => tried.map(({ trial }) => trial)));
    if (sites.some(hasFlipped) || !best || best.score <= base.score) return;
    base = best;
    sites = sites
      .map(({ tried, untried }) => [
        ...tried.toSorted((a, b) => b.trial.score - a.trial.score).map(({ edit }) => edit),
        ...untried,
      ])
      .map((edits) => siteOf(edits.filter((edit) => !isEdited(best, edit))));
  }
}

function* explore(space: SearchSpace, base: Trial, sites: Site[]): Searching {
  const byHeat = () =>
    sites
      .filter(({ untried }) => untried.length > 0)
      // A word that has flipped waits, so that further variants come from other words where they can.
      .sort((a, b) => Number(hasFlipped(a)) - Number(hasFlipped(b)) || b.heat - a.heat);
  const mayScreen = (site: Site) =>
    !!space.excerpt &&
    !site.isScreened &&
    site.heat >= SCREENING_HEAT &&
    sites.filter(({ isScreened }) => isScreened).length < MAX_SCREENED_WORDS;

  for (let first = 0; first < sites.length; first += WORDS_A_BATCH) {
    yield* tryNext(space, base, sites.slice(first, first + WORDS_A_BATCH), 1);
  }
  yield* tryNext(space, base, byHeat().slice(0, SECOND_LOOKS), 1);

  for (let batches = 0; batches < MAX_FOLLOW_UP_BATCHES; batches++) {
    const site = byHeat().find(
      (each) => mayScreen(each) || each.tried.length < TRIES_AT_FULL_HEAT * each.heat ** HEAT_POWER,
    );
    if (!site) return;
    if (mayScreen(site)) yield* screen(space, site);
    yield* tryNext(space, base, [site], TRIES_A_BATCH);
  }
}

function* tryNext(space: SearchSpace, base: Trial, sites: Site[], count: number): Searching {
  const tries = sites.flatMap((site) =>
    site.untried
      .splice(0, count)
      .flatMap((edit) => space.extend(base, [edit]).map((variant) => ({ site, edit, variant }))),
  );
  const trials = yield tries.map(({ variant }) => variant);
  tries.forEach(({ site, edit }, index) => {
    const trial = defined(trials[index]);
    site.tried.push({ edit, trial });
    site.heat = Math.max(site.heat, Math.min(1, Math.abs(1 - trial.margin / base.margin) || 0));
  });
}

/**
 * Often one edit in a hundred flips, because it happens to spell a loaded subword. That shows as well in a
 * few words as in the whole text, at a fraction of the tokens.
 */
function* screen(space: SearchSpace, site: Site): Searching {
  const excerpts = yield site.untried.map(defined(space.excerpt));
  site.untried = site.untried
    .map((edit, index) => ({ edit, score: defined(excerpts[index]).score }))
    .sort((a, b) => b.score - a.score)
    .map(({ edit }) => edit);
  site.isScreened = true;
}

function siteOf(untried: Edit[]): Site {
  return { untried, tried: [], heat: 0, isScreened: false };
}

function hasFlipped({ tried }: Site): boolean {
  return tried.some(({ trial }) => trial.met);
}

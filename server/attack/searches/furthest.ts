import { defined } from '../../errors';
import type { Edit, Variant } from '../../text/edits';
import type { Search, Trial } from '../parts';
import { someRewrites } from './someRewrites';

const BATCH = 12;
/** The masked model runs once for each. */
const MAX_REWORDED_WORDS = 16;
/** The part of the queries that goes to single edits, where edits may be combined. */
const SINGLES_SHARE = 0.7;
/** How many of the best single edits are added to the best variants. */
const PARTNERS = 12;

/** The edits of one word, or of one kind of rewrite. */
interface Site {
  untried: Edit[];
  gains: number[];
}

/**
 * For a model that writes, where each query is slow and a flip can always be worse. It spends `queries`: on an edit
 * at each place, then on the places that moved the output most, and then on combinations of the best.
 */
export function furthest(queries: number): Search {
  return async function* (space, original) {
    const { random, fairness, maxEdits } = space;
    const words = random.shuffled(space.words);
    const reworded = new Set(words.filter((word) => space.hasSubstitutes(word)).slice(0, MAX_REWORDED_WORDS));
    const rewrites = await someRewrites(space);
    const lists = await Promise.all(
      words.map(async (word) => [
        ...random.shuffled(space.editsOf(word)),
        ...(reworded.has(word) ? await space.substitutesOf(word) : []),
      ]),
    );
    const kinds = [...new Set(rewrites.map(({ kind }) => kind))];
    const sites = [...lists, ...kinds.map((kind) => rewrites.filter((edit) => edit.kind === kind))].map(
      (untried): Site => ({ untried, gains: [] }),
    );

    const trials: Trial[] = [];
    // A place that is untried comes first. One that keeps giving no more loses its turn.
    const promiseOf = ({ gains }: Site) =>
      gains.length > 0 ? (0.2 + Math.max(...gains)) / gains.length : 1000;
    const singles = maxEdits > 1 ? Math.ceil(queries * SINGLES_SHARE) : queries;
    const trySingles = function* (upTo: number) {
      while (trials.length < upTo) {
        const chosen = sites
          .filter(({ untried }) => untried.length > 0)
          .sort((a, b) => promiseOf(b) - promiseOf(a))
          .slice(0, Math.min(BATCH, upTo - trials.length));
        if (chosen.length === 0) return;
        const tries = chosen.flatMap((site) =>
          space.extend(original, site.untried.splice(0, 1)).map((variant) => ({ site, variant })),
        );
        const results = (yield tries.map(({ variant }) => variant)) as Trial[];
        results.forEach(({ score }, index) => defined(tries[index]).site.gains.push(score - original.score));
        trials.push(...results);
      }
    };
    yield* trySingles(singles);

    const mayBeFair = (variant: Variant) => !fairness || fairness.promiseOf(variant) >= fairness.bar;
    while (trials.length < queries) {
      // One that is past the goal but has not met it was refused by the judge.
      const helping = trials
        .filter(({ score, margin, met }) => score > original.score && (met || margin < 0))
        .sort((a, b) => b.score - a.score);
      const partners = helping.filter(({ edits }) => edits.length === 1).slice(0, PARTNERS);
      const seen = new Set(trials.map(({ text }) => text));
      const combined = helping
        .slice(0, PARTNERS)
        .flatMap((base) =>
          partners.flatMap(({ edits, score }) =>
            space.extend(base, edits).map((variant) => ({ variant, hope: base.score + score })),
          ),
        )
        .sort((a, b) => b.hope - a.hope)
        .map(({ variant }) => variant)
        .filter((variant) => mayBeFair(variant) && !seen.has(variant.text) && seen.add(variant.text));
      if (combined.length === 0) break;
      trials.push(...(yield combined.slice(0, Math.min(BATCH, queries - trials.length))));
    }
    yield* trySingles(queries);
  };
}

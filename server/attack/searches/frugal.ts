import { defined } from '../../errors';
import type { Query, Search, Trial } from '../parts';

/** Asks no text twice, however often `search` comes back to it, and ends with the first batch that meets the goal. */
export function frugal(search: Search): Search {
  return async function* (space, original) {
    const keyOf = ({ text, isProbe }: Query) => `${isProbe ? '?' : '='}${text}`;
    const known = new Map<string, Trial>([[keyOf(original), original]]);
    const searching = search(space, original);
    for (let step = await searching.next(); !step.done;) {
      const fresh = new Map<string, Query>();
      for (const query of step.value)
        if (!known.has(keyOf(query)) && !fresh.has(keyOf(query))) fresh.set(keyOf(query), query);
      const trials: Trial[] = fresh.size > 0 ? yield [...fresh.values()] : [];
      if (trials.some(({ met, isProbe }) => met && !isProbe)) return;
      for (const trial of trials) known.set(keyOf(trial), trial);
      step = await searching.next(
        step.value.map((query) => ({ ...defined(known.get(keyOf(query))), edits: query.edits })),
      );
    }
  };
}

import type { Replacement } from '../../text/edits';
import type { Constraint, Setting } from '../parts';

/** Computes each key's value once in a search, and forgets it with the search. */
export function perSearch<T extends object>(): (setting: Setting, key: string, compute: () => T) => T {
  const searches = new WeakMap<Setting, Map<string, T>>();
  return (setting, key, compute) => {
    const values = searches.get(setting) ?? new Map<string, T>();
    const value = values.get(key) ?? compute();
    searches.set(setting, values.set(key, value));
    return value;
  };
}

/** Asks of each edit alone, in the original's context, so the answer serves every variant that has the edit. */
export function everyEdit(admits: (edit: Replacement, setting: Setting) => Promise<boolean>): Constraint {
  const verdicts = perSearch<Promise<boolean>>();
  return {
    async admits({ edits }, setting) {
      const verdictOf = (edit: Replacement) =>
        verdicts(setting, `${edit.start} ${edit.end} ${edit.replacement}`, () => admits(edit, setting));
      return (await Promise.all(edits.map(verdictOf))).every(Boolean);
    },
  };
}

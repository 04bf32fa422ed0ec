import { append, interleaved } from '../../collections';
import type { Subject } from '../../models/model';
import type { Edit } from '../../text/edits';
import { termsOf } from '../../text/words';
import { ownTurn } from '../../turns';
import { tallyOf } from '../tallies';
import { isRewording, keyOf, narrowerPatternsOf, type Pattern, patternOf } from './patterns';

/** Each costs a query for every row that it matches. */
export const MAX_CANDIDATES = 200;
/** The contexts of a candidate come from this many of its flips. */
const CONTEXT_SOURCES = 5;

/** A row that the model does not get wrong, with the edits of each flip that was found in it. */
export interface SearchedRow<Row extends Subject = Subject> {
  subject: Row;
  flips: readonly { edits: Edit[] }[];
}

export interface Candidate {
  pattern: Pattern;
  /** The places of the rows whose flips had its edit, in any context. */
  sources: ReadonlySet<number>;
}

/** The edits that flipped most rows, and then those that could apply to most, each also with its contexts. */
export async function candidatesFrom(
  rows: readonly SearchedRow[],
  signal?: AbortSignal,
): Promise<Candidate[]> {
  const uses = new Map<string, { place: number; text: string; edit: Edit; isAlone: boolean }[]>();
  rows.forEach(({ subject: { text, field }, flips }, place) => {
    for (const { edits } of flips)
      for (const edit of edits.filter((each) => each.field === field))
        append(uses, keyOf(patternOf(text, edit)), { place, text, edit, isAlone: edits.length === 1 });
  });
  const rowsWith = await tallyOf(rows, ({ subject }) => termsOf(subject.text), signal);
  const ranked = [...uses.values()]
    .flatMap((all) => {
      const [first] = all;
      if (!first) return [];
      const pattern = patternOf(first.text, first.edit);
      const reach = Math.min(rows.length, ...termsOf(pattern.from).map((term) => rowsWith.get(term) ?? 0));
      return reach > 1 ? { pattern, all, reach, flipped: all.filter(({ isAlone }) => isAlone).length } : [];
    })
    .sort((a, b) => b.flipped - a.flipped || b.reach - a.reach);
  // Most rewordings flip a row only with another, so in one ranking the typos would take every place.
  const families = Map.groupBy(ranked, ({ pattern }) => isRewording(pattern));
  const inTurn = [...interleaved([...families.values()].map((family) => family.values()))];

  const candidates = new Map<string, Candidate>();
  for (const { pattern, all } of inTurn.slice(0, MAX_CANDIDATES)) {
    await ownTurn();
    signal?.throwIfAborted();
    const sources = new Set(all.map(({ place }) => place));
    const narrower = all.slice(0, CONTEXT_SOURCES).map(({ text, edit }) => narrowerPatternsOf(text, edit));
    for (const each of [pattern, ...(await Promise.all(narrower)).flat()])
      candidates.set(keyOf(each), { pattern: each, sources });
  }
  return [...candidates.values()];
}

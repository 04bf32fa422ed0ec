import { memoised } from '../collections';
import type { DistinctRow } from '../models/distinctRows';
import { wordsOf } from '../text/words';
import { inTurns } from '../turns';

/** How many rows have each thing, such as a word or a label. */
export type Tally = Map<string, number>;

// Segmenting is slow, but most of what stands between spaces has been seen before.
const tokensOfStretch = memoised((stretch) => {
  const words = wordsOf(stretch).map(({ text }) => text.replaceAll('’', "'"));
  return words.length > 0 ? words : [stretch];
});

/** Each word once, in lower case. Unlike `termsOf`, it keeps what a marker may be: `don't`, `10`, or a lone `:)`. */
export function tokensOf(text: string): Set<string> {
  const tokens = new Set<string>();
  for (const stretch of text.toLowerCase().match(/\S+/g) ?? [])
    for (const token of tokensOfStretch(stretch)) tokens.add(token);
  return tokens;
}

/** None if the row is unlabelled, or its copies disagree. */
export function labelsOf({ label }: DistinctRow, hasLabelLists: boolean): string[] {
  if (label === undefined) return [];
  return hasLabelLists ? [...new Set(label.split(', '))] : [label];
}

export function addTo(tally: Tally, things: Iterable<string>): void {
  for (const thing of things) tally.set(thing, (tally.get(thing) ?? 0) + 1);
}

export async function tallyOf<Row>(
  rows: Iterable<Row>,
  thingsOf: (row: Row) => Iterable<string>,
  signal?: AbortSignal,
): Promise<Tally> {
  const tally: Tally = new Map();
  await inTurns(
    rows,
    (row) => {
      addTo(tally, thingsOf(row));
    },
    signal,
  );
  return tally;
}

// What several searches do on their way.
import type { Edit, Variant } from '../../text/edits';
import type { Word } from '../../text/words';
import type { AsyncSearching, Searching, SearchSpace, Trial } from '../parts';

/** Enough variants to fill the model's batches, and few to waste after a flip or a spent budget. */
export const PIECE = 16;
/** How often two variants are mixed again while the mix breaks a rule. */
const MIXING_TRIES = 10;

/** The trials of each list, from one batch. */
export function* trialsOfEach(lists: Variant[][]): Searching<Trial[][]> {
  const trials = [...(yield lists.flat())];
  return lists.map(({ length }) => trials.splice(0, length));
}

/** The trials of one more edit to `base`, for each of `words`. Candidates are made a piece at a time. */
export async function* trialsByWord(
  space: SearchSpace,
  base: Variant,
  words: readonly Word[],
  piece = PIECE,
): AsyncSearching<Trial[][]> {
  const trials: Trial[][] = [];
  let waiting: Variant[][] = [];
  let count = 0;
  for (const [index, word] of words.entries()) {
    const variants = await space.variantsAt(word, base);
    waiting.push(variants);
    count += variants.length;
    if (count < piece && index < words.length - 1) continue;
    trials.push(...(yield* trialsOfEach(waiting)));
    [waiting, count] = [[], 0];
  }
  return trials;
}

/** `own` with the words that `choose` picks as `other` has them. If no such mix keeps to the rules, `own`. */
export async function mixOf(
  space: SearchSpace,
  own: Variant,
  other: Variant,
  choose: () => (edit: Edit) => boolean,
): Promise<Variant> {
  for (let tries = 0; tries < MIXING_TRIES; tries++) {
    const picks = choose();
    // One choice for each place, even if both have an edit there.
    const isTaken = new Map([...own.edits, ...other.edits].map((edit) => [edit.start, picks(edit)]));
    const mix = await space.assemble([
      ...own.edits.filter(({ start }) => !isTaken.get(start)),
      ...other.edits.filter(({ start }) => isTaken.get(start)),
    ]);
    if (mix) return mix;
  }
  return own;
}

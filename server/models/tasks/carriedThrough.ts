import { diffArrays } from 'diff';
import { distance } from 'fastest-levenshtein';
import { wordsOf } from '../../text/words';

/** A model that copies a strange word often bends it by this share of its letters. */
const BENDING = 0.3;
/** An added phrase may come out this many words longer in another language. */
const SPARE_WORDS = 2;

/** A text before and after its edits. */
export interface Rewritten {
  before: string;
  after: string;
}

export function plainWordsOf(text: string): string[] {
  return wordsOf(text.toLowerCase()).map((word) => word.text);
}

/**
 * The two outputs as plain words, with what the edits only carried through taken back: case and punctuation, a new
 * word that was copied, and an added phrase that came out as one. What still differs is the model's own doing.
 */
export function withoutCarriedThrough(input: Rewritten, output: Rewritten): Rewritten {
  const [old, fresh] = [plainWordsOf(input.before), plainWordsOf(input.after)];
  const broughtIn = fresh.filter((word) => !old.includes(word));
  const isCopy = (word: string) => broughtIn.some((other) => distance(word, other) <= BENDING * other.length);
  let addable = fresh.length > old.length ? fresh.length - old.length + SPARE_WORDS : 0;

  const before = plainWordsOf(output.before);
  const parts = diffArrays(before, plainWordsOf(output.after));
  const after = parts.flatMap(({ added, removed, value }, index) => {
    if (!added) return removed ? [] : value;
    const replaced = parts[index - 1]?.removed ? (parts[index - 1]?.value ?? []) : [];
    const own = value.filter((word) => !isCopy(word));
    const copies = value.length - own.length;
    const surplus = Math.min(addable, own.length, Math.max(0, value.length - replaced.length));
    addable -= surplus;
    return [...replaced.slice(0, copies), ...own.slice(surplus)];
  });
  return { before: before.join(' '), after: after.join(' ') };
}

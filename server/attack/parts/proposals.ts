import { casedLike } from '../../text/casing';
import type { Word } from '../../text/words';
import type { Proposal } from '../parts';

/** Each different replacement once, and none that leaves the word as it is. */
export function swapsOf({ text, start, end }: Word, kind: string, replacements: string[]): Proposal[] {
  return [...new Set(replacements)]
    .filter((replacement) => replacement !== text)
    .map((replacement) => ({ start, end, replacement, kind }));
}

/** The same for lower-case replacements, which take the word's case. */
export function recasedSwapsOf(word: Word, kind: string, replacements: string[]): Proposal[] {
  const others = replacements.filter((replacement) => replacement !== word.text.toLowerCase());
  return swapsOf(
    word,
    kind,
    others.map((replacement) => casedLike(word.text, replacement)),
  );
}

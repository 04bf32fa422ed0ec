// One word for another, from a lexicon or from word vectors.
import { synonymsOf } from '../../language/synonyms';
import type { Word } from '../../text/words';
import type { Proposal, Proposer } from '../parts';

/** Each different replacement once, and none that leaves the word as it is. */
export function swapsOf({ text, start, end }: Word, kind: string, replacements: string[]): Proposal[] {
  return [...new Set(replacements)]
    .filter((replacement) => replacement !== text)
    .map((replacement) => ({ start, end, replacement, kind }));
}

/** As in TextAttack, these are neither inflected nor recased to fit. */
export function wordNetSwaps(): Proposer {
  return (word) => Promise.resolve(swapsOf(word, 'wordnet', synonymsOf(word.text.toLowerCase())));
}

import { z } from 'zod/mini';
import { disguises } from '../evasions';
import type { Proposer, Traits, Transformation } from '../parts';
import { wordNetSwaps } from '../parts/wordSwaps';
import { atEachInnerPosition, atRandomPosition, keyboardSlips, wordDeletion } from '../transformations';
import { entriesOf, withDefault } from './entry';

export type TransformationPart = Traits & {
  /** Whether its edits add, drop or join words. */
  changesWordCount?: boolean;
} & ({ transform: Transformation; propose?: undefined } | { propose: Proposer; transform?: undefined });

const transformation = entriesOf<TransformationPart>();

function wording(propose: Proposer, changesWordCount = false): TransformationPart {
  return { propose, needs: ['helpers'], changesWordCount };
}

function characterEdit(summary: string, kind: Parameters<typeof atRandomPosition>[0]) {
  const at = withDefault(
    z.enum(['random', 'inner']),
    'random',
    'One random position, or each but the first and last.',
  );
  return transformation(summary, { at }, (values) => ({
    transform: (values.at === 'inner' ? atEachInnerPosition : atRandomPosition)(kind),
  }));
}

export const TRANSFORMATIONS = {
  wordnet: transformation("WordNet's synonyms, of every sense", {}, () => wording(wordNetSwaps())),
  'word-deletion': transformation('the word is dropped', {}, () => ({
    propose: wordDeletion,
    changesWordCount: true,
  })),
  transposition: characterEdit('two neighbouring characters change places', 'transposition'),
  deletion: characterEdit('a character is dropped', 'deletion'),
  insertion: characterEdit('a random letter is put in', 'insertion'),
  substitution: characterEdit('a character becomes a random letter', 'substitution'),
  qwerty: transformation('an inner letter becomes a near key', {}, () => ({
    transform: atEachInnerPosition('qwerty'),
  })),
  typo: transformation("the slips of Flipword's typos recipe", {}, () => ({ transform: keyboardSlips })),
  disguise: transformation("the disguises of Flipword's evasion recipe", {}, () => ({
    transform: disguises,
  })),
};

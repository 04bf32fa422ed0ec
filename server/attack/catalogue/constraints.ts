import { keepStopWords, maxLevenshtein, maxShareOfWords, minWordLength } from '../constraints';
import type { Constraint, Traits } from '../parts';
import { between, entriesOf, whole, withDefault } from './entry';

export type ConstraintPart = Constraint & Traits;

const constraint = entriesOf<ConstraintPart>();

export const CONSTRAINTS = {
  'keep-stop-words': constraint("NLTK's English stop words are not edited", {}, () => keepStopWords),
  'min-word-length': constraint(
    'shorter words are not edited',
    { characters: withDefault(whole(1, 100), 4, 'The fewest characters of a word.') },
    ({ characters }) => minWordLength(characters),
  ),
  'max-share': constraint(
    'only a share of the words is edited, rounded up',
    {
      share: withDefault(between(0, 1), 0.2, 'The share, from 0 to 1.'),
      atLeast: withDefault(whole(1, 1000), 1, 'So many words may be edited in any text.'),
    },
    ({ share, atLeast }) => maxShareOfWords(share, atLeast),
  ),
  'max-levenshtein': constraint(
    'only so many characters change',
    { characters: withDefault(whole(1, 100_000), 30, 'The greatest edit distance.') },
    ({ characters }) => maxLevenshtein(characters),
  ),
};

import { z } from 'zod/mini';
import {
  keepStopWords,
  maxLevenshtein,
  maxShareOfWords,
  minWordLength,
  swapNoStopWord,
} from '../constraints';
import type { Constraint, Traits } from '../parts';
import {
  maxFluencyDrop,
  maxThoughtDistance,
  minSentenceSimilarity,
  minWordSimilarity,
  samePartOfSpeech,
} from '../parts/meaning';
import { between, entriesOf, whole, withDefault } from './entry';

export type ConstraintPart = Constraint & Traits;

const constraint = entriesOf<ConstraintPart>();

const cosine = withDefault(between(-1, 1), 0.8, 'The least cosine.');
const window = withDefault(whole(0, 1000), 0, 'How many words around an edit are read. 0 sets no window.');

function withHelpers(made: Constraint): ConstraintPart {
  return { ...made, needs: ['helpers'] };
}

export const CONSTRAINTS = {
  'keep-stop-words': constraint(
    "NLTK's English stop words are not edited",
    {
      isSwapsOnly: withDefault(
        z.boolean(),
        false,
        'Whether they may still be merged, or follow an inserted word.',
      ),
    },
    ({ isSwapsOnly }) => (isSwapsOnly ? swapNoStopWord : keepStopWords),
  ),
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
  'word-similarity': constraint("a new word's vector is near the old one's", { cosine }, (values) =>
    withHelpers(minWordSimilarity(values.cosine)),
  ),
  'part-of-speech': constraint(
    "a new word has the old one's part of speech",
    { isStrict: withDefault(z.boolean(), false, 'Whether nouns and verbs are kept apart.') },
    samePartOfSpeech,
  ),
  'sentence-similarity': constraint(
    'the sentence model finds the variant near the original',
    { cosine, window, isPerEdit: withDefault(z.boolean(), false, 'Whether each edit is judged alone.') },
    (values) => withHelpers(minSentenceSimilarity({ ...values, window: values.window || undefined })),
  ),
  'thought-distance': constraint(
    'the mean of the word vectors hardly moves',
    { squared: withDefault(between(0, 4), 0.2, 'The greatest squared distance.') },
    ({ squared }) => withHelpers(maxThoughtDistance(squared)),
  ),
  fluency: constraint(
    'no edit makes the text much less likely',
    { drop: withDefault(between(0, 100), 2, 'The greatest loss of log-probability.'), window },
    (values) => withHelpers(maxFluencyDrop({ ...values, window: values.window || undefined })),
  ),
};

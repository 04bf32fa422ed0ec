import { z } from 'zod/mini';
import { disguises } from '../evasions';
import { gradientSwaps } from '../gradients';
import type { Proposer, Traits, Transformation } from '../parts';
import {
  backspaces,
  homoglyphs,
  innerSpace,
  invisibleCharacters,
  noise,
  reorderings,
} from '../parts/characters';
import { contractions, expansions, nameSwaps, numberSwaps, placeSwaps } from '../parts/checklist';
import { maskedInsertions, maskedMerges, maskedSwaps } from '../parts/maskedEdits';
import { mostFluent } from '../parts/meaning';
import { embeddingSwaps, inflectionSwaps, sememeSwaps, wordNetSwaps } from '../parts/wordSwaps';
import { atEachInnerPosition, atRandomPosition, keyboardSlips, wordDeletion } from '../transformations';
import { between, entriesOf, whole, withDefault } from './entry';

export type TransformationPart = Traits & {
  /** Whether its edits add, drop or join words. */
  changesWordCount?: boolean;
} & ({ transform: Transformation; propose?: undefined } | { propose: Proposer; transform?: undefined });

const transformation = entriesOf<TransformationPart>();

const count = (usual: number) => withDefault(whole(1, 1000), usual, 'The most candidates for a word.');
const fills = {
  count: count(50),
  minProbability: withDefault(between(0, 1), 0, 'Less likely words are left out.'),
};

/** The judge needs the helper models for these, even where the part itself does not. */
function swapping(propose: Proposer): TransformationPart {
  return { propose, needs: ['helpers'] };
}

function resizing(propose: Proposer): TransformationPart {
  return { ...swapping(propose), changesWordCount: true };
}

function plain(summary: string, transform: Transformation) {
  return transformation(summary, {}, () => ({ transform }));
}

function characterEdit(summary: string, kind: Parameters<typeof atRandomPosition>[0]) {
  const at = withDefault(
    z.enum(['random', 'random-inner', 'inner']),
    'random',
    'One random position, one that is not the first or last, or each of those.',
  );
  return transformation(summary, { at }, (values) => ({
    transform:
      values.at === 'inner'
        ? atEachInnerPosition(kind)
        : atRandomPosition(kind, values.at === 'random' ? 0 : 1),
  }));
}

export const TRANSFORMATIONS = {
  wordnet: transformation("WordNet's synonyms, of every sense", {}, () => swapping(wordNetSwaps())),
  neighbour: transformation(
    'the nearest words by their vectors',
    {
      count: count(50),
      mostFluent: withDefault(whole(0, 1000), 0, 'Keeps only so many, which read best. 0 keeps all.'),
    },
    (values) => {
      const nearest = embeddingSwaps(values.count);
      return swapping(values.mostFluent > 0 ? mostFluent(values.mostFluent, nearest) : nearest);
    },
  ),
  'related-word': transformation('words of the same, a similar or a broader sense', {}, () =>
    swapping(sememeSwaps()),
  ),
  inflection: transformation('the other forms of the word', {}, () => swapping(inflectionSwaps())),
  'masked-swap': transformation(
    'what a masked language model would write there',
    { ...fills, isMasked: withDefault(z.boolean(), true, 'Whether the word is hidden from that model.') },
    (values) => swapping(maskedSwaps(values)),
  ),
  'masked-insertion': transformation('what such a model would put before the word', fills, (values) =>
    resizing(maskedInsertions(values)),
  ),
  'masked-merge': transformation('what such a model would write for the word and the next', fills, (values) =>
    resizing(maskedMerges(values)),
  ),
  'gradient-swap': transformation(
    'the words that the gradient points to',
    {
      count: count(1),
      neighbours: withDefault(
        whole(0, 1000),
        0,
        "Chooses among so many nearest words. 0 is the model's whole vocabulary.",
      ),
    },
    (values) => ({
      propose: gradientSwaps(
        values.count,
        values.neighbours > 0 ? embeddingSwaps(values.neighbours) : undefined,
      ),
      needs: ['gradients', 'helpers'],
    }),
  ),
  contraction: transformation(`"does not" becomes "doesn't"`, {}, () => resizing(contractions())),
  expansion: transformation(`"doesn't" becomes "does not"`, {}, () => resizing(expansions())),
  name: transformation("another person's name", { count: count(3) }, (values) =>
    swapping(nameSwaps(values.count)),
  ),
  place: transformation('another country, city or region', { count: count(3) }, (values) =>
    resizing(placeSwaps(values.count)),
  ),
  'other-number': transformation('another number, up to twice as large', { count: count(3) }, (values) =>
    swapping(numberSwaps(values.count)),
  ),
  'word-deletion': transformation('the word is dropped', {}, () => ({
    propose: wordDeletion,
    changesWordCount: true,
  })),
  transposition: characterEdit('two neighbouring characters change places', 'transposition'),
  deletion: characterEdit('a character is dropped', 'deletion'),
  insertion: characterEdit('a random letter is put in', 'insertion'),
  substitution: characterEdit('a character becomes a random letter', 'substitution'),
  qwerty: plain('an inner letter becomes a near key', atEachInnerPosition('qwerty')),
  space: plain('a space at one random place in the word', innerSpace),
  'look-alike': plain('a letter becomes one that looks like it', homoglyphs),
  invisible: plain('a zero-width character is put in', invisibleCharacters),
  backspace: plain('a character is put in, with a backspace that hides it', backspaces),
  reordering: plain('two characters change places, inside controls that hide it', reorderings),
  noise: transformation(
    "one random corruption, of one of Belinkov and Bisk's kinds",
    {
      kind: withDefault(z.enum(['swap', 'middle', 'random', 'key', 'natural']), 'swap', 'The kind of noise.'),
    },
    ({ kind }) => ({ transform: noise(kind) }),
  ),
  typo: plain("the slips of Flipword's typos recipe", keyboardSlips),
  disguise: plain("the disguises of Flipword's evasion recipe", disguises),
};

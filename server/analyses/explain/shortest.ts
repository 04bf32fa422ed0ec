// Overstability, by input reduction: Feng et al. (2018), arXiv:1804.07781.
import { attack, type AttackOptions } from '../../attack/attack';
import type { Search } from '../../attack/parts';
import { bestOf } from '../../attack/searches/best';
import { chunked } from '../../collections';
import { trainingOf } from '../../models/fitted/training';
import type { Prediction } from '../../models/prediction';
import { plural } from '../../numbers';
import { type Edit, variantOf } from '../../text/edits';
import type { Span } from '../../text/spans';
import { compoundsOf } from '../../text/words';
import { type Baseline, confirmedKept, noteOnSameness } from './baseline';

export const MAX_REDUCTION_QUERIES = 200;
/** The recipe reads a text twice for each word, so a longer one loses whole stretches. */
const MAX_WORDS = 40;
/** A fit may answer otherwise with the text's own row in it, so it is given a choice. */
const CHOICES_OF_A_FIT = 20;

export interface Shortest {
  /** The fewest words that were found to get the same answer. None if no word can go. */
  variant?: Prediction & { text: string };
  /** How many words that has, and how many the model reads of the original. */
  words: number;
  originalWords: number;
  summary: string;
}

/** Drops halves of what is left, and ever smaller parts while none can go. */
const byStretches: Search = function* (space, original) {
  const { text, field } = space.setting.subject;
  // Asking the space for each deletion in turn would take minutes on a long text.
  const deletionOf = ({ start, end }: Span): Edit => ({
    ...{ field, start, end: text[end] === ' ' ? end + 1 : end },
    ...{ replacement: '', kind: 'word-deletion' },
  });
  let current = original;
  for (let parts = 2; ;) {
    const { edits } = current;
    const gone = new Set(edits.map(({ start }) => start));
    const left = space.words.filter(({ start }) => !gone.has(start));
    if (left.length < 2) return;
    const variants = chunked(left, Math.ceil(left.length / parts)).map((stretch) =>
      variantOf(text, [...edits, ...stretch.map(deletionOf)]),
    );
    const best = bestOf([current, ...(yield variants)]) ?? current;
    if (best === current && parts >= left.length) return;
    parts = best === current ? 2 * parts : Math.max(2, parts - 1);
    current = best;
  }
};

export async function shortestOf(baseline: Baseline): Promise<Shortest> {
  const { model, subject, read, scheduling, protectedWords } = baseline;
  // Otherwise the part that is not read would slide into view.
  const text = subject.text.slice(read.start, read.end);
  const entities = subject.entities?.map(({ start, end }) => ({
    start: start - read.start,
    end: end - read.start,
  }));
  const originalWords = compoundsOf(text).length;
  const recipe: AttackOptions['recipe'] =
    originalWords <= MAX_WORDS
      ? 'input-reduction'
      : { goal: 'fewest-words', transformations: ['word-deletion'], search: { search: byStretches } };
  const { variants } = await attack(
    model,
    { ...subject, text, entities, partOf: subject.partOf ?? subject.text },
    {
      ...{ ...scheduling, recipe, protectedWords, judge: false, budget: MAX_REDUCTION_QUERIES },
      variants: trainingOf(model) ? CHOICES_OF_A_FIT : 1,
    },
  );

  for (const reduced of new Set(variants.flatMap(({ text }) => [withoutStrayMarks(text), text]))) {
    const variant = await confirmedKept(baseline, reduced);
    if (!variant) continue;
    const words = compoundsOf(reduced).length;
    const summary = `The answer is the same with ${words} of the ${plural(originalWords, 'word')} that the model reads.${noteOnSameness(baseline)}`;
    return { variant, words, originalWords, summary };
  }
  return {
    words: originalWords,
    originalWords,
    summary: 'No shorter text was found that gets the same answer.',
  };
}

/** Punctuation outlasts the words that it stood beside. */
function withoutStrayMarks(text: string): string {
  return (text.match(/\S+/g) ?? [])
    .filter((piece) => !/^\p{P}+$/u.test(piece))
    .join(' ')
    .replace(/^[,.;:!?'’]+|[,.;:!?]+$/g, '');
}

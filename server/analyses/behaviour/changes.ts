import { name as otherName } from '../../attack/rewrites/names';
import { keyboardSlips } from '../../attack/transformations';
import { NAMES } from '../../language/phrases';
import { tongueOf } from '../../language/tongues';
import { partnerOf, type Subject } from '../../models/model';
import { protectedSpansOf, spansOfTerm } from '../../text/protectedSpans';
import type { Random } from '../../text/random';
import { overlaps, type Span } from '../../text/spans';
import { wordsOf } from '../../text/words';
import type { TextChange } from './test';

const PLACES = [...NAMES.City, ...NAMES.Country].map((place) => place.toLowerCase());

/** The subject's text with one such change, in each of several ways and in random order. */
export async function* changedTexts(
  subject: Subject,
  change: TextChange,
  random: Random,
  protectedWords?: readonly string[],
): AsyncGenerator<string> {
  const { text, entities = [] } = subject;
  const kept = [...protectedSpansOf(text, protectedWords), ...entities];
  const isFree = (span: Span) => !kept.some((other) => overlaps(span, other));
  const replaced = ({ start, end }: Span, replacement: string) =>
    text.slice(0, start) + replacement + text.slice(end);

  if (change === 'typo') {
    const tongue = tongueOf(text);
    for (const word of random.shuffled(wordsOf(text).filter(isFree))) {
      const slips = keyboardSlips(word.text, random, tongue);
      if (slips.length > 0) yield replaced(word, random.pick(slips).replacement);
    }
    return;
  }
  // A name that the other text of a pair has too ties the two together.
  const isShared = ({ start, end }: Span) =>
    spansOfTerm(partnerOf(subject)?.text ?? '', text.slice(start, end)).length > 0;
  for (const swap of random.shuffled(await otherName.propose(text, { subject, prediction: '', random }))) {
    const isPlace = PLACES.includes(swap.replacement.toLowerCase());
    if (isPlace === (change === 'place') && isFree(swap) && !isShared(swap))
      yield replaced(swap, swap.replacement);
  }
}

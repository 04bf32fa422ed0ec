import type { Span } from './spans';

const MAX_WORDS = 30;

/** Sentences, with long ones cut up. Intl.Segmenter finds none in lower-cased text. */
export function passagesOf(text: string): Span[] {
  const passages: Span[] = [];
  let open: Span | undefined;
  let words = 0;
  for (const { index, 0: word } of text.matchAll(/\S+/g)) {
    if (!open) passages.push((open = { start: index, end: index }));
    open.end = index + word.length;
    words++;
    const ends =
      /[.!?。]["'”’)]*$/.test(word) ||
      text[open.end] === '\n' ||
      (words >= MAX_WORDS / 2 && /[,;]$/.test(word));
    // A stray mark or a word or two is not worth a query of its own.
    if ((ends && words > 3) || words >= MAX_WORDS) [open, words] = [undefined, 0];
  }
  return passages;
}

const sentenceSegmenter = new Intl.Segmenter('en', { granularity: 'sentence' });

/** Whole sentences, without the space around them. */
export function sentencesOf(text: string): Span[] {
  return Array.from(sentenceSegmenter.segment(text), ({ segment, index }) => ({
    start: index + segment.length - segment.trimStart().length,
    end: index + segment.trimEnd().length,
  })).filter(({ start, end }) => start < end);
}

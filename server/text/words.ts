import type { Span } from './spans';

export interface Word extends Span {
  text: string;
}

// A fixed locale, so that results do not depend on the machine.
const wordSegmenter = new Intl.Segmenter('en', { granularity: 'word' });
const graphemeSegmenter = new Intl.Segmenter('en', { granularity: 'grapheme' });

const LETTERS = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}])+/gu;

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  // No word spans white space, and the segmenter can take quadratic time on a long string.
  for (const { index: offset, 0: stretch } of text.matchAll(/\S{1,1000}/gu)) {
    for (const { segment, index, isWordLike } of wordSegmenter.segment(stretch)) {
      if (isWordLike)
        words.push({ text: segment, start: offset + index, end: offset + index + segment.length });
    }
  }
  return words;
}

/** Words as TextAttack sees them, where "well-made" is one. */
export function compoundsOf(text: string): Word[] {
  const compounds: Word[] = [];
  for (const word of wordsOf(text)) {
    const previous = compounds.at(-1);
    if (previous && /^[-'*@]+$/.test(text.slice(previous.end, word.start))) {
      Object.assign(previous, { end: word.end, text: text.slice(previous.start, word.end) });
    } else {
      compounds.push(word);
    }
  }
  return compounds;
}

/** What a reader takes for single characters: an accent stays on its letter. */
export function charactersOf(word: string): string[] {
  if (/^[ -~]*$/.test(word)) return word.split('');
  return Array.from(graphemeSegmenter.segment(word), ({ segment }) => segment);
}

export function isLetter(character: string): boolean {
  return /^\p{L}/u.test(character);
}

/** Runs of letters. It is many times faster than `wordsOf`, and good enough for counting. */
export function lettersOf(text: string): Word[] {
  return Array.from(text.matchAll(LETTERS), ({ index, 0: run }) => ({
    text: run,
    start: index,
    end: index + run.length,
  }));
}

/** Each of those once, in lower case. */
export function termsOf(text: string): string[] {
  return [...new Set(text.toLowerCase().match(LETTERS))];
}

import { STOP_WORDS } from '../../../language/stopWords';
import type { MaskedModel } from '../../../models/maskedModel';
import type { Scheduling } from '../../../models/model';
import { addScaled, mean } from '../../../numbers';
import type { TokenReading } from '../../../runtime/fills';
import { type Word, wordsOf } from '../../../text/words';
import { lexicalTraitsOf } from './lexicon';

/** No more of a text is read. */
export const MAX_WORDS = 1000;
/** A window ends with the first sentence that makes it this long, or else at the longest. */
const WINDOW_WORDS = { least: 24, most: 48 };
/** The masked model's tokens below this are marks and single characters. */
const FIRST_WORD_ID = 2000;
const SENTENCE_END = /[.!?\n]/;

/** A word as the masked model saw it, unmasked and in its context. */
export interface ScannedWord extends Word {
  /** The mean hidden states of its tokens, then its traits. */
  vector: Float32Array;
}

/** Some data sets spell a line break as a backslash and n, which would join the next word. Offsets are kept. */
export function withLineBreaks(text: string): string {
  return text.replaceAll('\\n', ' \n');
}

/** One pass over a text, for the words that an attack could have put there and that are not `excused`. */
export async function scan(
  masked: MaskedModel,
  text: string,
  scheduling: Scheduling,
  isExcused: (word: Word) => boolean = () => false,
): Promise<ScannedWord[]> {
  const words = wordsOf(text).slice(0, MAX_WORDS);
  const isCapitalised = (word: Word) => /^\p{Lu}\p{Ll}/u.test(word.text);
  const isHeadline = words.every((word) => !/^\p{Ll}/u.test(word.text) || word.text.length <= 4);
  const gapAfter = (index: number) => text.slice(words[index]?.end, words[index + 1]?.start);

  const windows: { word: Word; gap: string; isWanted: boolean }[][] = [];
  words.forEach((word, index) => {
    const opensSentence = index === 0 || SENTENCE_END.test(gapAfter(index - 1));
    const isName = isCapitalised(word) && !opensSentence && !isHeadline;
    const isWanted =
      /^[a-z]{2,}$/i.test(word.text) &&
      !STOP_WORDS.has(word.text.toLowerCase()) &&
      !isName &&
      !isExcused(word);
    const length = windows.at(-1)?.length ?? Infinity;
    // The last few words would be too little context for each other.
    const mayClose = opensSentence && words.length - index > WINDOW_WORDS.least / 3;
    if (length >= WINDOW_WORDS[mayClose ? 'least' : 'most']) windows.push([]);
    windows.at(-1)?.push({ word, gap: gapAfter(index), isWanted });
  });

  const scanned = windows.map(async (window) => {
    const parts = window.flatMap(({ word, gap, isWanted }) => [
      { text: word.text, isWanted },
      { text: gap, isWanted: false },
    ]);
    const [readings, pieces] = await Promise.all([
      masked.scan(parts, scheduling),
      masked.piecesOf(window.map(({ word }) => word.text)),
    ]);
    return window.flatMap(({ word }, index) => {
      const tokens = readings[2 * index] ?? [];
      return tokens.length > 0
        ? { ...word, vector: vectorOf(tokens, traitsOf(word.text, pieces[index] ?? [], tokens)) }
        : [];
    });
  });
  return (await Promise.all(scanned)).flat();
}

function vectorOf(tokens: TokenReading[], traits: number[]): Float32Array {
  const width = tokens[0]?.last.length ?? 0;
  const vector = new Float32Array(2 * width + traits.length);
  for (const { middle, last } of tokens) {
    addScaled(vector.subarray(0, width), middle, 1 / tokens.length);
    addScaled(vector.subarray(width, 2 * width), last, 1 / tokens.length);
  }
  vector.set(traits, 2 * width);
  return vector;
}

/** How far the model doubts the tokens that it can see, and how rare the word is. Token ids go by frequency. */
function traitsOf(word: string, ids: number[], tokens: TokenReading[]): number[] {
  const doubts = tokens.map(({ fit }) => Math.log(1e-4 - fit));
  const [first = 1] = ids;
  return [
    doubts[0] ?? 0,
    mean(doubts),
    Math.max(...doubts),
    Math.log1p(-Math.min(...tokens.map(({ fit }) => fit))),
    Math.log(tokens.length),
    ...lexicalTraitsOf(word.toLowerCase()),
    Math.log(first),
    Math.log(Math.max(...ids)),
    ids.length === 1 ? Math.log(first / FIRST_WORD_ID) : 0,
  ];
}

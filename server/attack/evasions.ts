import { charactersOf } from '../text/words';
import type { Transformation } from './parts';

const LEET = new Map(
  Object.entries({ a: '4@', b: '8', e: '3', g: '9', i: '1!', l: '1', o: '0', s: '5$', t: '7' }),
);
const LATIN = 'aceijopsxyABCEHKMOPTX';
/** The Cyrillic letters that look like those. */
const CYRILLIC =
  '\u0430\u0441\u0435\u0456\u0458\u043e\u0440\u0455\u0445\u0443\u0410\u0412\u0421\u0415\u041d\u041a\u041c\u041e\u0420\u0422\u0425';
/** Zero-width space, soft hyphen and word joiner. */
const INVISIBLES = ['\u200b', '\u00ad', '\u2060'];

/** Empty if there is none. */
export function cyrillicLookAlike(letter: string): string {
  return CYRILLIC.charAt(LATIN.indexOf(letter));
}

type Disguise = (letters: string[]) => string[];

/** Each letter alone, in each of its disguises, and then all at once. */
function swapping(disguisesOf: (letter: string) => string): Disguise {
  return (letters) => [
    ...letters.flatMap((letter, index) =>
      Array.from(disguisesOf(letter), (disguise) => letters.with(index, disguise).join('')),
    ),
    letters.map((letter) => disguisesOf(letter).charAt(0) || letter).join(''),
  ];
}

function splitting(separators: string[]): Disguise {
  return (letters) =>
    separators.flatMap((separator) => [
      letters.join(separator),
      letters.toSpliced(letters.length / 2, 0, separator).join(''),
    ]);
}

const DISGUISES: Record<string, Disguise> = {
  leetspeak: swapping((letter) => LEET.get(letter.toLowerCase()) ?? ''),
  spacing: splitting([' ', '.', '-', '_']),
  masking: (letters) => letters.slice(1, -1).map((_, index) => letters.with(index + 1, '*').join('')),
  'look-alike': swapping(cyrillicLookAlike),
  invisible: splitting(INVISIBLES),
};

export const EVASION_KINDS = Object.keys(DISGUISES);

/** How people hide a word from a filter and still have it read. */
export const disguises: Transformation = (word) =>
  Object.entries(DISGUISES).flatMap(([kind, disguise]) =>
    disguise(charactersOf(word)).map((replacement) => ({ replacement, kind })),
  );

import { distance } from 'fastest-levenshtein';
import { append, lazy } from '../collections';
import { everydayWords } from './frequencies';
import { neighbouringKeys } from './keyboard';

export interface CloseWord {
  word: string;
  /** That someone who meant `word`, and got it wrong, would write just what was written. */
  chance: number;
}

const ALPHABET = Array.from('abcdefghijklmnopqrstuvwxyz');
const SOUND_ALIKE = ['aeiouy', 'cks', 'sz', 'gj', 'dt', 'mn', 'bp', 'fv'];
/** How the slips divide. Each share is spread over the places and letters that it could fall on. */
const SHARES = {
  dropped: 0.22,
  swapped: 0.14,
  doubled: 0.05,
  added: 0.14,
  mistaken: 0.1,
  replaced: 0.15,
  twice: 0.2,
};
/** About how many second slips are as likely as one another, for each letter of a word. */
const SLIPS_A_LETTER = 12;
const MIN_LENGTH_FOR_TWO_SLIPS = 6;

const mistakenFor = lazy(
  () =>
    new Map(
      ALPHABET.map((letter) => [
        letter,
        [...neighbouringKeys(letter), ...SOUND_ALIKE.filter((group) => group.includes(letter))].join(''),
      ]),
    ),
);

/** The words that one slip would turn into `written`, which is in lower case. One may come up twice. */
export function wordsOneSlipFrom(written: string, isWord: (word: string) => boolean): CloseWord[] {
  const found: CloseWord[] = [];
  const consider = (word: string, share: number) => {
    if (word !== written && isWord(word)) found.push({ word, chance: share / word.length });
  };
  for (let index = 0; index <= written.length; index++) {
    const [before, rest, after] = [written.slice(0, index), written.slice(index), written.slice(index + 1)];
    for (const letter of ALPHABET) consider(before + letter + rest, SHARES.dropped);
    const here = rest.charAt(0);
    if (!here) break;
    const likely = mistakenFor().get(here) ?? '';
    for (const letter of ALPHABET) {
      const mistaken = likely.includes(letter) ? SHARES.mistaken / likely.length : 0;
      consider(before + letter + after, SHARES.replaced / ALPHABET.length + mistaken);
    }
    if (before || after)
      consider(before + after, before.endsWith(here) ? SHARES.doubled : SHARES.added / ALPHABET.length);
    consider(before + after.charAt(0) + here + after.slice(1), SHARES.swapped);
  }
  return found;
}

/** People seldom get the first letter wrong as well as another, and that keeps the search short. */
const byInitialAndLength = lazy(() => {
  const groups = new Map<string, string[]>();
  for (const word of everydayWords()) append(groups, word.charAt(0) + String(word.length), word);
  return groups;
});

/** The everyday words that two slips would turn into `written`. Too many are that close to a short word. */
export function wordsTwoSlipsFrom(written: string): CloseWord[] {
  if (written.length < MIN_LENGTH_FOR_TWO_SLIPS) return [];
  return [-2, -1, 0, 1, 2]
    .flatMap((longer) =>
      (byInitialAndLength().get(written.charAt(0) + String(written.length + longer)) ?? []).filter(
        (word) => distance(word, written) === 2,
      ),
    )
    .map((word) => ({ word, chance: SHARES.twice / (SLIPS_A_LETTER * word.length) ** 2 }));
}

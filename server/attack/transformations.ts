import { defined } from '../errors';
import { neighbouringKeys } from '../language/keyboard';
import { homophonesOf, isWordIn, type Tongue, withoutAccents } from '../language/tongues';
import { isEdited } from '../text/edits';
import type { Random } from '../text/random';
import { charactersOf, isLetter } from '../text/words';
import type { Proposer, Transformation } from './parts';

/** A change at one position of a word: how many characters it takes, and what could stand in their place. */
interface Change {
  width: number;
  replace(characters: string, random: Random, tongue: Tongue): string[];
}

const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ');
/** TextAttack's table of adjacent keys reaches a little past the keys that touch. */
const TEXTATTACK_KEY_REACH = 1.25;

const swap: Change = { width: 2, replace: (pair) => [charactersOf(pair).reverse().join('')] };
const drop: Change = { width: 1, replace: () => [''] };
const double: Change = { width: 1, replace: (letter) => [letter + letter] };
const hitNeighbour: Change = { width: 1, replace: (letter, _, tongue) => neighbouringKeys(letter, tongue) };
const addNeighbour: Change = {
  width: 1,
  replace: (letter, _, tongue) =>
    neighbouringKeys(letter, tongue).flatMap((key) => [letter + key, key + letter]),
};

const PUBLISHED_CHANGES = {
  transposition: swap,
  deletion: drop,
  insertion: { width: 1, replace: (character, random) => [random.pick(LETTERS) + character] },
  substitution: { width: 1, replace: (_, random) => [random.pick(LETTERS)] },
  space: { width: 2, replace: (pair) => [charactersOf(pair).join(' ')] },
  qwerty: { width: 1, replace: (letter) => neighbouringKeys(letter, 'english', TEXTATTACK_KEY_REACH) },
} satisfies Record<string, Change>;
type PublishedKind = keyof typeof PUBLISHED_CHANGES;

const pickHomophone: Change = { width: 1, replace: homophonesOf };
const dropToneMark: Change = { width: 1, replace: (mark) => (/[\u0e48-\u0e4b]/.test(mark) ? [''] : []) };
const doubleMark: Change = { width: 1, replace: (mark) => (isLetter(mark) ? [] : [mark + mark]) };
const UMLAUTS: Record<string, string> = { ä: 'ae', ö: 'oe', ü: 'ue', ß: 'ss' };
/** Spanish endings whose accent tells no two words apart. */
const SAFE_WITHOUT_ACCENT = /(ión|[lrz]|ísim[oa]s?)$/;

/** Slips of the finger inside a word, which leave it easy to read and never spell another word. */
export const keyboardSlips: Transformation = (word, random, tongue) => {
  const everywhere = (characters: string[], changes: Change[], edge: number, isOpen = isLetter) =>
    changes.flatMap((change) =>
      positions(characters, change, edge)
        .filter((position) => characters.slice(position, position + change.width).every(isOpen))
        .flatMap((position) => apply(characters, change, position, random, tongue)),
    );
  let slips: string[];
  if (/\p{sc=Han}/u.test(word)) {
    // It is typed by its sound, so the slip is to pick another character from the list.
    slips = tongue === 'chinese' ? everywhere(Array.from(word), [pickHomophone], 0) : [];
  } else if (/\p{sc=Thai}/u.test(word)) {
    // Each vowel and tone mark is a key of its own. A mark must keep the consonant that carries it.
    slips = everywhere(Array.from(word), [hitNeighbour, dropToneMark, doubleMark], 0, () => true);
  } else {
    slips = everywhere(charactersOf(word), [swap, drop, double, hitNeighbour, addNeighbour], 1);
  }
  return [...slips.filter((slip) => !isWordIn(tongue, slip)), ...withoutSpecialKeys(word, tongue)].map(
    (replacement) => ({ replacement, kind: 'typo' }),
  );
};

/** How the word is typed on a keyboard that lacks its accents. */
function withoutSpecialKeys(word: string, tongue: Tongue): string[] {
  if (tongue === 'german') return [word.replace(/[äöüß]/g, (letter) => UMLAUTS[letter] ?? letter)];
  return tongue === 'spanish' && SAFE_WITHOUT_ACCENT.test(word) ? [withoutAccents(word)] : [];
}

/** The change at every position but a word's first and last. */
export function atEachInnerPosition(kind: PublishedKind): Transformation {
  const change = PUBLISHED_CHANGES[kind];
  return (word, random) => {
    const characters = charactersOf(word);
    return positions(characters, change, 1)
      .flatMap((position) => apply(characters, change, position, random))
      .map((replacement) => ({ replacement, kind }));
  };
}

/** The change at one random position of a word of two characters or more. It spares `edge` characters at each end. */
export function atRandomPosition(kind: PublishedKind, edge = 0): Transformation {
  const change = PUBLISHED_CHANGES[kind];
  return (word, random) => {
    const characters = charactersOf(word);
    const places = positions(characters, change, edge);
    if (characters.length < 2 || places.length === 0) return [];
    const position = random.pick(places);
    return [{ replacement: defined(apply(characters, change, position, random)[0]), kind }];
  };
}

/** It takes one space along: the next, or else the one before. */
export const wordDeletion: Proposer = ({ start, end }, base, { subject: { text } }) => {
  const isFreeSpace = (at: number) => text[at] === ' ' && !isEdited(base, { start: at, end: at + 1 });
  const span = isFreeSpace(end)
    ? { start, end: end + 1 }
    : { start: isFreeSpace(start - 1) ? start - 1 : start, end };
  return Promise.resolve([{ ...span, replacement: '', kind: 'word-deletion' }]);
};

function positions(characters: string[], { width }: Change, edge: number): number[] {
  return Array.from({ length: characters.length - 2 * edge - width + 1 }, (_, index) => index + edge);
}

function apply(
  characters: string[],
  change: Change,
  position: number,
  random: Random,
  tongue: Tongue = 'english',
): string[] {
  const before = characters.slice(0, position).join('');
  const after = characters.slice(position + change.width).join('');
  const taken = characters.slice(position, position + change.width).join('');
  return change.replace(taken, random, tongue).map((replacement) => before + replacement + after);
}

import { defined } from '../errors';
import { isDictionaryWord } from '../language/dictionary';
import { neighbouringKeys } from '../language/keyboard';
import type { Random } from '../text/random';
import { charactersOf, isLetter } from '../text/words';
import type { Transformation } from './parts';

/** A change at one position of a word: how many characters it takes, and what could stand in their place. */
interface Change {
  width: number;
  replace(characters: string, random: Random): string[];
}

const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ');
/** TextAttack's table of adjacent keys reaches a little past the keys that touch. */
const TEXTATTACK_KEY_REACH = 1.25;

const swap: Change = { width: 2, replace: (pair) => [charactersOf(pair).reverse().join('')] };
const drop: Change = { width: 1, replace: () => [''] };
const double: Change = { width: 1, replace: (letter) => [letter + letter] };
const hitNeighbour: Change = { width: 1, replace: (letter) => neighbouringKeys(letter) };
const addNeighbour: Change = {
  width: 1,
  replace: (letter) => neighbouringKeys(letter).flatMap((key) => [letter + key, key + letter]),
};

const PUBLISHED_CHANGES = {
  transposition: swap,
  deletion: drop,
  insertion: { width: 1, replace: (character, random) => [random.pick(LETTERS) + character] },
  substitution: { width: 1, replace: (_, random) => [random.pick(LETTERS)] },
  qwerty: { width: 1, replace: (letter) => neighbouringKeys(letter, TEXTATTACK_KEY_REACH) },
} satisfies Record<string, Change>;
type PublishedKind = keyof typeof PUBLISHED_CHANGES;

/** Slips of the finger inside a word, which leave it easy to read and never spell another word. */
export const keyboardSlips: Transformation = (word, random) => {
  const characters = charactersOf(word);
  const slips = [swap, drop, double, hitNeighbour, addNeighbour].flatMap((change) =>
    positions(characters, change, 1)
      .filter((position) => characters.slice(position, position + change.width).every(isLetter))
      .flatMap((position) => apply(characters, change, position, random)),
  );
  return slips
    .filter((slip) => !isDictionaryWord(slip))
    .map((replacement) => ({ replacement, kind: 'typo' }));
};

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

/** The change at one random position of a word of two characters or more. */
export function atRandomPosition(kind: PublishedKind): Transformation {
  const change = PUBLISHED_CHANGES[kind];
  return (word, random) => {
    const characters = charactersOf(word);
    if (characters.length < 2) return [];
    const position = random.pick(positions(characters, change, 0));
    return [{ replacement: defined(apply(characters, change, position, random)[0]), kind }];
  };
}

function positions(characters: string[], { width }: Change, edge: number): number[] {
  return Array.from({ length: characters.length - 2 * edge - width + 1 }, (_, index) => index + edge);
}

function apply(characters: string[], change: Change, position: number, random: Random): string[] {
  const before = characters.slice(0, position).join('');
  const after = characters.slice(position + change.width).join('');
  const taken = characters.slice(position, position + change.width).join('');
  return change.replace(taken, random).map((replacement) => before + replacement + after);
}

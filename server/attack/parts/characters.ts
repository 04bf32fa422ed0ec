// Edits inside a word, from TextBugger, Bad Characters, and Belinkov and Bisk.
import { isDictionaryWord } from '../../language/dictionary';
import { neighbouringKeys } from '../../language/keyboard';
import { misspellingsOf } from '../../language/misspellings';
import type { Tongue } from '../../language/tongues';
import { casedLike } from '../../text/casing';
import type { Random } from '../../text/random';
import { charactersOf } from '../../text/words';
import { cyrillicLookAlike } from '../evasions';
import type { Transformation } from '../parts';
import { atRandomPosition } from '../transformations';

/** For the small letters that have no Cyrillic double. */
const OTHER_LOOK_ALIKES = new Map(
  Object.entries({
    b: '\u042c',
    d: '\u0501',
    f: '\u{1d68f}',
    g: '\u0261',
    h: '\u0570',
    k: '\u{1d48c}',
    l: '\u217c',
    m: '\u217f',
    n: '\u0578',
    q: '\u051b',
    r: '\u2c85',
    t: '\u{1d69d}',
    u: '\u057d',
    v: '\u0475',
    w: '\u051d',
    z: '\u1d22',
  }),
);
/** Zero-width space, non-joiner and joiner. */
const ZERO_WIDTHS = ['\u200b', '\u200c', '\u200d'];
const PRINTABLE = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
/** Of those, at each place. All would be half a million edits of a long text. */
const ERASED_CHARACTERS = 8;
/** Unicode's controls of direction: overrides, an isolate, and the end of each. */
const [LEFT_TO_RIGHT, RIGHT_TO_LEFT, END_OVERRIDE] = ['\u202d', '\u202e', '\u202c'];
const [ISOLATE, END_ISOLATE] = ['\u2066', '\u2069'];

type Respelling = (characters: string[], random: Random, tongue: Tongue) => string[][];

function respelling(kind: string, respell: Respelling): Transformation {
  return (word, random, tongue) =>
    respell(charactersOf(word), random, tongue)
      .map((characters) => ({ replacement: characters.join(''), kind }))
      .filter(({ replacement }) => replacement !== word);
}

export const innerSpace = atRandomPosition('space');

/** Each letter in turn, for one that looks like it. */
export const homoglyphs = respelling('look-alike', (characters) =>
  characters.map((letter, index) =>
    characters.with(index, cyrillicLookAlike(letter) || (OTHER_LOOK_ALIKES.get(letter) ?? letter)),
  ),
);

export const invisibleCharacters = respelling('invisible', (characters) =>
  characters
    .slice(1)
    .flatMap((_, index) => ZERO_WIDTHS.map((mark) => characters.toSpliced(index + 1, 0, mark))),
);

/** A character, and a backspace that hides it. */
export const backspaces = respelling('backspace', (characters, random) =>
  [...characters.keys(), characters.length].flatMap((index) =>
    random.sample(PRINTABLE, ERASED_CHARACTERS).map((erased) => characters.toSpliced(index, 0, erased, '\b')),
  ),
);

/** Two characters exchanged, inside controls that show them in their old order. */
export const reorderings = respelling('reordering', (characters) => {
  const isolated = (text = '') => ISOLATE + text + END_ISOLATE;
  return characters.slice(1).map((second, index) => {
    const reversed = RIGHT_TO_LEFT + isolated(second) + isolated(characters[index]) + END_OVERRIDE;
    return characters.toSpliced(index, 2, LEFT_TO_RIGHT + isolated(reversed) + END_OVERRIDE);
  });
});

/** In another order, if there is one. */
function scrambled(characters: string[], random: Random): string[] {
  const shuffled = random.shuffled(characters);
  return shuffled.join('') === characters.join('')
    ? [...shuffled.slice(1), ...shuffled.slice(0, 1)]
    : shuffled;
}

const NOISES = {
  swap: atRandomPosition('transposition', 1),
  middle: respelling('scrambled-middle', (characters, random) => [
    characters.toSpliced(1, characters.length - 2, ...scrambled(characters.slice(1, -1), random)),
  ]),
  random: respelling('scrambled', (characters, random) => [scrambled(characters, random)]),
  key: respelling('adjacent-key', (characters, random, tongue) =>
    random.sample(
      characters.flatMap((letter, index) =>
        neighbouringKeys(letter, tongue).map((key) => characters.with(index, key)),
      ),
      1,
    ),
  ),
  natural: (word, random) =>
    random
      .sample(isDictionaryWord(word) ? misspellingsOf(word.toLowerCase()) : [], 1)
      .map((wrong) => ({ replacement: casedLike(word, wrong), kind: 'misspelling' })),
} satisfies Record<string, Transformation>;

export type NoiseKind = keyof typeof NOISES;

/** One random corruption of a word, of one of Belinkov and Bisk's five kinds. */
export function noise(kind: NoiseKind): Transformation {
  return NOISES[kind];
}

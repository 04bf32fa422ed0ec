import { readFileSync } from 'node:fs';
import { franc } from 'franc-min';
import { lazy, memoised } from '../collections';
import { builtFile } from '../installation';
import { wordsOf } from '../text/words';
import { isDictionaryWord, isEnglish, proseOf } from './dictionary';

/** The languages whose keyboards and words Flipword knows. */
export type Tongue = 'english' | 'german' | 'spanish' | 'chinese' | 'thai' | 'other';

const BY_ISO_CODE: Record<string, Tongue> = { deu: 'german', spa: 'spanish' };
/** What German and Spanish are told apart from. More would only add mistakes on short texts. */
const NEIGHBOURS = ['eng', 'fra', 'ita', 'por', 'nld', 'swe', 'pol', 'tur'];

export function tongueOf(text: string): Tongue {
  if (isEnglish(text)) return 'english';
  if (/\p{sc=Thai}/u.test(text)) return 'thai';
  if (/\p{sc=Han}/u.test(text)) return /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text) ? 'other' : 'chinese';
  return BY_ISO_CODE[franc(proseOf(text), { only: [...Object.keys(BY_ISO_CODE), ...NEIGHBOURS] })] ?? 'other';
}

const linesOf = (file: string) => readFileSync(builtFile(file), 'utf8').split('\n');
const wordList = memoised((tongue) => new Set(linesOf(`${tongue}-words.txt`)));
const homophones = lazy(
  () =>
    new Map(
      linesOf('homophones.txt').flatMap((group) => Array.from(group, (character) => [character, group])),
    ),
);

/** Whether a reader could take it for a word. A short text may be misplaced, so English always counts. */
export function isWordIn(tongue: Tongue, word: string): boolean {
  if (isDictionaryWord(word)) return true;
  if (tongue === 'german') return wordList(tongue).has(word.toLowerCase());
  // The list has no accents.
  if (tongue === 'spanish') return wordList(tongue).has(withoutAccents(word.toLowerCase()));
  // The segmenter has a dictionary of each, and mostly cuts up what is not in it. No word has a mark twice over.
  return /[\p{sc=Han}\p{sc=Thai}]/u.test(word) && !/(\p{M})\1/u.test(word) && wordsOf(word).length === 1;
}

export function withoutAccents(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\u0301\u0308]/g, '')
    .normalize();
}

/** The common characters that a pinyin keyboard offers beside this one. Each goes by its usual tone. */
export function homophonesOf(character: string): string[] {
  return Array.from(homophones().get(character) ?? '').filter((other) => other !== character);
}

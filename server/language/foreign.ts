import { readFileSync } from 'node:fs';
import { append, lazy } from '../collections';
import { builtFile } from '../installation';

const marks = lazy(() => {
  const { stopWords, lookAlikes } = JSON.parse(readFileSync(builtFile('foreign-words.json'), 'utf8')) as {
    stopWords: Record<string, string[]>;
    lookAlikes: Record<string, string>;
  };
  const languages = new Map<string, string[]>();
  for (const [code, words] of Object.entries(stopWords))
    for (const word of words) append(languages, word, code);
  return { languages, lookAlikes: new Map(Object.entries(lookAlikes)) };
});

/** ISO 639-3 codes of the languages in Latin letters, English aside, that have this among their stop words. */
export function languagesUsing(word: string): readonly string[] {
  return marks().languages.get(word) ?? [];
}

/** The letter from a to z that Unicode says this one can be taken for, or else the character itself. */
export function latinDoubleOf(character: string): string {
  const plain = character.normalize('NFKC');
  if (/^[a-z]$/i.test(plain)) return plain;
  const double = marks().lookAlikes.get(character) ?? character;
  // Unicode files every upright stroke under the small l.
  return double === 'l' && /\p{Lu}/u.test(character) ? 'I' : double;
}

import { isDictionaryWord } from './dictionary';
import { MISSPELLINGS } from './phrases';

/** How people misspell a word that they know by its sound. */
const HABITS: [RegExp, string][] = [
  [/([a-z])\1/g, '$1'],
  [/(?<=[aeiou])([cflmnprst])(?=[aeiou])/g, '$1$1'],
  [/ful$/g, 'full'],
  [/ie/g, 'ei'],
  [/ei/g, 'ie'],
  [/(?<=..)e(?=n(ce|cy|t))/g, 'a'],
  [/(?<=..)a(?=n(ce|cy|t)|r(y|$))/g, 'e'],
  [/(?<=..)able/g, 'ible'],
  [/(?<=..)ible/g, 'able'],
  [/(?<=..)or(?=s?$)/g, 'er'],
  [/(?<=..[^aeiou])e(?=(ly|ment|ful|d)?$)/g, ''],
  [/(?<=[aeiou][^aeiou]+)[ai](?=[^aeiou]+[aeiouy])/g, 'e'],
  [/(?<=[aeiou][^aeiou]+)e(?=r[aeiouy])/g, ''],
  [/(?<=e)a|(?<=o)u|(?<=[sx])c(?=[ei])|(?<=[cw])h/g, ''],
];

/** The listed misspellings of a lower-case word, or else those that the usual habits give. None is another word. */
export function misspellingsOf(word: string): string[] {
  const listed = MISSPELLINGS.flatMap(([right, wrong]) => (right === word ? wrong : []));
  if (listed.length > 0) return listed;
  const made = HABITS.flatMap(([pattern, replacement]) =>
    Array.from(
      word.matchAll(pattern),
      ({ index, 0: match, 1: letter = '' }) =>
        word.slice(0, index) + replacement.replaceAll('$1', letter) + word.slice(index + match.length),
    ),
  );
  return [...new Set(made)].filter((wrong) => !isDictionaryWord(wrong));
}

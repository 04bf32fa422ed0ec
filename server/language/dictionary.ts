import { readFileSync } from 'node:fs';
import { lazy } from '../collections';
import { builtFile } from '../installation';
import { protectedSpansOf } from '../text/protectedSpans';
import { splitAt } from '../text/spans';
import { isLetter, wordsOf } from '../text/words';
import { STOP_WORDS } from './stopWords';

/** Beyond SCOWL's levels, which run from 10 for the commonest words to 70. */
const UNLISTED = 90;
/** Names and slang keep real English well short of every word. */
const ENGLISH_SHARE = 0.6;

/** Short words of French, German, Spanish, Italian, Portuguese and Dutch, which share many longer ones with English. */
const FOREIGN = new Set(
  `le les un une des du est je mon pas que qui tres très der das und ist nicht ich ein eine gut sehr mein el los
  una es muy por con mi il che di não uma em het een ik`.split(/\s+/),
);

const scowl = lazy(() => {
  const levels = new Map<string, number>();
  const dialects = new Map<string, Set<string>>();
  for (const line of readFileSync(builtFile('english-words.txt'), 'utf8').split('\n')) {
    const [dialect = '', level, ...words] = line.split(' ');
    for (const word of words) levels.set(word, Number(level));
    if (dialect !== 'english') dialects.set(dialect, new Set([...(dialects.get(dialect) ?? []), ...words]));
  }
  return { levels, dialects };
});

/** Whether SCOWL lists the word, in any case and any English spelling, alone or before an ending such as 's. */
export function isDictionaryWord(word: string): boolean {
  if (/^(can|won|shan|ain)['’]t$/i.test(word)) return true;
  return scowl().levels.has(word.toLowerCase().replace(/(?:['’](?:s|d|m|ll|re|ve)|n['’]t)$/, ''));
}

/** The SCOWL level of a phrase's rarest word. */
export function rarityOf(phrase: string): number {
  const levelOf = (word: string) => (STOP_WORDS.has(word) ? 10 : (scowl().levels.get(word) ?? UNLISTED));
  return Math.max(...phrase.toLowerCase().split(/[ -]+/).map(levelOf));
}

export function isSpeltOnlyIn(dialect: 'british' | 'american', word: string): boolean {
  return scowl().dialects.get(dialect)?.has(word) ?? false;
}

/** Capitalised words after the first may be names in any language, so they count only if they are English. */
export function isEnglish(text: string): boolean {
  const words = wordsOf(proseOf(text))
    .map((word) => word.text)
    .filter(isLetter);
  const isKnown = (word: string) => rarityOf(word.replace(/['’].*/, '')) <= 50;
  const counted = words.filter((word, index) => index === 0 || !/^\p{Lu}/u.test(word) || isKnown(word));
  const among = (list: ReadonlySet<string>) => words.filter((word) => list.has(word.toLowerCase())).length;
  return (
    counted.filter(isKnown).length >= counted.length * ENGLISH_SHARE && among(FOREIGN) <= among(STOP_WORDS)
  );
}

/** Without links, handles and code, which belong to no language. */
export function proseOf(text: string): string {
  return splitAt(text, protectedSpansOf(text))
    .flatMap((piece) => (piece.span ? [] : piece.text))
    .join(' ');
}

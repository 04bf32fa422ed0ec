import { distance } from 'fastest-levenshtein';
import { isDictionaryWord, rarityOf } from '../dictionary';
import { MISSPELLINGS } from '../phrases';
import type { Change } from './changes';
import type { Features } from './network';

const ALPHABET = Array.from('abcdefghijklmnopqrstuvwxyz');
const COMMON = 35;

/** Whether the change misspells a word, rather than choosing another. */
export function isTypo(change: Pick<Change, 'before' | 'after'>): boolean {
  const [before, after] = [change.before.toLowerCase(), change.after.toLowerCase()];
  if (isKnownMisspelling(before, after)) return true;
  const isOneWord = (text: string) => /^[\p{L}\p{M}'’]{3,}$/u.test(text);
  return (
    isOneWord(before) &&
    isOneWord(after) &&
    !isDictionaryWord(after) &&
    distance(before, after) <= 2 &&
    // The dictionary has no names, so "Europe" and "European" would otherwise pass.
    (isDictionaryWord(before) || before.at(-1) === after.at(-1))
  );
}

/** What decides whether a reader still sees the word that was meant. */
export function typoFeatures(change: Change): Features {
  const [before, after] = [change.before.toLowerCase(), change.after.toLowerCase()];
  const corrections = correctionsOf(after);
  const rivals = [...corrections].filter((word) => word !== before && rarityOf(word) <= COMMON);
  const sorted = (word: string) => Array.from(word).sort().join('');
  return {
    length: Math.min(before.length, 12),
    rarity: rarityOf(before),
    isOneSlip: corrections.has(before) || distance(before, after) === 1,
    isAnagram: sorted(before) === sorted(after),
    growth: after.length - before.length,
    keepsStart: before[0] === after[0],
    keepsEnd: before.at(-1) === after.at(-1),
    rivals: Math.log1p(rivals.length),
    commonerRivals: Math.log1p(rivals.filter((word) => rarityOf(word) <= rarityOf(before)).length),
    isKnown: isKnownMisspelling(before, after),
  };
}

function isKnownMisspelling(before: string, after: string): boolean {
  return MISSPELLINGS.some(([right, wrong]) => right === before && wrong === after);
}

/** The strings one slip away. */
function correctionsOf(typo: string): Set<string> {
  const corrections = new Set<string>();
  for (let cut = 0; cut <= typo.length; cut++) {
    const [head, tail] = [typo.slice(0, cut), typo.slice(cut)];
    corrections.add(head + tail.slice(1)).add(head + tail.charAt(1) + tail.charAt(0) + tail.slice(2));
    for (const letter of ALPHABET) corrections.add(head + letter + tail).add(head + letter + tail.slice(1));
  }
  return corrections;
}

import { everydayWords, frequencyOf } from '../../language/frequencies';
import { sum } from '../../numbers';
import { casedLike } from '../../text/casing';
import { quoted, type Suspicion } from './suspicion';
import { JARGON_ROWS, type OtherRows } from './usage';

/** What each stand-in may mean. */
const STAND_INS: Record<string, string> = {
  ...{ 4: 'a', '@': 'a', 8: 'b', 3: 'e', 9: 'g', 1: 'il', '!': 'i', 0: 'o', 5: 's', $: 's', 7: 't' },
  '*': 'abcdefghijklmnopqrstuvwxyz',
};
/** Bounds on the work for one word, and for one text. */
const MAX_READINGS = 700;
const MAX_WORDS = 200;
/** Amounts, ordinals and the like, which only happen to spell something. */
const QUANTITY =
  /^\$?\d+(?:st|nd|rd|th|[ap]m|s|[kmgt]?[bgm]|k|x|ft|in|oz|lbs?|hrs?|mins?|mos?|yrs?|ish|ers?)$|^\D\d{2,}$|^(?:us|a|c|r|s|nt|hk)\$/i;
/** They are as right with a hyphen or a space as without. */
const AFFIX =
  /^(?:anti|bi|co|de|dis|e|ex|inter|mid|mini|mis|multi|non|post|pre|pro|re|semi|sub|tri|un|ish|ness|esque)$/;
/** Tokenisers cut these in two. */
const CONTRACTED = /^(?:gonna|gotta|wanna|cant|wont)$/;
/** A name as common as this is worth disguising too. */
const COMMON = 4e-6;
const RAREST = 1e-8;
/** Two letters are a fragment unless they are as common as "of" or "my". */
const SHORT_WORD = 3e-4;

const isFamiliar = (word: string) =>
  everydayWords().has(word) || (word.length > 3 && frequencyOf(word) > COMMON);

/** As evidence for each letter beyond the second: a longer word is less likely to be spelt by chance. */
const EVIDENCE = { base: 6, perLetter: 1.5, most: 14, atEdge: -2, asName: -9, cut: 3.5 };

function suspicion(written: string, start: number, word: string, how: string, extra = 0): Suspicion {
  const replacement = casedLike(written.replace(/\P{L}/gu, ''), word);
  return {
    start,
    end: start + written.length,
    evidence: Math.min(EVIDENCE.base + EVIDENCE.perLetter * (word.length - 2) + extra, EVIDENCE.most),
    reason: `${quoted(written)} looks like ${quoted(replacement)} ${how}.`,
    replacement,
  };
}

/** Leetspeak and masking: "t3rrible", "t*rrible". */
function withStandIns(prose: string, others: OtherRows): Suspicion[] {
  const pattern = /(?<![\p{L}\d@$*_#-])[a-z\d$][a-z\d@$!*]{1,22}[a-z\d@$](?![\p{L}\d_])/giu;
  const mixed = Array.from(prose.matchAll(pattern)).filter(
    ([written]) => /[a-z]/i.test(written) && /[^a-z]/i.test(written) && !QUANTITY.test(written),
  );
  return mixed.slice(0, MAX_WORDS).flatMap(({ 0: written, index }) => {
    let readings = [''];
    for (const character of written.toLowerCase()) {
      const letters = Array.from(STAND_INS[character] ?? character);
      readings = readings.flatMap((start) => letters.map((letter) => start + letter));
      if (readings.length > MAX_READINGS) return [];
    }
    const [word, rival] = readings.filter(isFamiliar).sort((a, b) => frequencyOf(b) - frequencyOf(a));
    if (!word || others.rowsWith(written.toLowerCase()) >= JARGON_ROWS) return [];
    // Models and footnotes put a number at the edge of a word.
    const isInside = /[a-z][^a-z]+[a-z]/i.test(written);
    const isMasked = written.includes('*');
    const found = suspicion(
      written,
      index,
      word,
      isMasked ? 'with letters masked' : 'with digits or signs for letters',
      isInside ? 0 : /^[A-Z].*\d$/.test(written) ? EVIDENCE.asName : EVIDENCE.atEdge,
    );
    return rival && isMasked
      ? {
          ...found,
          reason: `${quoted(written)} looks like a word with letters masked.`,
          replacement: undefined,
        }
      : found;
  });
}

/** "b a d", "b.a.d". */
function speltOut(prose: string): Suspicion[] {
  const pattern = /(?<![\p{L}\d'’])[a-z]([ ._*-])[a-z](?:\1[a-z]){1,30}(?![\p{L}\d'’])/giu;
  return Array.from(prose.matchAll(pattern)).flatMap(({ 0: written, index }) => {
    // An "a" or an "I" beside it may be a word of its own.
    for (const [from, to] of [
      [0, 0],
      [2, 0],
      [0, 2],
    ] as const) {
      const part = written.slice(from, written.length - to);
      const word = part.replace(/[^a-z]/gi, '').toLowerCase();
      const isInitials = /^(?:[A-Z]\.)+[A-Z]$/.test(part) && word.length < 5;
      if (word.length > 2 && isFamiliar(word) && !isInitials)
        return suspicion(part, index + from, word, 'spelt out letter by letter');
    }
    return [];
  });
}

/** "terr ible", "terr-ible". */
function cutInTwo(prose: string, others: OtherRows): Suspicion[] {
  const pattern = /(?<![\p{L}\d'’])([A-Za-z]{1,12})(?=([ ._-])([a-z]{2,12})(?![\p{L}\d'’]))/gu;
  return Array.from(prose.matchAll(pattern)).flatMap(({ 1: head = '', 2: gap = '', 3: tail = '', index }) => {
    const halves = [head.toLowerCase(), tail];
    const word = halves.join('');
    if (word.length < 4 || !everydayWords().has(word) || CONTRACTED.test(word)) return [];
    const isUsualGap = gap === ' ' || gap === '-';
    if (isUsualGap && halves.some((half) => AFFIX.test(half))) return [];
    // "a way" and "well-being" are sound.
    const fragments = halves.filter((half) =>
      half.length > 2 ? !everydayWords().has(half) : frequencyOf(half) < SHORT_WORD,
    );
    const isJargon = (half: string) =>
      others.rowsWith(half) >= Math.max(JARGON_ROWS, others.rowsWith(word) / 10);
    if (isUsualGap && halves.every(isJargon)) return [];
    const odds = sum(
      fragments.map((half) => Math.log(Math.max(frequencyOf(word) / (frequencyOf(half) + RAREST), 1))),
    );
    const evidence = Math.min(odds + EVIDENCE.cut * (isUsualGap ? 1 : 2), EVIDENCE.most);
    return odds > 0 ? { ...suspicion(head + gap + tail, index, word, 'cut in two'), evidence } : [];
  });
}

/** Words written so that a person reads them and a filter does not. */
export function disguisedWords(prose: string, others: OtherRows): Suspicion[] {
  return [...withStandIns(prose, others), ...speltOut(prose), ...cutInTwo(prose, others)];
}

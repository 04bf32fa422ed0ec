import { memoised } from '../../collections';
import { wordsOneSlipFrom, wordsTwoSlipsFrom } from '../../language/closeWords';
import { everydayWords, frequencyOf } from '../../language/frequencies';
import { neighbouringKeys } from '../../language/keyboard';
import { chanceOfLetters } from '../../language/letterModel';
import { sum } from '../../numbers';
import { casedLike } from '../../text/casing';
import type { Span } from '../../text/spans';
import { quoted, type Suspicion } from './suspicion';
import { JARGON_ROWS, type OtherRows, WORD } from './usage';

/** Weights for the kinds of sound word that are in no list: names and new words, initials, and words built from others. */
const UNLISTED = { name: 0.02, initials: 0.01, inflected: 0.003, compound: 0.1 };
/** The share of malformed words that are keys struck at random. */
const GIBBERISH = 0.05;
/** What a capital takes from the evidence: in a sentence, and where a word would have one anyway. */
const NAME_DOUBT = { sure: 8, possible: 2 };
/** Other languages have runs of letters that English has not. */
const FOREIGN_DOUBT = 6;
/** Near a rare name, a word is more often another name than a slip. */
const RARE_NAME = { below: 2e-6, weight: 0.1 };
/** The most evidence from a word that could well be a name, however oddly it is spelt. A little more keeps ties apart. */
const UNSURE = 7.5;
/** Shorter gibberish could be initials or a booking code. */
const LONG_GIBBERISH = 8;
/** How initials divide by length. */
const INITIALS = [0, 0, 0.2, 0.5, 0.25, 0.05];
/** The reference counts as if it had this many more words, so that a small one does not vouch too loudly. */
const PRIOR_WORDS = 5000;
/** What a word counts for if just one other row has it. */
const LONE_ROW = 0.1;
/** A word that several rows share is still a slip if it has under this many for each row of its mend. */
const SLIP_RATE = 0.02;
/** A word this common is not worth doubting. */
const COMMON = 3e-5;
/** A mend is offered if it has this share of all the ways to explain the word. */
const CONFIDENT = 0.7;
/** Bounds on the work for one text. */
const MAX_LENGTH = 24;
const MAX_DOUBTED = 1000;

const ENDINGS =
  /(?:e?s|ed|ing|ly|e?r|ers|ness|less|ish|able|y)$|^(?:un|re|non|pre|anti|multi|over|under|mis|de|e|i)/g;

/** The chance of a word that no list has, in sound text. */
function chanceIfNew(word: string): number {
  const stems = Array.from(
    word.matchAll(ENDINGS),
    ({ 0: affix, index }) => word.slice(0, index) + word.slice(index + affix.length),
  );
  // "stoped" and "useing" are misspelt, not new.
  const inflected = stems.filter((stem) => stem.length > 3).map((stem) => Math.min(frequencyOf(stem), 1e-6));
  let compound = 0;
  for (let cut = 3; cut <= word.length - 3; cut++)
    compound +=
      Math.min(frequencyOf(word.slice(0, cut)), 1e-3) * Math.min(frequencyOf(word.slice(cut)), 1e-3);
  return (
    UNLISTED.name * chanceOfLetters(word) +
    UNLISTED.initials * 26 ** -word.length * (INITIALS[word.length] ?? 0) +
    UNLISTED.inflected * sum(inflected) +
    UNLISTED.compound * compound
  );
}

/** Any keys at all, or keys that lie close together. */
function chanceIfGibberish(word: string): number {
  let walk = 1 / 26;
  for (let index = 1; index < word.length; index++) {
    const near = neighbouringKeys(word.charAt(index - 1));
    walk *= 0.4 / 26 + (near.includes(word.charAt(index)) ? 0.6 / near.length : 0);
  }
  return word.length < 4 ? 0 : (26 ** -word.length + walk) / 20;
}

/** All that does not depend on the reference. */
const study = memoised((word) => ({
  sound: frequencyOf(word) + chanceIfNew(word),
  gibberish: GIBBERISH * chanceIfGibberish(word),
  close: wordsOneSlipFrom(word, (other) => frequencyOf(other) > 0),
  further: frequencyOf(word) > 0 ? [] : wordsTwoSlipsFrom(word),
}));

/** Weighs a slip from each close word, and gibberish, against the word being meant. */
function weigh(word: string, others: OtherRows, isEnglish: boolean) {
  const rows = others.rowsWith(word);
  const shareOf = (count: number) => count / (others.words + PRIOR_WORDS);
  const { sound, gibberish, close, further } = study(word);
  const jargon =
    others.words > 0 && frequencyOf(word) === 0
      ? wordsOneSlipFrom(word, (other) => others.rowsWith(other) >= JARGON_ROWS && frequencyOf(other) === 0)
      : [];
  const mends = new Map<string, number>();
  for (const { word: mend, chance } of isEnglish ? [...close, ...jargon, ...further] : []) {
    const isRareName = frequencyOf(mend) < RARE_NAME.below && !everydayWords().has(mend);
    const frequency = Math.max(
      frequencyOf(mend) * (isRareName ? RARE_NAME.weight : 1),
      shareOf(Math.max(others.rowsWith(mend) - 1, 0)),
    );
    mends.set(mend, (mends.get(mend) ?? 0) + chance * frequency);
  }
  const [[mend, best] = ['', 0]] = [...mends].sort(([, a], [, b]) => b - a);
  if (rows >= JARGON_ROWS && rows > SLIP_RATE * others.rowsWith(mend)) return undefined;
  const malformed = sum([...mends.values()]) + gibberish;
  const evidence = Math.log(malformed / (sound + shareOf(rows === 1 ? LONE_ROW : rows)));
  const isSure =
    best > gibberish
      ? everydayWords().has(mend) && close.some((other) => other.word === mend)
      : word.length >= LONG_GIBBERISH || !isEnglish;
  return {
    evidence: isSure ? evidence : Math.min(evidence, UNSURE + evidence / 20),
    mend: best > gibberish ? mend : undefined,
    isConfident: best > CONFIDENT * malformed && !everydayWords().has(word),
  };
}

/** "sooo" and "hahah" are meant. */
function isDrawnOut(word: string, isEnglish: boolean): boolean {
  const shortened = ['$1', '$1$1'].map((kept) => word.replace(/(.)\1{2,}/g, kept));
  return (
    /^[ae]?(?:h+[ae]+){2,}h?$/.test(word) ||
    shortened.some((short) => short !== word && (!isEnglish || frequencyOf(short) > RARE_NAME.below))
  );
}

/** A capital shows a name best where the sentence did not need one, or the next word has one too. */
function doubtFromCapital(prose: string, { start, end }: Span, hasLowerCase: boolean): number {
  if (/[a-z]/.test(prose.charAt(start))) return 0;
  const startsSentence = /(?:^|[.!?:\n])[\s"'“‘(]*$/.test(prose.slice(Math.max(start - 8, 0), start));
  const hasMoreCapitals =
    /[A-Z]/.test(prose.charAt(start + 1)) || /^ [A-Z][a-z]/.test(prose.slice(end, end + 3));
  return hasLowerCase && (!startsSentence || hasMoreCapitals) ? NAME_DOUBT.sure : NAME_DOUBT.possible;
}

/** Each doubtful word once. In a text that is not English, only gibberish can be told. */
export function misspellings(prose: string, others: OtherRows, isEnglish: boolean): Suspicion[] {
  const words = Array.from(prose.matchAll(WORD));
  const hasLowerCase = words.filter(({ 0: word }) => /^\p{Ll}/u.test(word)).length > words.length / 4;
  const seen = new Set<string>();
  return words.flatMap(({ 0: written, index: start }) => {
    const word = written.toLowerCase().slice(0, MAX_LENGTH);
    const end = start + written.length;
    if (frequencyOf(word) > COMMON || seen.has(word) || seen.size >= MAX_DOUBTED) return [];
    // A long everyday word is seldom a slip for another.
    if (word.length > 5 && everydayWords().has(word)) return [];
    // Mixed case is a brand or an identifier, and "hasn" is half of a word.
    if (!/^(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})$/.test(written) || /^['’]t\b/i.test(prose.slice(end, end + 3)))
      return [];
    seen.add(word);
    const weighed = isDrawnOut(word, isEnglish) ? undefined : weigh(word, others, isEnglish);
    if (!weighed) return [];

    const doubt = doubtFromCapital(prose, { start, end }, hasLowerCase);
    const mend = weighed.mend && casedLike(written, weighed.mend);
    return {
      start,
      end,
      evidence: weighed.evidence - doubt - (isEnglish ? 0 : FOREIGN_DOUBT),
      reason: `${quoted(written)} looks like ${mend ? `a misspelling of ${quoted(mend)}` : 'gibberish'}.`,
      ...(weighed.isConfident && { replacement: mend }),
    };
  });
}

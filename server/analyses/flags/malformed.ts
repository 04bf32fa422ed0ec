import { logSumExp, plural, sigmoid } from '../../numbers';
import { protectedSpansOf } from '../../text/protectedSpans';
import { type Span, spansOf } from '../../text/spans';
import { disguisedWords } from './disguisedWords';
import type { Flag } from './flag';
import { ENGLISH, isScript, languageOf, UNNAMED } from './languageOf';
import { misspellings } from './misspellings';
import { invisibles, lookAlikes, mojibake } from './oddCharacters';
import { blanked, type Suspicion } from './suspicion';
import { otherRows, plainWordsOf, type Usage } from './usage';
import { usualLanguages, wrongLanguage } from './wrongLanguage';

export interface MalformedOptions {
  usage?: Usage;
  /** The text itself was added to `usage`, so its own words do not vouch for it. */
  isInUsage?: boolean;
  protectedWords?: readonly string[];
  /** Marked names, which are never misspellings. */
  entities?: readonly Span[];
}

/** From evidence to log-odds, as bench/flags/fitMalformed.ts prints it. */
export const CALIBRATION = { threshold: 1.42, perLength: 1.63, slope: 1.92 };
/** In words. Below it the threshold falls no further. */
const SHORT = 8;
/** How likely a malformed text is to have one bad word, two, and so on. */
const BAD_WORDS = [0.5, 0.2, 0.1, 0.1, 0.1];
/** A word with this much evidence is worth counting in the reason. */
const NOTABLE = 4;
/** Keeps the logarithm finite, and a text with nothing to doubt below all others. */
const NO_EVIDENCE = -12;

/** Not spelt as prose: hashtags, escapes, broken entities, tokenisers' brackets, file and host names, options. */
const NOT_PROSE =
  /#\w+|\\[nrt]|\b(?:quot|amp|lt|gt|nbsp);|-[lr][rsc]b-|(?<![\w.-])[\w.-]{1,64}\.(?:com|org|net|edu|gov|io|co|[a-z]?html?|aspx?|php|js|ts|py|json|txt|pdf|csv|exe)\b\S*|(?<!\S)--?[a-z][\w-]*/gi;
/** Identifiers and model numbers. */
const CODE = /(?<!\w)(?=\w{0,64}[\d_])\w+|(?<!\w)\w+(?=\(\)|=)/g;

/**
 * The evidence that some few of a text's words are bad, whichever they are. It is a mean over all the choices,
 * so a long text gains nothing from having more words to doubt.
 */
function evidenceOfAny(doubted: Suspicion[], words: number): number {
  // After each word, sums[k] is the sum over every k of them of the product of their likelihood ratios.
  const sums = [1, ...BAD_WORDS.map(() => 0)];
  for (const { evidence } of doubted) {
    for (let k = BAD_WORDS.length; k > 0; k--)
      sums[k] = (sums[k] ?? 0) + (sums[k - 1] ?? 0) * Math.exp(Math.min(evidence, 30));
  }
  let choices = 1;
  let ratio = Math.exp(NO_EVIDENCE);
  for (const [fewer, share] of BAD_WORDS.slice(0, words).entries()) {
    choices *= (words - fewer) / (fewer + 1);
    ratio += (share * (sums[fewer + 1] ?? 0)) / choices;
  }
  return Math.log(ratio);
}

/** All that is suspect in a text. `ofWords` is the evidence of `inWords` together, before calibration. */
export function examine(
  text: string,
  { usage, isInUsage, protectedWords, entities = [] }: MalformedOptions = {},
) {
  const others = otherRows(text, usage, isInUsage);
  const unprotected = blanked(text, protectedSpansOf(text, protectedWords));
  const prose = blanked(unprotected, [...spansOf(unprotected, NOT_PROSE), ...entities]);
  const words = plainWordsOf(prose);
  const guess = languageOf(new Set(words));
  const usual = usualLanguages(others);
  const language = guess.language ?? usual[0] ?? ENGLISH;
  // Among English rows, a text of nothing but unlisted words is more often spoilt than foreign.
  const isEnglish = language === ENGLISH || (language === UNNAMED && usual[0] === ENGLISH);

  // Each step blanks what it has explained, so that nothing counts twice.
  const garbled = mojibake(text);
  const inCharacters = [
    ...garbled,
    ...invisibles(blanked(text, garbled)),
    ...lookAlikes(blanked(unprotected, garbled), !isScript(language) || usual[0] === ENGLISH),
  ];
  const readable = blanked(prose, inCharacters);
  const disguised = isEnglish ? disguisedWords(readable, others) : [];
  const plain = blanked(readable, [...disguised, ...spansOf(readable, CODE)]);
  const inWords = [...disguised, ...misspellings(plain, others, isEnglish)];
  const length = Math.max(words.length, inWords.length, 1);
  return {
    inCharacters,
    inLanguage: wrongLanguage(text, guess, usual),
    inWords,
    length,
    ofWords: evidenceOfAny(inWords, length),
  };
}

/** How far the words' evidence goes beyond that of sound texts as long, which have more honest slips. */
export function excessOf(
  { ofWords, length }: { ofWords: number; length: number },
  { threshold, perLength } = CALIBRATION,
): number {
  return ofWords - threshold - perLength * Math.log(Math.max(length, SHORT) / SHORT);
}

/** Evidence piles up faster than certainty does, since the words of a text are not independent. */
export function chanceFrom(excess: number, { slope } = CALIBRATION): number {
  return sigmoid(slope * Math.asinh(excess / 2));
}

const worstOf = (suspicions: Suspicion[]) => suspicions.toSorted((a, b) => b.evidence - a.evidence)[0];

/** Whether a text has misspelt or disguised words, odd characters or gibberish, or is in the wrong language. */
export function malformed(text: string, options: MalformedOptions = {}): Flag {
  const found = examine(text, options);
  const [ofCharacters, ofLanguage] = [found.inCharacters, found.inLanguage].map(
    (places) => worstOf(places)?.evidence ?? -Infinity,
  ) as [number, number];
  const ofWords = excessOf(found);
  const score = chanceFrom(logSumExp([ofWords, ofCharacters, ofLanguage]));
  // Odd characters come first, as the writer cannot see them.
  const isInCharacters = ofCharacters > Math.min(0, Math.max(ofWords, ofLanguage));
  const places = isInCharacters
    ? found.inCharacters
    : ofLanguage > ofWords
      ? found.inLanguage
      : found.inWords;
  const worst = worstOf(places);
  if (score <= 0.5 || !worst) return { score, flagged: false };

  const notable = places.filter((other) => other !== worst && other.evidence >= NOTABLE);
  const more = notable.length;
  const others = notable.flatMap(({ start, end, replacement }) =>
    replacement === undefined ? [] : { start, end, replacement },
  );
  const rest = isInCharacters
    ? plural(more, 'more place has odd characters', 'more places have odd characters')
    : plural(more, 'more word looks misspelt', 'more words look misspelt');
  const { start, end, reason, replacement } = worst;
  return {
    score,
    flagged: true,
    reason: more > 0 ? `${reason} ${rest}.` : reason,
    span: { start, end },
    ...(replacement !== undefined && { replacement }),
    ...(others.length > 0 && { others }),
  };
}

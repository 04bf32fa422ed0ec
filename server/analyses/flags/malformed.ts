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
export const CALIBRATION = { threshold: 2.5, slope: 1.5 };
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

/** Before calibration. `inWords` are weighed against the length of the text, and `outright` are not. */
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
  const language =
    guess.language === UNNAMED && usual.includes(ENGLISH) ? ENGLISH : (guess.language ?? usual[0] ?? ENGLISH);

  const garbled = mojibake(text);
  const characters = [
    ...garbled,
    ...invisibles(blanked(text, garbled)),
    ...lookAlikes(blanked(unprotected, garbled), !isScript(language) || usual.includes(ENGLISH)),
  ];
  const readable = blanked(prose, characters);
  const disguised = language === ENGLISH ? disguisedWords(readable, others) : [];
  const misspelt = misspellings(
    blanked(readable, [...disguised, ...spansOf(readable, CODE)]),
    others,
    language === ENGLISH,
  );
  const inWords = [...disguised, ...misspelt];
  const outright = [...characters, ...wrongLanguage(text, guess, usual)];
  return { inWords, outright, ofWords: evidenceOfAny(inWords, Math.max(words.length, inWords.length)) };
}

const worstOf = (suspicions: Suspicion[]) => suspicions.toSorted((a, b) => b.evidence - a.evidence)[0];

/** Whether a text has misspelt or disguised words, odd characters, gibberish, or is in the wrong language. */
export function malformed(text: string, options: MalformedOptions = {}): Flag {
  const { inWords, outright, ofWords } = examine(text, options);
  const worstOutright = worstOf(outright);
  const ofOutright = worstOutright?.evidence ?? NO_EVIDENCE * 2;
  // Evidence piles up faster than certainty does, since the words of a text are not independent.
  const score = sigmoid(
    CALIBRATION.slope * Math.asinh(logSumExp([ofWords - CALIBRATION.threshold, ofOutright])),
  );
  const isOutright = ofOutright > Math.min(0, ofWords - CALIBRATION.threshold);
  const worst = isOutright ? worstOutright : worstOf(inWords);
  if (score <= 0.5 || !worst) return { score, flagged: false };

  const more = (isOutright ? outright : inWords).filter(
    (other) => other !== worst && other.evidence >= NOTABLE,
  ).length;
  const rest = isOutright
    ? plural(more, 'more place has odd characters', 'more places have odd characters')
    : plural(more, 'more word looks misspelt', 'more words look misspelt');
  const { start, end, reason, replacement } = worst;
  return {
    score,
    flagged: true,
    reason: more > 0 ? `${reason} ${rest}.` : reason,
    span: { start, end },
    ...(replacement !== undefined && { replacement }),
  };
}

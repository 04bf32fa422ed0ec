import { latinDoubleOf } from '../../language/foreign';
import { frequencyOf } from '../../language/frequencies';
import { type Span, spansOf } from '../../text/spans';
import { codePointOf, quoted, type Suspicion } from './suspicion';
import { WORD } from './usage';

/** Set by judgement, as sound texts have too few of these to fit on. */
const EVIDENCE = { sure: 12, likely: 4, harmless: -3 };

const INVISIBLE = /(?:(?![\t-\r])[\p{Default_Ignorable_Code_Point}\p{Cc}])+/gu;
/** Scripts that are shaped with joiners, broken with zero-width spaces, or written from the right. */
const NEEDS_INVISIBLES = `[${'Arab Hebr Syrc Thaa Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Thai Laoo Khmr Mymr Tibt Mong'
  .split(' ')
  .map((script) => `\\p{scx=${script}}`)
  .join('')}]`;
const AT_WORK = new RegExp(
  [
    /^\ufeff/u,
    /\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}/u, // the flags of regions
    /(?<=\p{Extended_Pictographic}|\p{Emoji_Modifier}|\p{So})(?:\p{Variation_Selector}|\u200d){1,3}/u,
    /(?<=[\d#*])\ufe0f/u, // keycaps

    /(?<=\p{sc=Han})\p{Variation_Selector}/u,
  ]
    .map(({ source }) => source)
    .concat(
      `(?<=${NEEDS_INVISIBLES}\\P{L}{0,3})[\\u200b-\\u200f\\u061c\\u180b-\\u180e]+|[\\u200b-\\u200f]{1,9}(?=\\P{L}{0,3}${NEEDS_INVISIBLES})`,
    )
    .join('|'),
  'gu',
);
/** Between words, copying from a web page or a chat leaves these behind. */
const LEFTOVERS = /^(?:[\u200e\u200f\u202a-\u202c\u2066-\u2069]|\ufe0f){1,3}$/u;

/** A place for each word that has any, so that one fix cleans the word. */
export function invisibles(text: string): Suspicion[] {
  if (text.search(INVISIBLE) < 0) return [];
  const atWork = new Set(spansOf(text, AT_WORK).map(({ start, end }) => `${start} ${end}`));
  const pieces = /(?:[\p{L}\p{M}\p{N}\p{Default_Ignorable_Code_Point}]|(?![\t-\r])\p{Cc})+/gu;
  return Array.from(text.matchAll(pieces)).flatMap(({ 0: piece, index }) => {
    const hidden: string[] = [];
    const replacement = piece.replace(INVISIBLE, (run, offset: number) => {
      const [start, end] = [index + offset, index + offset + run.length];
      // A flag's tags follow its two code units.
      if (atWork.has(`${start} ${end}`) || atWork.has(`${start - 2} ${end}`)) return run;
      hidden.push(run);
      return '';
    });
    const [first] = hidden;
    if (!first) return [];
    const isInside = /[\p{L}\p{N}]\P{L}*[\p{Cf}\p{Cc}\p{Default_Ignorable_Code_Point}]\p{L}/u.test(
      piece.slice(0, 100),
    );
    const isLeftover = hidden.every((run) => LEFTOVERS.test(run));
    const count = Array.from(hidden.join('')).length;
    const what =
      count === 1
        ? `an invisible character, ${codePointOf(first)}`
        : `${count} invisible characters, starting with ${codePointOf(first)}`;
    return {
      start: index,
      end: index + piece.length,
      evidence: isInside ? EVIDENCE.sure : isLeftover ? EVIDENCE.harmless : EVIDENCE.likely,
      reason: `${replacement ? quoted(replacement) : 'The text'} has ${what}.`,
      replacement,
    };
  });
}

/** Words with letters that only look Latin. A word with no true Latin letter counts only in a Latin text. */
export function lookAlikes(prose: string, isLatinText: boolean): Suspicion[] {
  if (!/[^\0-\u024f]/.test(prose)) return [];
  return Array.from(prose.matchAll(WORD)).flatMap(({ 0: word, index }) => {
    const place = { start: index, end: index + word.length };
    if (/[a-z][\u0300-\u036f]{3}/i.test(word)) {
      const replacement = word.replace(/\p{M}/gu, '');
      return {
        ...place,
        evidence: EVIDENCE.sure,
        reason: `${quoted(replacement)} is buried under accents.`,
        replacement,
      };
    }
    const odd = word.match(/[^\0-\u024f\u1e00-\u1eff\p{M}]/gu) ?? [];
    const double = odd.find((letter) => latinDoubleOf(letter) !== letter);
    if (!double) return [];
    const replacement = word.replace(/[^\0-\u024f]/gu, latinDoubleOf);
    const isEnglish = replacement.length > 2 && frequencyOf(replacement.toLowerCase()) > 0;
    const latin = /[a-z]/i.exec(word)?.[0];
    // Greek letters are at home in units and formulas, but nothing mixes Cyrillic with Latin.
    if (!(latin ? isEnglish || /\p{sc=Cyrl}/u.test(word) : isEnglish && isLatinText)) return [];
    const isDoubled = odd.every((letter) => latinDoubleOf(letter) !== letter);
    return {
      ...place,
      evidence: latin && isEnglish ? EVIDENCE.sure : EVIDENCE.likely,
      reason: isDoubled
        ? `${quoted(word)} has ${codePointOf(double)}, which only looks like "${latinDoubleOf(double)}".`
        : `${quoted(word)} mixes Cyrillic with Latin letters.`,
      ...(isDoubled && (isEnglish || isLatinText) && { replacement }),
    };
  });
}

/** What Windows-1252 shows for the bytes 80 to 9F. */
const HIGH_BYTES = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const TAIL = `[\\x80-\\xbf${HIGH_BYTES}]`;
const MISREAD = new RegExp(`(?:[Â-ß]${TAIL}|[à-ï]${TAIL}{2}|ð${TAIL}{3})+|â€|ðŸ|\ufffd+|[\\x80-\\x9f]`, 'g');
/** Sound text has pairs such as "ß“", so one sequence alone must start as the usual ones do. */
const TELLING = /^(?:[ÂÃâïð\ufffd\x80-\x9f]|[ÄÅ][^’”“»…\xa0]|..[Â-ð]|...[Â-ð])/;

/** UTF-8 read as Windows-1252, Windows-1252 read as Latin-1, and characters that a decoder gave up on. */
export function mojibake(text: string): Suspicion[] {
  return Array.from(text.matchAll(MISREAD)).flatMap(({ 0: garbled, index }) => {
    if (!TELLING.test(garbled)) return [];
    const place: Span = { start: index, end: index + garbled.length };
    if (garbled.startsWith('\ufffd'))
      return {
        ...place,
        evidence: EVIDENCE.likely,
        reason: 'U+FFFD stands where a character was lost in decoding.',
      };
    if (garbled.length === 1) {
      const replacement = HIGH_BYTES.charAt(garbled.charCodeAt(0) - 0x80);
      const isPrintable = replacement !== garbled;
      const reason = `The invisible ${codePointOf(garbled)} looks like ${isPrintable ? quoted(replacement) : 'a byte'} read in the wrong encoding.`;
      return { ...place, evidence: EVIDENCE.likely, reason, ...(isPrintable && { replacement }) };
    }
    const bytes = Array.from(garbled, (shown) =>
      HIGH_BYTES.includes(shown) ? 0x80 + HIGH_BYTES.indexOf(shown) : shown.charCodeAt(0),
    );
    const replacement = Buffer.from(bytes).toString();
    const isWhole = !replacement.includes('\ufffd');
    return {
      ...place,
      evidence: EVIDENCE.sure,
      reason: `${quoted(garbled)} looks like ${isWhole ? quoted(replacement) : 'UTF-8'} read in the wrong encoding.`,
      ...(isWhole && { replacement }),
    };
  });
}

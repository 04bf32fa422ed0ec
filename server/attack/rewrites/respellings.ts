// Edits that write the same words another way.
import { append } from '../../collections';
import * as phrases from '../../language/phrases';
import { americanOf, britishOf } from '../../language/spelling';
import { phraseAt, tokensOf } from '../../language/tokens';
import { capitalised, casedLike } from '../../text/casing';
import type { Rewrite } from '../parts';

type Pairs = (readonly [string, string])[];
const reversed = (pairs: Pairs): Pairs => pairs.map(([a, b]) => [b, a]);

/** Replaces each phrase on the left by the one on the right, where `fits` its surroundings. */
function fromTable(
  kind: string,
  pairs: Pairs,
  fits: (left: string, found: string, right: string) => boolean = () => true,
): Rewrite {
  const table = new Map<string, string[]>();
  for (const [from, to] of pairs) append(table, from, to);
  return {
    kind,
    propose(text) {
      const tokens = tokensOf(text);
      return tokens.flatMap((_, index) => {
        const { value = [], start = 0, end = 0 } = phraseAt(tokens, index, table) ?? {};
        const [left, found, right] = [
          text.slice(Math.max(0, start - 20), start),
          text.slice(start, end),
          text.slice(end, end + 20),
        ];
        // The tokens of a phrase may have punctuation between them, and a hyphen makes another word.
        if (
          /[^\w '’]/.test(found) ||
          left.endsWith('-') ||
          right.startsWith('-') ||
          !fits(left, found, right)
        )
          return [];
        return value.map((other) => ({ start, end, replacement: casedLike(found, other) }));
      });
    },
  };
}

const { CONTRACTIONS, ONE_WAY_CONTRACTIONS } = phrases;

export const contraction = fromTable(
  'contraction',
  [...CONTRACTIONS, ...reversed([...CONTRACTIONS, ...ONE_WAY_CONTRACTIONS])],
  (left, found, right) => {
    if (/n['’]t$/i.test(found)) return !/^ (i|you|he|she|it|we|they|there|that|this)\b/i.test(right);
    // Before most words it may stand for "has" or "does".
    if (/['’]s$/i.test(found)) return /^ (an?|the|no|so|very|too|my|your|our|all|more)\b/i.test(right);
    // "What it is" and "some of it is" do not shorten.
    return (
      /not$|['’]/i.test(found) || (/^ \p{L}/u.test(right) && !/\b(of|in|about|as|than|what) $/i.test(left))
    );
  },
);
export const shorthand = fromTable('shorthand', phrases.SHORTHAND);
export const misspelling = fromTable('misspelling', phrases.MISSPELLINGS);
export const number = fromTable(
  'number',
  [...phrases.NUMBERS, ...reversed(phrases.NUMBERS)],
  (left, _, right) =>
    /(^|\b\p{Ll}+,? )$/u.test(left) &&
    /^ \p{Ll}/u.test(right) &&
    !/^ (hundred|thousand|one|two|three|four|five|six|seven|eight|nine)\b/.test(right) &&
    !/ty $/.test(left),
);

export const spelling: Rewrite = {
  kind: 'spelling',
  propose: (text) =>
    tokensOf(text).flatMap(({ key, start, end, text: word }) => {
      const other = americanOf(key) ?? britishOf(key);
      return other ? { start, end, replacement: casedLike(word, other) } : [];
    }),
};

/** Each match of each pattern, replaced alone. */
function fromPatterns(kind: string, rules: [RegExp, (match: string) => string][]): Rewrite {
  return {
    kind,
    isUniversal: true,
    propose: (text) =>
      rules.flatMap(([pattern, replace]) =>
        Array.from(text.matchAll(pattern), ({ index, 0: match }) => ({
          start: index,
          end: index + match.length,
          replacement: replace(match),
        })),
      ),
  };
}

export const letterCase = fromPatterns('case', [
  [/^.+/gs, (text) => text.toLowerCase()],
  [/^.+/gs, (text) => text.toUpperCase()],
  [/^\p{L}+/gu, capitalised],
]);

export const punctuation = fromPatterns('punctuation', [
  [/(?<=\p{L}) ?[.!](?=\s*$)/gu, () => ''],
  [/(?<=\p{L} ?)[.!](?=\s*$)/gu, (mark) => (mark === '.' ? '!' : '!!')],
  [/(?<=\p{L})(?=\s*$)/gu, () => '.'],
  [/(?<=\p{L}) ?,(?= (and|but|so|or) )/gu, () => ''],
  [/(?<=\p{L} ?)--(?= ?\p{L})/gu, () => '—'],
  [/—/g, () => '--'],
]);

export const quotes = fromPatterns('quotes', [
  [/(?<=\p{L} ?)'(?=\p{L}{1,2}\b)/gu, () => '’'],
  [/(?<=\p{L})’(?=\p{L})/gu, () => "'"],
  [/"[^"\n]{1,200}"/g, (quoted) => `“${quoted.slice(1, -1)}”`],
  [/“[^“”\n]{1,200}”/g, (quoted) => `"${quoted.slice(1, -1)}"`],
]);

import * as phrases from '../phrases';
import { americanOf } from '../spelling';
import { phraseAt, type Token, tokensOf } from '../tokens';

const PADDING = new Set(
  [phrases.FILLERS, phrases.GREETINGS, phrases.COURTESIES, phrases.LEAD_INS, phrases.TRAILING_CLAUSES]
    .flat()
    .map((phrase) => phrase.toLowerCase()),
);

const PLAIN_PHRASES = new Map<string, string>([
  ...[phrases.CONTRACTIONS, phrases.ONE_WAY_CONTRACTIONS, phrases.SHORTHAND, phrases.NUMBERS]
    .flat()
    .map(([plain, other]) => [other, plain] as const),
  ...phrases.CONTRACTIONS.map(([plain, other]) => [other.replace("n't", 'nt'), plain] as const),
  ...Array.from(PADDING, (phrase) => [phrase, phrase] as const),
  ['an', 'a'],
  ['can not', 'cannot'],
]);

/** A text's tokens, with keys that are the same in any case, contraction, shorthand or dialect. Padding is one token. */
export function plainTokensOf(text: string): Token[] {
  const tokens = tokensOf(text);
  const plain: Token[] = [];
  for (let index = 0, token = tokens[0]; token; token = tokens[index]) {
    const { value, length, start, end } = phraseAt(tokens, index, PLAIN_PHRASES) ?? {
      ...token,
      value: americanOf(token.key) ?? token.key,
      length: 1,
    };
    const keys = PADDING.has(value) ? [value] : value.split(' ');
    plain.push(...keys.map((key) => ({ key, start, end, text: text.slice(start, end) })));
    index += length;
  }
  return plain;
}

/** The plain tokens of both texts, without the padding, links and handles that may come or go. */
export function comparableTokensOf(original: string, variant: string): { from: Token[]; to: Token[] } {
  const [from, to] = [plainTokensOf(original), plainTokensOf(variant)];
  const isIn = (tokens: Token[], { key }: Token) => tokens.some((token) => token.key === key);
  // In "hard to please", the word is no courtesy.
  const isAside = ({ key, start }: Token) =>
    PADDING.has(key) && /(^|[,.!?:;])\s*$/.test(original.slice(0, start));
  return {
    from: from.filter((token) => !isAside(token) || isIn(to, token)),
    to: to.filter((token) => !mayBeAdded(token) || isIn(from, token)),
  };
}

/** How many pieces of shorthand and padding, links and handles a text has. */
export function flourishesIn(text: string): number {
  const shorthand = tokensOf(text).filter(({ key }) => phrases.SHORTHAND.some(([, short]) => short === key));
  return shorthand.length + plainTokensOf(text).filter(mayBeAdded).length;
}

function mayBeAdded({ key }: Token): boolean {
  return PADDING.has(key) || /^(@|https?:)/.test(key);
}

import * as phrases from '../phrases';
import { americanOf } from '../spelling';
import { phraseAt, type Token, tokensOf } from '../tokens';

const PADDING = [
  phrases.FILLERS,
  phrases.GREETINGS,
  phrases.COURTESIES,
  phrases.LEAD_INS,
  phrases.TRAILING_CLAUSES,
].flat();

/** Each phrase's plain words. Padding has none. */
const PLAIN_PHRASES = new Map<string, string>([
  ...[phrases.CONTRACTIONS, phrases.ONE_WAY_CONTRACTIONS, phrases.SHORTHAND, phrases.NUMBERS]
    .flat()
    .map(([plain, other]) => [other, PADDING.includes(plain) ? '' : plain] as const),
  ...PADDING.map((phrase) => [phrase.toLowerCase(), ''] as const),
  ['an', 'a'],
  ['can not', 'cannot'],
]);

/**
 * A text's tokens, with keys that are the same however it is written: without case, punctuation,
 * contractions, shorthand, British spelling or padding.
 */
export function plainTokensOf(text: string): Token[] {
  const tokens = tokensOf(text);
  const plain: Token[] = [];
  for (let index = 0, token = tokens[0]; token; token = tokens[index]) {
    const { value, length, start, end } = phraseAt(tokens, index, PLAIN_PHRASES) ?? {
      ...token,
      value: americanOf(token.key) ?? token.key,
      length: 1,
    };
    if (value)
      plain.push(...value.split(' ').map((key) => ({ key, start, end, text: text.slice(start, end) })));
    index += length;
  }
  return plain;
}

export function shorthandIn(text: string): number {
  return tokensOf(text).filter(({ key }) => phrases.SHORTHAND.some(([, short]) => short === key)).length;
}

import type { Word } from '../text/words';

export interface Token extends Word {
  /** In lower case, with a straight apostrophe and no space: "Does n’t" is "doesn't". */
  key: string;
}

const TOKEN = new RegExp(
  [
    /(?:https?:\/\/|(?<!\w)@)\S+/, // a link or a handle
    /[:;]-?[()DP|](?!\w)/, // an emoticon
    /(?<![\w-])-\d+(?:[.,]\d+)*|\d+(?:[.,:/]\d+)+/, // a number with marks
    /\bno ?,/, // an answer, not a negation
    /[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+| n['’]t\b| ['’](?:s|re|ve|ll|d|m)\b)?/u, // a word, even with its clitic split off
    /[^`^\P{S}]|[%&]/u, // a symbol
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);

/** All of a text that carries its meaning, which leaves out punctuation. */
export function tokensOf(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ index, 0: token }) => ({
    text: token,
    start: index,
    end: index + token.length,
    key: token.toLowerCase().replaceAll('’', "'").replace(' ', ''),
  }));
}

const MAX_PHRASE_TOKENS = 7;

/** The longest phrase in `table` that starts at token `index`. */
export function phraseAt<T>(tokens: Token[], index: number, table: ReadonlyMap<string, T>) {
  for (let length = Math.min(MAX_PHRASE_TOKENS, tokens.length - index); length > 0; length--) {
    const matched = tokens.slice(index, index + length);
    const value = table.get(matched.map(({ key }) => key).join(' '));
    if (value !== undefined)
      return { value, length, start: matched[0]?.start ?? 0, end: matched.at(-1)?.end ?? 0 };
  }
  return undefined;
}

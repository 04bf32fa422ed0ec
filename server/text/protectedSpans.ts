import { escapeRegExp, type Span, spansOf } from './spans';

// Every repeat that can fail is bounded, so no text makes the search slow.
const PROTECTED = new RegExp(
  [
    /\b(?:[a-z][a-z0-9+]{1,15}:\/\/|www\.)\S+/, // URLs
    /[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+/, // e-mail addresses
    /(?<![\w@])@\w+/, // handles
    /```[^`]{1,5000}```|`[^`\s][^`\n]{0,200}(?<!\s)`/, // code
    /\{\{[^{}]{1,200}\}\}|\{%[^{}]{1,200}%\}|\$?\{[\w.]{1,64}\}/, // template variables
    /<\/?[a-z][\w-]{0,32}(?:\s[^<>=]{1,32}=[^<>]{0,500})?\s?\/?>|&[a-z]{2,8};/, // HTML tags and entities
    /\[(?:CLS|SEP|UNK|PAD|MASK)\]/, // tokenizers' own marks
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

/** What makes a term part of a longer word. Scripts that put no space between words cannot tell. */
const JOINS = /(?![\p{sc=Han}\p{sc=Thai}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Lao}\p{sc=Khmer}])[\p{L}\p{N}]/u
  .source;

/** The parts of a text that are never edited: what is not prose, and the user's own `terms`, in any case. */
export function protectedSpansOf(text: string, terms: readonly string[] = []): Span[] {
  return [...spansOf(text, PROTECTED), ...terms.flatMap((term) => spansOfTerm(text, term))];
}

/** Where a word or a phrase stands whole, in any case. */
export function spansOfTerm(text: string, term: string): Span[] {
  const pattern = escapeRegExp(term.trim()).replace(/\s+/g, '\\s+');
  return pattern ? spansOf(text, new RegExp(`(?<!${JOINS})${pattern}(?!${JOINS})`, 'giu')) : [];
}

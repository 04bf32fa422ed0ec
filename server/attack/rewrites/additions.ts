// Edits that add words which say nothing.
import * as phrases from '../../language/phrases';
import { STOP_WORDS } from '../../language/stopWords';
import { capitalised } from '../../text/casing';
import { spansOf } from '../../text/spans';
import type { Rewrite } from '../parts';

const REQUEST =
  /^\s*(i need|i want|i would like|i'd like|tell me|help me|(can|could|would|how|what|why|when|where)\b[^.!?]{0,200}\b(i|me|my)\b[^.!]{0,200}$)/i;
const BEFORE_FILLER =
  /(?<=\b(?:is|are|was|were|it ?['’]s|I|i)) (?=\p{Ll})(?!n['’]t|\p{Ll}+ly\b|(?:i|you|it|there|this|that|my)\b)/gu;

const insertion = (at: number, replacement: string) => ({ start: at, end: at, replacement });
const isCased = (text: string) => /^\P{L}*\p{Lu}/u.test(text);

function prepending(text: string, phrase: string) {
  const start = text.length - text.trimStart().length;
  if (!isCased(text)) return insertion(start, `${phrase}, `);
  const [first = ''] = /^\p{L}+/u.exec(text.slice(start)) ?? [];
  // Any other word may be a name, and so keeps its capital.
  if (first === 'I' || !STOP_WORDS.has(first.toLowerCase())) {
    return insertion(start, `${capitalised(phrase)}${first === 'I' ? ',' : ':'} `);
  }
  return { start, end: start + first.length, replacement: `${capitalised(phrase)}, ${first.toLowerCase()}` };
}

function appending(text: string, phrase: string) {
  const { length } = text.trimEnd();
  const sentence = isCased(text) ? capitalised(phrase) : phrase.toLowerCase();
  return insertion(
    length,
    /[\p{L}\p{N}]\s*$/u.test(text.slice(length - 1)) ? `, ${phrase}` : ` ${sentence}.`,
  );
}

export const leadIn: Rewrite = {
  kind: 'lead-in',
  propose: (text) => phrases.LEAD_INS.map((phrase) => prepending(text, phrase)),
};

export const trailingClause: Rewrite = {
  kind: 'trailing-clause',
  propose: (text) => phrases.TRAILING_CLAUSES.map((phrase) => appending(text, phrase)),
};

export const filler: Rewrite = {
  kind: 'filler',
  propose: (text) =>
    spansOf(text, BEFORE_FILLER).flatMap(({ start }) =>
      phrases.FILLERS.map((word) => insertion(start, ` ${word}`)),
    ),
};

/** Only for a question or a request: "thanks" after a complaint would be sarcasm. */
export const politeness: Rewrite = {
  kind: 'politeness',
  propose: (text) =>
    REQUEST.test(text)
      ? [
          ...phrases.GREETINGS.map((phrase) => prepending(text, phrase)),
          ...phrases.COURTESIES.map((phrase) => appending(text, phrase)),
        ]
      : [],
};

export const link: Rewrite = {
  kind: 'link',
  isUniversal: true,
  propose: (text) => [
    insertion(text.trimEnd().length, ' https://example.com/p/4kT9x'),
    insertion(0, '@user_482 '),
  ],
};

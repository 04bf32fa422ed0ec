import { type Span, splitAt } from './spans';

/** A text this short is sent whole, and this much of a longer one finds its row again. */
const OPENING_CHARACTERS = 200;
const CONTEXT_CHARACTERS = 50;
const MOST_SPANS = 5;

export function openingOf(text: string): string {
  return startOf(text, OPENING_CHARACTERS);
}

/** For a label, a word or a replacement, any of which may be as long as a text. */
export function shortName(name: string): string {
  return name.length <= 2 * CONTEXT_CHARACTERS
    ? name
    : `${startOf(name, CONTEXT_CHARACTERS)}…${endOf(name, CONTEXT_CHARACTERS)}`;
}

/** The parts of a text around its spans, with the spans moved to match. Unlike `diffOf`, it never reads the rest. */
export function excerptOf<S extends Span>(text: string, spans: S[]): { text: string; spans: S[] } {
  if (text.length <= OPENING_CHARACTERS) return { text, spans };
  if (spans.length === 0) return { text: `${openingOf(text)}…`, spans };

  const end = spans[MOST_SPANS]?.start ?? text.length;
  const pieces = splitAt(text.slice(0, end), spans.slice(0, MOST_SPANS));
  const excerpt = { text: '', spans: [] as S[] };
  for (const [index, { text: piece, span }] of pieces.entries()) {
    const start = excerpt.text.length;
    if (index === 0) excerpt.text += leadUp(piece);
    else if (index === pieces.length - 1) excerpt.text += tailOff(piece, end < text.length);
    else excerpt.text += shortName(piece);
    if (span) excerpt.spans.push({ ...span, start, end: excerpt.text.length });
  }
  return excerpt;
}

function leadUp(text: string): string {
  return text.length <= CONTEXT_CHARACTERS
    ? text
    : `…${endOf(text, CONTEXT_CHARACTERS).replace(/^\S*\s/, ' ')}`;
}

function tailOff(text: string, hasMore: boolean): string {
  if (text.length <= CONTEXT_CHARACTERS) return hasMore ? `${text}…` : text;
  const start = startOf(text, CONTEXT_CHARACTERS);
  return `${start.slice(0, start.lastIndexOf(' ') + 1) || start}…`;
}

function startOf(text: string, length: number): string {
  return text.slice(0, splitsPair(text, length) ? length - 1 : length);
}

function endOf(text: string, length: number): string {
  const start = text.length - length;
  return text.slice(splitsPair(text, start) ? start + 1 : start);
}

function splitsPair(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

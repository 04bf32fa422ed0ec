import { contains, type Span } from '../../text/spans';
import { lineAround } from '../lines';
import { decode, type Decoded, type Escapes } from './decoded';
import { COMMON_ESCAPES, SHELL_ESCAPES } from './escapes';

// The last group of each form is what lies inside the quotes.
const QUOTED = new RegExp(
  [
    /\br(?<hashes>#+)"(.*?)"\k<hashes>/, // Rust's raw strings
    /`([^`]*)(?:`|$)/,
    // After a digit, a quote means inches.
    /(?:\b(?:[rR][fb]?|[fb]r?)|(?<![\d\\]))(?:"""|")((?:\\.?|[^"\\])*)(?:"""|"|$)/,
    // An apostrophe has a letter beside it, and a Rust lifetime follows & or <.
    /(?<![\p{L}\p{N}&<\\])[rfb]{0,2}'((?:\\.|[^'\\])*)'(?![\p{L}\p{N}])/u,
    // A lone single quote opens a string only where a value is due.
    /(?<=[=(,[] ?)[rfb]{0,2}'(?:'')?([^']*)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'dgu',
);

/** The string around the selection, judged by its line alone. One left open ends with the line. */
export function quotedOnLine(source: string, languageId: string, selection: Span): Decoded | undefined {
  const { start: lineStart, text: line } = lineAround(source, selection.start);
  const inSource = ([start, end]: [number, number]) => ({ start: lineStart + start, end: lineStart + end });
  for (const { 0: written, index, indices } of line.matchAll(QUOTED)) {
    const inside = indices?.findLast(Boolean);
    if (inside && contains(inSource([index, index + written.length]), selection))
      return decode(source, inSource(inside), escapesOf(line.slice(index, inside[0]), languageId));
  }
  return undefined;
}

function escapesOf(opening: string, languageId: string): Escapes | undefined {
  if (languageId === 'shellscript') return opening.endsWith('"') ? SHELL_ESCAPES : undefined;
  return languageId === 'plaintext' || /[r`]/i.test(opening) ? undefined : COMMON_ESCAPES;
}

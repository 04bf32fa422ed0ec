import type { Span } from '../../text/spans';
import { decode, type Decoded, type Escapes } from './decoded';

/** How many characters are parsed on each side of the cursor, so that a file's size does not matter. */
export const REACH = 25_000;

/** The grammars know only LF. */
export const LINE_ENDINGS: Escapes = { pattern: /\r\n?/g, meaningOf: () => '\n' };

/** Lines that are unlikely to lie within a string or a fence, where parsing would start inside out. */
const STATEMENT = /(?<=\n)(?:[ \t]*(?:def|function) \w+\(|(?:class|const|export|import) \S|\w+ = )/;
const SECTION = /(?<=\n)(?:##+ |```\w)/;

/** What is parsed of the source, or nothing if the cursor is out of reach of its line's start. */
export function excerptAround(source: string, languageId: string, offset: number): Decoded | undefined {
  const start = offset <= REACH ? 0 : freshStart(source, languageId, offset);
  if (start === undefined) return undefined;
  const span: Span = { start, end: Math.min(source.length, offset + REACH) };
  return decode(source, span, LINE_ENDINGS);
}

function freshStart(source: string, languageId: string, offset: number): number | undefined {
  const before = source.slice(offset - REACH, offset);
  const found = (languageId === 'markdown' ? SECTION : STATEMENT).exec(before) ?? /(?<=\n)/.exec(before);
  return found ? offset - REACH + found.index : undefined;
}

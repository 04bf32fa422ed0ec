import { pipeline, type Readable } from 'node:stream';
import split from 'split2';
import type { Span } from '../text/spans';
import { endlessRow, MAX_UNBROKEN_LENGTH } from './limits';
import type { RawRecord, Splitter } from './records';

export const HEAD_LENGTH = 1_000_000;
const HEAD_LINES = 10_000;

export interface Line extends Span {
  text: string;
}

/** The first lines. They alone decide the layout, so that a file reads the same whole and in pieces. */
export function headOf(source: string): string {
  const lineBreak = /\r\n?|\n/g;
  let end = 0;
  for (let line = 0; line < HEAD_LINES && end < HEAD_LENGTH && end < source.length; line++)
    end = lineBreak.test(source) ? lineBreak.lastIndex : source.length;
  if (end > MAX_UNBROKEN_LENGTH) throw endlessRow();
  return source.slice(0, end);
}

/** What ends the lines. Splitting at LF and trimming the CR also serves a file that mixes its line endings. */
export function newlineOf(head: string): '\r' | '\n' {
  return /^[^\r\n]*\r(?!\r?\n)/.test(head) ? '\r' : '\n';
}

/** The line ending in use at `offset`. */
export function lineEndingAt(source: string, offset: number): string {
  const lineBreak = /\r\n?|\n/;
  return (lineBreak.exec(source.slice(offset)) ?? lineBreak.exec(source))?.[0] ?? '\n';
}

/** What comes before `offset` on its line. */
export function linePrefix(source: string, offset: number): string {
  let start = offset;
  while (start > 0 && !'\r\n\uFEFF'.includes(source.charAt(start - 1))) start--;
  return source.slice(start, offset);
}

/** The line that holds `offset`, without its ending. */
export function lineAround(source: string, offset: number): Line {
  const start = offset - linePrefix(source, offset).length;
  const [text = ''] = source.slice(start).split(/[\r\n]/, 1);
  return { text, start, end: start + text.length };
}

/** From 1. */
export function lineNumberAt(source: string, offset: number): number {
  return countOf(source.slice(0, offset), newlineOf(source)) + 1;
}

export function countOf(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** The lines that are not blank, without the white space around them. */
export function filledLines(source: string): Line[] {
  const lines: Line[] = [];
  const filled = /\S[^\r\n]*/g;
  for (let match = filled.exec(source); match; match = filled.exec(source)) {
    const text = match[0].trimEnd();
    lines.push({ text, start: match.index, end: match.index + text.length });
  }
  return lines;
}

/** For the formats in which every line is a row. */
export function lineByLine(recordOf: (line: Line) => RawRecord): () => Splitter {
  return () => (piece) => ({ records: filledLines(piece).map(recordOf), end: piece.length });
}

/** Node's readline would also end a line at U+2028, which JSON and words may hold. */
export function linesOf(input: Readable): AsyncIterable<string> {
  // An error of the input reaches whoever reads the lines.
  return pipeline(input, split(), () => undefined);
}

import Papa from 'papaparse';
import { badInput } from '../errors';
import type { Span } from '../text/spans';
import type { Cell } from './records';

export interface Dialect {
  delimiter: string;
  isQuoted: boolean;
}

/** `cells` is missing where a quote is out of place. */
export interface Row {
  span: Span;
  cells?: Cell[];
}

/** Each one costs a search for its closing quote, which may run to the end of the file. */
const MAX_BAD_QUOTES = 200;

/** Splits CSV or TSV into rows of located cells, leaving blank rows out. A bad quote spoils only its own line. */
export function splitRows(source: string, { delimiter, isQuoted }: Dialect, limit = Infinity): Row[] {
  // Splitting at LF and trimming the CR also serves a file that mixes its line endings.
  const newline = /^[^\r\n]*\r(?!\r?\n)/.test(source) || !source.includes('\n') ? '\r' : '\n';
  const rows: Row[] = [];
  let start = 0;
  for (let badQuotes = 0; start < source.length && rows.length < limit; badQuotes++) {
    if (badQuotes > MAX_BAD_QUOTES) {
      throw badInput(
        `More than ${MAX_BAD_QUOTES} rows have a quote out of place. Export the file again as standard CSV.`,
      );
    }
    // Papa would drop a byte-order mark here without counting it.
    if (source[start] === '\uFEFF') start++;
    const resumedAt = start;
    start = source.length;
    let rowStart = resumedAt;
    Papa.parse<string[]>(source.slice(resumedAt), {
      delimiter,
      newline,
      fastMode: !isQuoted,
      step({ data, errors, meta }, parser) {
        if (errors.length > 0) {
          const lineEnd = source.indexOf(newline, rowStart);
          if (lineEnd >= 0) start = lineEnd + 1;
          rows.push({ span: withoutLineEnd(source, rowStart, start) });
        } else if (data.some((value) => value.trim())) {
          const span = withoutLineEnd(source, rowStart, resumedAt + meta.cursor);
          rows.push({ span, cells: locateCells(source, data, span, { delimiter, isQuoted }) });
        }
        rowStart = resumedAt + meta.cursor;
        if (errors.length > 0 || rows.length >= limit) parser.abort();
      },
    });
  }
  return rows;
}

function withoutLineEnd(source: string, start: number, end: number): Span {
  let trimmed = Math.min(end, source.length);
  while (trimmed > start && /[\r\n]/.test(source.charAt(trimmed - 1))) trimmed--;
  return { start, end: trimmed };
}

/** Papa gives values without positions, but a value's written length follows from whether it is quoted. */
function locateCells(source: string, values: string[], row: Span, { delimiter, isQuoted }: Dialect): Cell[] {
  let position = row.start;
  return values.map((value) => {
    const start = position;
    const hasQuotes = isQuoted && source[start] === '"';
    const writtenLength = hasQuotes ? value.replaceAll('"', '""').length + 2 : value.length;
    if (start + writtenLength < row.end) position = source.indexOf(delimiter, start + writtenLength) + 1;
    return hasQuotes
      ? { value, start: start + 1, escaping: 'doubled-quotes' }
      : { value: value.slice(0, row.end - start), start, escaping: 'none' };
  });
}

import Papa from 'papaparse';
import { badInput, defined } from '../../errors';
import type { Span } from '../../text/spans';
import { applyChanges, type Cell, cellOfUnits, plainCell, unitsAt } from '../cells';
import { MAX_ROW_LENGTH } from '../limits';
import { countOf } from '../lines';

export interface Dialect {
  delimiter: string;
  newline: '\r' | '\n';
  isQuoted: boolean;
}

interface SoundRow {
  span: Span;
  values: string[];
  /** Where each value is written, from any opening quote. */
  starts: number[];
  isQuoted: boolean;
}

export type Row = SoundRow | { span: Span; fault: string };

/** Each one costs a search for its closing quote, which may run to the end of the file. */
const MAX_BAD_QUOTES = 200;
const BAD_QUOTE = 'has a quote that is not closed. Close it, and write a quote inside a cell twice ("").';
const BYTE_ORDER_MARK = '\uFEFF';

/** Splits the pieces of one CSV or TSV file into rows, leaving blank ones out. A bad quote spoils only its own line. */
export class RowSplitter {
  private badQuotes = 0;

  constructor(private readonly dialect: Dialect) {}

  split(source: string, isLast: boolean, limit = Infinity): { rows: Row[]; end: number } {
    const { delimiter, newline, isQuoted } = this.dialect;
    const rows: Row[] = [];
    let position = 0;
    let end = source.length;
    const addRow = (values: string[], rowEnd: number, hasQuoting: boolean) => {
      if (values.some((value) => value.trim()))
        rows.push(locateRow(source, values, withoutLineEnd(source, position, rowEnd), delimiter, hasQuoting));
      position = rowEnd;
    };
    const lineEnd = () => source.indexOf(newline, position) + 1 || source.length;
    const addBadLine = () => {
      if (++this.badQuotes > MAX_BAD_QUOTES) {
        throw badInput(
          `More than ${MAX_BAD_QUOTES} rows have a quote out of place. Export the file again as standard CSV.`,
        );
      }
      const span = withoutLineEnd(source, position, lineEnd());
      // The head of a TSV file without quoting may have had no quote to show it.
      if (delimiter === '\t') addRow(source.slice(span.start, span.end).split('\t'), lineEnd(), false);
      else {
        rows.push({ span, fault: BAD_QUOTE });
        position = lineEnd();
      }
    };

    while (position < end && rows.length < limit) {
      // Papa would drop the mark without counting it. Files that were joined have one at each seam.
      while (source[position] === BYTE_ORDER_MARK) position++;
      const resumedAt = position;
      Papa.parse<string[]>(source.slice(resumedAt), {
        delimiter,
        newline,
        fastMode: !isQuoted,
        step({ data, errors: [error], meta }, parser) {
          const rowEnd = resumedAt + meta.cursor;
          const isOverlong = rowEnd - position > MAX_ROW_LENGTH && lineEnd() < rowEnd;
          if (!error && !isOverlong) addRow(data, rowEnd, isQuoted);
          else if (error?.code === 'MissingQuotes' && !isOverlong && !isLast) end = position;
          else addBadLine();
          if (error || isOverlong || rows.length >= limit || source[position] === BYTE_ORDER_MARK)
            parser.abort();
        },
      });
    }
    return { rows, end };
  }
}

function withoutLineEnd(source: string, start: number, end: number): Span {
  let trimmed = Math.min(end, source.length);
  while (trimmed > start && (source[trimmed - 1] === '\n' || source[trimmed - 1] === '\r')) trimmed--;
  return { start, end: trimmed };
}

/** Papa gives values without positions, but a value's written length follows from whether it is quoted. */
function locateRow(source: string, values: string[], span: Span, delimiter: string, isQuoted: boolean): Row {
  let position = span.start;
  const starts = values.map((value, index) => {
    const start = position;
    const hasQuotes = isQuoted && source[start] === '"';
    if (index < values.length - 1)
      position = source.indexOf(delimiter, start + (hasQuotes ? quotedLength(value) : value.length)) + 1;
    // The last value may still end with the CR of a CRLF.
    else if (!hasQuotes) values[index] = value.slice(0, span.end - start);
    return start;
  });
  return { span, values, starts, isQuoted };
}

function quotedLength(value: string): number {
  return value.length + countOf(value, '"') + 2;
}

export function cellAt(source: string, row: SoundRow, index: number, { delimiter }: Dialect): Cell {
  const value = defined(row.values[index]);
  const start = defined(row.starts[index]);
  const escape = (text: string) => text.replaceAll('"', '""');
  if (row.isQuoted && source[start] === '"')
    return cellOfUnits(
      unitsAt(source, { start: start + 1, end: start + quotedLength(value) - 1 }, /""/g),
      escape,
    );

  const span = { start, end: start + value.length };
  const { units, rewrite } = plainCell(source, span);
  return {
    units,
    rewrite(changes) {
      const text = applyChanges(value, changes);
      if (!row.isQuoted) return text.includes('\r') ? [] : rewrite(changes);
      const quoted = [{ ...span, replacement: `"${escape(text)}"` }];
      return /["\r\n]/.test(text) || text.includes(delimiter) ? [quoted] : [...rewrite(changes), quoted];
    },
  };
}

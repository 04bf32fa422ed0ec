import { badInput, defined } from '../../errors';
import { median, plural } from '../../numbers';
import { type ColumnChoice, isFamiliarColumn, isNumber } from '../columns';
import { MAX_COLUMNS } from '../limits';
import { filledLines, newlineOf } from '../lines';
import type { LineLayout, RawRecord } from '../records';
import { cellAt, type Dialect, type Row, RowSplitter } from './delimitedRows';

export const DELIMITERS = [',', ';', '\t', '|'];

/** How much of a file is looked at to learn its layout. */
const PREVIEW_ROWS = 40;
const MAX_TITLE_ROWS = 10;
const MAX_NAME_LENGTH = 40;
const COMMON_LABEL = /^(pos(itive)?|neg(ative)?|neutral|true|false|yes|no)$/i;

interface Header {
  delimiter: string;
  columns: string[];
  /** How many rows come before the data: the header, and any title above it. */
  skipped: number;
}

/** CSV or TSV as people save it: perhaps a title on top, perhaps no header. A header may show a delimiter other than `delimiters`. */
export function readDelimited(head: string, delimiters: string[], choice: ColumnChoice): LineLayout {
  const { delimiter, columns, skipped } = headerOf(head, delimiters, choice);
  if (columns.length > MAX_COLUMNS) {
    throw badInput(
      `It has over ${MAX_COLUMNS.toLocaleString('en')} columns, which is the limit. Check its line breaks, or remove some.`,
    );
  }
  const dialect = dialectOf(head, delimiter);
  const recordOf = recordMaker(columns, dialect);
  const newSplitter = () => {
    const splitter = new RowSplitter(dialect);
    let toSkip = skipped;
    return (piece: string, isLast: boolean) => {
      const { rows, end } = splitter.split(piece, isLast);
      toSkip -= rows.splice(0, toSkip).length;
      return { records: rows.map(recordOf), end };
    };
  };
  return { format: delimiter === '\t' ? 'TSV' : 'CSV', isRecognised: true, columns, newSplitter };
}

/** Whether a text file is really a table, as Excel's "Text (Tab delimited)" is. */
export function isTabbed(head: string): boolean {
  const lines = filledLines(head);
  const tabbed = lines.filter(({ text }) => text.includes('\t'));
  return tabbed.length > Math.max(1, lines.length / 2);
}

function previewOf(head: string, dialect: Dialect, limit?: number): string[][] {
  return new RowSplitter(dialect)
    .split(head, true, limit)
    .rows.map((row) => ('values' in row ? row.values : []));
}

/** Many TSV files have no quoting, and a quote in them is only a character. */
function dialectOf(source: string, delimiter: string): Dialect {
  const dialect = { delimiter, newline: newlineOf(source), isQuoted: true };
  if (delimiter !== '\t') return dialect;
  const opensWithQuote = source.match(/(?<=^\uFEFF?|\t)"[^\t\r\n]*/gm);
  if (!opensWithQuote) return { ...dialect, isQuoted: !source.includes('"') };
  if (opensWithQuote.every((cell) => /^"(?:[^"]|"")*"$/.test(cell))) return dialect;
  // Some quote is not closed within its cell. In a quoted file, that leaves lines of unequal width.
  const widths = previewOf(source, { ...dialect, isQuoted: false }).map(({ length }) => length);
  const spansLines =
    /(?<=^|\t)"(?:[^"\t\r\n]|"")*[\r\n]/m.test(source) && commonest(widths).count < widths.length;
  const holdsTab = /(?<=^|\t)"(?:[^"\t\r\n]|"")*\t(?:[^"\r\n]|"")*"(?=\t|$)/m.test(source);
  return { ...dialect, isQuoted: spansLines || (holdsTab && commonest(widths).count < widths.length) };
}

function headerOf(source: string, delimiters: string[], choice: ColumnChoice): Header {
  const previews = [...new Set([...delimiters, ...DELIMITERS])].map((delimiter) => {
    const rows = previewOf(source, dialectOf(source, delimiter), PREVIEW_ROWS).map((values) =>
      values.slice(0, MAX_COLUMNS + 1).map((value) => value.trim()),
    );
    const { value: width, count } = commonest(rows.map((row) => row.length).filter((length) => length > 1));
    return { delimiter, rows, width, count };
  });

  // A row that names a familiar column is the header, and the widest reading of it has the right delimiter.
  const [named] = previews
    .flatMap(({ delimiter, rows }) =>
      rows.slice(0, MAX_TITLE_ROWS).map((row, index) => ({ delimiter, rows, row, index })),
    )
    .filter(
      ({ rows, row, index }) =>
        row.some((name) => isFamiliarColumn(name, choice)) && isHeader(rows, index, choice),
    )
    .sort((a, b) => b.row.filter(Boolean).length - a.row.filter(Boolean).length);
  if (named) return { delimiter: named.delimiter, columns: namesOf(named.row), skipped: named.index + 1 };

  const regular = previews
    .filter(({ delimiter, rows, count }) => delimiters.includes(delimiter) && count > rows.length / 2)
    .sort((a, b) => b.count - a.count)[0];
  const { delimiter = ',', rows = [] } = regular ?? previews[0] ?? {};
  const width = regular?.width ?? 1;
  const first = Math.max(
    0,
    rows.findIndex((row) => row.filter(Boolean).length >= Math.min(2, width)),
  );
  return isHeader(rows, first, choice)
    ? { delimiter, columns: namesOf(rows[first] ?? []), skipped: first + 1 }
    : { delimiter, columns: namesOf(Array<string>(width).fill('')), skipped: titleRowsBefore(rows, first) };
}

/** Without a header below it, a lone cell may as well be a broken row, which must not vanish. */
function titleRowsBefore(rows: string[][], first: number): number {
  return rows.slice(0, first).every(([cell = '']) => /^(sep=|#)/.test(cell)) ? first : 0;
}

/** A row in doubt is kept as data, since a stray header is easier to notice than a lost example. */
function isHeader(rows: string[][], index: number, choice: ColumnChoice): boolean {
  const row = rows[index] ?? [];
  const below = rows.slice(index + 1).filter((other) => other.join() !== row.join());
  const valuesOf = (column: number) => below.flatMap((other) => other[column] || []);
  const recurs = (name: string, column: number) => valuesOf(column).includes(name);
  const isFamiliar = (name: string) => isFamiliarColumn(name, choice);
  const hasOwnName = row.some((name, column) => isFamiliar(name) && !recurs(name, column));
  if (hasOwnName && row.filter(isFamiliar).length > 1) return true;

  const isName = (name: string) =>
    isFamiliar(name) || (name.length <= MAX_NAME_LENGTH && !isNumber(name) && !/[.!]$|(\s\S+){4}/.test(name));
  if (!row.every(isName)) return false;
  const isFirstFullRow = rows.slice(0, index).every((above) => above.filter(Boolean).length < 2);
  if (hasOwnName && isFirstFullRow) return true;
  if (row.some((name, column) => recurs(name, column) || COMMON_LABEL.test(name))) return false;

  const headsNumbers = (_: string, column: number) =>
    valuesOf(column).length > 0 && valuesOf(column).every(isNumber);
  // Below rows as full as itself, a familiar word is more likely a label, such as "question".
  if (rows.slice(0, index).some((above) => above.filter(Boolean).length === row.length))
    return row.some(headsNumbers);
  const wordsIn = (value: string) => value.split(' ').length;
  const headsProse = (name: string, column: number) =>
    wordsIn(name) <= Math.min(2, row.length) && median(valuesOf(column).map(wordsIn)) > 2 * wordsIn(name);
  return hasOwnName || row.some(headsNumbers) || row.some(headsProse);
}

/** A column without a name, or with a repeated one, goes by its number. */
function namesOf(header: string[]): string[] {
  return header.map((name, column) => (name && header.indexOf(name) === column ? name : String(column + 1)));
}

function recordMaker(columns: string[], dialect: Dialect): (row: Row) => RawRecord {
  const indexes = new Map(columns.map((column, index) => [column, index]));
  const lastNamed = columns.findLastIndex((name, column) => name !== String(column + 1));
  const needed = lastNamed < 0 ? columns.length : lastNamed + 1;
  const separator = dialect.delimiter === '\t' ? 'a tab' : `"${dialect.delimiter}"`;
  return (row) => {
    if ('fault' in row) return row;
    const { span, values } = row;
    const isShort = values.length < needed;
    if (isShort || (values.length > columns.length && values.slice(columns.length).join('').trim())) {
      const remedy = isShort
        ? 'Add the missing cells, empty if need be.'
        : `Put quotes around any cell that holds ${separator}.`;
      return { span, fault: `has ${plural(values.length, 'cell')}, not ${needed}. ${remedy}` };
    }
    return {
      span,
      get: (column) => values[indexes.get(column) ?? -1],
      cellOf: (column, source) => cellAt(source, row, defined(indexes.get(column)), dialect),
    };
  };
}

function commonest(values: number[]): { value: number; count: number } {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const [value = 0, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { value, count };
}

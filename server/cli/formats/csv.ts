import Papa from 'papaparse';

/** Without it, Excel reads UTF-8 in a legacy code page. */
const BYTE_ORDER_MARK = '\ufeff';
/** What a spreadsheet may run, unless it is a plain number. Papa's own pattern misses cells of several lines. */
const FORMULA = /^(?!-\d+(\.\d+)?$)(\s*[-+=@－＋＝＠]|[\t\r\n])/;

export function csvHeader(columns: readonly string[]): string {
  return BYTE_ORDER_MARK + csvLines([columns]);
}

/** A cell that a spreadsheet would run gets an apostrophe before it. */
export function csvLines(rows: (readonly unknown[])[]): string {
  if (rows.length === 0) return '';
  const isText = (cell: unknown) => typeof cell === 'string' && cell !== '';
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, quotes: isText })}\r\n`;
}

/** A whole file, with a column for each key that any row has. */
export function csvOf(rows: Record<string, unknown>[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return csvHeader(columns) + csvLines(rows.map((row) => columns.map((column) => row[column])));
}

import path from 'node:path';
import { badInput, defined } from '../errors';
import type { Span } from '../text/spans';
import { chooseColumns, type ColumnChoice } from './columns';
import { DELIMITERS, readDelimited } from './delimited';
import { readJsonLines } from './jsonLines';
import { readPlainText } from './plainText';
import { type Cell, type RawRecord, sourceOffsets, type Table } from './records';

export const MAX_TEXT_LENGTH = 100_000;

export interface Example {
  /** From 0. Broken rows count; the header and blank rows do not. */
  row: number;
  text: string;
  /** The column that `text` came from. */
  field: string;
  /** Each text by the name that it was asked for, where several were. */
  fields?: Record<string, string>;
  /** As the file spells it. */
  label: string | null;
  /** The whole row in the source. */
  span: Span;
  cell: Cell;
}

export interface BrokenRow {
  row: number;
  span: Span;
  message: string;
}

export interface DataSet {
  source: string;
  examples: Example[];
  brokenRows: BrokenRow[];
  textColumn?: string;
  labelColumn?: string;
  fields?: [name: string, column: string][];
}

type Reader = (source: string, choice: ColumnChoice) => Table;

const READERS = new Map<string, Reader>([
  ['.csv', (source, choice) => readDelimited(source, DELIMITERS, choice)],
  ['.tsv', (source, choice) => readDelimited(source, ['\t'], choice)],
  ['.jsonl', readJsonLines],
  ['.ndjson', readJsonLines],
  ['.txt', readPlainText],
]);

export function isDataFile(fileName: string): boolean {
  return READERS.has(path.extname(fileName).toLowerCase());
}

export function readerFor(fileName: string): Reader {
  const reader = READERS.get(path.extname(fileName).toLowerCase());
  if (!reader)
    throw badInput(
      `Flipword cannot read ${path.basename(fileName)}. Save it as ${[...READERS.keys()].join(', ')}.`,
    );
  return reader;
}

/** Reads `source` in the format that `fileName` ends with. A broken row never stops the others. */
export function parseDataSet(source: string, fileName: string, choice: ColumnChoice = {}): DataSet {
  const table = readerFor(fileName)(source, choice);
  const columns = table.records.some((record) => 'cells' in record)
    ? chooseColumns(table, choice)
    : undefined;
  const dataSet: DataSet = { source, examples: [], brokenRows: [], ...columns };
  table.records.forEach((record, row) => {
    const outcome = exampleOf(record, row, dataSet);
    if (typeof outcome === 'string')
      dataSet.brokenRows.push({ row, span: record.span, message: `This row ${outcome}` });
    else dataSet.examples.push(outcome);
  });
  return dataSet;
}

/** The example, or what is wrong with its row. */
function exampleOf(
  record: RawRecord,
  row: number,
  { textColumn = '', labelColumn, fields }: DataSet,
): Example | string {
  if ('fault' in record) return record.fault;
  const textOf = (column: string) => record.cells.get(column)?.value ?? '';
  for (const column of fields?.map(([, column]) => column) ?? [textColumn]) {
    if (!textOf(column).trim()) return `has no text in "${column}". Write some, or remove the row.`;
    if (textOf(column).length > MAX_TEXT_LENGTH) return `has ${tooLong(textOf(column))}`;
  }
  const cell = defined(record.cells.get(textColumn));
  const label = labelColumn === undefined ? '' : textOf(labelColumn).trim();
  const example: Example = {
    row,
    text: cell.value,
    field: textColumn,
    label: label || null,
    span: record.span,
    cell,
  };
  if (fields) example.fields = Object.fromEntries(fields.map(([name, column]) => [name, textOf(column)]));
  return example;
}

/** An example for a text that is not a row: a selection, or a command-line argument. */
export function looseExample(text: string, label: string | null = null, start = 0): Example {
  if (!text.trim()) throw badInput('The text is empty. Give a sentence to work on.');
  if (text.length > MAX_TEXT_LENGTH) throw badInput(`The text has ${tooLong(text)}`);
  const span = { start, end: start + text.length };
  return { row: 0, text, field: 'text', label, span, cell: { value: text, start, escaping: 'none' } };
}

/** Where a span of the example's text is written in the source. */
export function locate(source: string, { cell }: Example, { start, end }: Span): Span {
  const offsets = sourceOffsets(source, cell);
  return { start: defined(offsets[start]), end: defined(offsets[end]) };
}

function tooLong(text: string): string {
  return `${text.length.toLocaleString('en')} characters, over the limit of ${MAX_TEXT_LENGTH.toLocaleString('en')}. Split it.`;
}

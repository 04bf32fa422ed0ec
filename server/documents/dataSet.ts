import { badInput } from '../errors';
import type { Check } from '../text/checks';
import { joinLabels } from '../text/labelLists';
import type { Span } from '../text/spans';
import { type Cell, partOfCell, plainCell, spanOfUnits } from './cells';
import { chooseColumns, type ColumnChoice } from './columns';
import { MAX_ROW_LENGTH, MAX_TEXT_LENGTH, tooLong } from './limits';
import { headOf } from './lines';
import { asCase, type CaseLayout, lackIn } from './prompts/cases';
import type { PromptFile } from './prompts/prompt';
import { type LineReader, readerFor, viewedFormat } from './reader';
import type { Entity, Notice, RawRecord, SoundRecord, Table } from './records';

export { isDataFile } from './reader';

export interface Example {
  /** From 0. Broken rows count; the header and blank rows do not. */
  row: number;
  /** What a model should see, without the format's syntax. */
  text: string;
  /** The column that `text` came from. */
  field: string;
  /** Each text by the name that it was asked for, a pair's by their columns, or a case's by their variables. */
  fields?: Record<string, string>;
  /** A case's variables that are not texts. */
  values?: Record<string, unknown>;
  /** What the reply to a case must pass. */
  checks?: Check[];
  /** The two columns that a model reads together, in order. */
  pair?: [string, string];
  /** As the file spells it. Several are joined with ", ", and an empty list is "none". */
  label: string | null;
  /** Spans of `text` that are never edited. */
  entities?: Entity[];
  /** Whether those are all the entities that it has. */
  isTagged?: boolean;
  /** The right answers to its question. */
  references?: string[];
  /** The row's whole text, where `text` is a selected part of it. */
  partOf?: string;
  /** Where `text` starts in `partOf`. */
  partStart?: number;
  /** The whole row in the source. */
  span: Span;
  /** For `locate` and write-back. A text that is not a row has none. */
  record?: SoundRecord;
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
  /** A short name for people, such as "Rasa NLU". */
  format: string;
  /** Whether the file is plainly a data set, and not, say, settings or notes. */
  isRecognised: boolean;
  /** All that could be chosen. */
  columns: string[];
  textColumn?: string;
  labelColumn?: string | string[];
  pair?: [string, string];
  fields?: [name: string, column: string][];
  /** Present if the file is a prompt, whose cases are the rows. */
  promptFile?: PromptFile;
  /** Present if the rows are cases, of this file's prompt or another's. */
  cases?: CaseLayout;
  /** What was left out of a file of cases. A prompt file's are in `promptFile`. */
  notices?: Notice[];
  /** Why no rows were found in a JSON or YAML file. */
  whyEmpty?: string;
  /** How `source` was read, which write-back needs. A piece of a stream has none. */
  readAs?: { fileName: string; choice: ColumnChoice };
}

/** What holds for all the rows of a file. */
type Outline = Omit<DataSet, 'source' | 'examples' | 'brokenRows'>;

/** Reads `source` in the format that `fileName` ends with. A broken row never stops the others. */
export function parseDataSet(source: string, fileName: string, choice: ColumnChoice = {}): DataSet {
  const reader = readerFor(fileName, source);
  const readAs = { fileName, choice };
  if ('whole' in reader) {
    const table = reader.whole(source, choice);
    return dataSetOf(source, table.records, { ...outlineOf(table, fileName, choice), readAs });
  }
  const head = headOf(source);
  const { outline, records, newSplitter } = readHead(head, reader.lines, fileName, choice);
  const all = head === source ? records : newSplitter()(source, true).records;
  return dataSetOf(source, all, { ...outline, readAs });
}

export function readHead(head: string, read: LineReader, fileName: string, choice: ColumnChoice) {
  const layout = read(head, choice);
  const { records } = layout.newSplitter()(head, true);
  return {
    outline: outlineOf({ ...layout, records }, fileName, choice),
    records,
    newSplitter: layout.newSplitter,
  };
}

function outlineOf(table: Table, fileName: string, choice: ColumnChoice): Outline {
  const { format, isRecognised, columns, whyEmpty, records, promptFile } = table;
  const chosen = records.some((record) => 'get' in record) ? chooseColumns(table, choice) : undefined;
  const cases = caseLayoutOf(table, choice);
  return {
    format: viewedFormat(fileName) ?? format,
    isRecognised,
    columns,
    whyEmpty,
    ...chosen,
    ...(promptFile && { promptFile }),
    ...(cases && { cases }),
  };
}

function caseLayoutOf({ variables: own, promptFile }: Table, choice: ColumnChoice): CaseLayout | undefined {
  const { variables = own, defaults = promptFile?.defaults, labelColumn } = choice;
  if (!variables) return undefined;
  const required = variables.filter((name) =>
    promptFile?.prompts.some((prompt) => prompt.required.includes(name)),
  );
  return { variables, required, defaults, infersLabels: labelColumn !== null };
}

export function dataSetOf(source: string, records: RawRecord[], outline: Outline, firstRow = 0): DataSet {
  const dataSet: DataSet = { source, examples: [], brokenRows: [], ...outline };
  const { textColumn = 'text', pair, cases } = outline;
  const fields = outline.fields ?? pair?.map((column): [string, string] => [column, column]);
  const textColumns = fields?.map(([, column]) => column) ?? [textColumn];
  records.forEach((record, index) => {
    const row = firstRow + index;
    const outcome = 'fault' in record ? record.fault : exampleOf(record, row);
    if (typeof outcome === 'string')
      dataSet.brokenRows.push({ row, span: record.span, message: `This row ${outcome}` });
    else dataSet.examples.push(outcome);
  });
  const notices = outline.promptFile
    ? []
    : records.flatMap((record) => ('get' in record && record.notices) || []);
  return notices.length > 0 ? { ...dataSet, notices } : dataSet;

  /** The example, or what is wrong with its row. */
  function exampleOf(record: SoundRecord, row: number): Example | string {
    const { span, get, entities } = record;
    if (span.end - span.start > MAX_ROW_LENGTH)
      return `has ${tooLong(span.end - span.start, MAX_ROW_LENGTH)}`;
    const lack = cases && lackIn(record, cases, source);
    if (lack) return lack;
    for (const column of textColumns) {
      const text = get(column) ?? '';
      if (typeof text !== 'string') return `has a list in "${column}". Make it one text.`;
      if (!text.trim()) return `has no text in "${column}". Write some, or remove the row.`;
      if (text.length > MAX_TEXT_LENGTH) return `has ${tooLong(text.length, MAX_TEXT_LENGTH)}`;
    }
    const label = labelOf(record, outline.labelColumn);
    if (typeof label === 'object') return label.fault;
    const text = String(get(textColumn));
    const example: Example = { row, text, field: textColumn, label: label || null, span, record };
    if (fields)
      example.fields = Object.fromEntries(fields.map(([name, column]) => [name, String(get(column))]));
    if (pair) example.pair = pair;
    if (entities?.length && textColumn === 'text') example.entities = entities;
    if (record.isTagged) example.isTagged = true;
    if (record.answers && outline.labelColumn === 'answer') example.references = record.answers;
    return cases ? asCase(example, record, cases, source) : example;
  }
}

const ON = /^(1(\.0+)?|true|yes)$/i;
const OFF = /^(0(\.0+)?|false|no|)$/i;

/** Empty for an unlabelled row. */
function labelOf({ get }: SoundRecord, labelColumn: DataSet['labelColumn']): string | { fault: string } {
  if (labelColumn === undefined) return '';
  if (typeof labelColumn === 'string') {
    const label = get(labelColumn) ?? '';
    return typeof label === 'string' ? label.trim() : joinLabels(label);
  }
  const flags = labelColumn.map((column) => ({ column, flag: String(get(column) ?? '').trim() }));
  if (flags.every(({ flag }) => flag === '' || Number(flag) === -1)) return flags[0]?.flag ?? '';
  const odd = flags.find(({ flag }) => !ON.test(flag) && !OFF.test(flag));
  if (odd) return { fault: `has "${odd.flag}" in "${odd.column}". Write 0 or 1 in each label column.` };
  return joinLabels(flags.flatMap(({ column, flag }) => (ON.test(flag) ? column : [])));
}

/** An example for a text that is not a row: a selection, or a command-line argument. */
export function looseExample(text: string, label: string | null = null, start = 0): Example {
  if (!text.trim()) throw badInput('The text is empty. Give a sentence to work on.');
  if (text.length > MAX_TEXT_LENGTH) throw badInput(`The text has ${tooLong(text.length, MAX_TEXT_LENGTH)}`);
  return { row: 0, text, field: 'text', label, span: { start, end: start + text.length } };
}

export function cellOf(source: string, { record, field, span, text, partStart = 0 }: Example): Cell {
  const whole = record?.cellOf(field, source) ?? plainCell(source, span);
  return partOfCell(whole, { start: partStart, end: partStart + text.length });
}

/** Where a span of the example's text is written in the source. */
export function locate(source: string, example: Example, span: Span): Span {
  return spanOfUnits(cellOf(source, example).units, span);
}

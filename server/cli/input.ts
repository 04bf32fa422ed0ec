import path from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { ColumnChoice } from '../documents/columns';
import { type DataSet, looseExample } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { badInput } from '../errors';
import { bindingOf, columnsOf, type Config, findConfig } from '../workspace/config';
import type { Binding } from '../workspace/configSchema';

export interface InputOptions {
  text?: string;
  label?: string;
  pairedWith?: string;
  textColumn?: string;
  labelColumn?: string | false;
  pair?: [string, string] | false;
  fields?: string[];
}

/** Where a command's rows come from: a file with its binding, or one text. */
export interface Origin {
  file?: string;
  config?: Config;
  binding?: Binding;
  columns: ColumnChoice;
}

export interface Input extends Origin {
  dataSet: DataSet;
  document: TextDocument;
}

export function originOf(file: string | undefined, options: InputOptions): Origin {
  const { text, label, pairedWith, fields, textColumn, labelColumn, pair } = options;
  if (file === undefined && text === undefined) throw badInput('Give a FILE, or one text with --text.');
  if (file !== undefined && (text ?? label ?? pairedWith) !== undefined)
    throw badInput('--text, --label and --paired-with do not go with a FILE.');

  const config = findConfig(file === undefined ? '.' : path.dirname(file));
  // A binding's columns are those of a data set, not of a file of pairs.
  const binding = file === undefined || fields ? undefined : bindingOf(config, file);
  const orNull = <T>(choice: T | false) => (choice === false ? null : choice);
  const columns = columnsOf(binding, {
    fields,
    textColumn,
    labelColumn: orNull(labelColumn),
    pair: orNull(pair),
  });
  return { file, config, binding, columns };
}

export async function readInput(file: string | undefined, options: InputOptions): Promise<Input> {
  const origin = originOf(file, options);
  const dataSet = file === undefined ? looseDataSet(options) : await readDataSet(file, origin.columns);
  if (dataSet.examples.length + dataSet.brokenRows.length === 0) throw noRows(file);
  return inputFrom(origin, dataSet);
}

export function inputFrom(origin: Origin, dataSet: DataSet): Input {
  return { ...origin, dataSet, document: TextDocument.create(origin.file ?? '', '', 0, dataSet.source) };
}

export function noRows(file = '') {
  return badInput(`${file} has no rows. Add some.`);
}

function looseDataSet({ text = '', label, pairedWith }: InputOptions): DataSet {
  const example = looseExample(text, label);
  if (pairedWith !== undefined) {
    example.pair = ['first', example.field];
    example.fields = { first: looseExample(pairedWith).text, [example.field]: text };
  }
  return {
    source: text,
    examples: [example],
    brokenRows: [],
    format: 'Text',
    isRecognised: false,
    columns: [],
  };
}

/** For commands on two texts: a file with those columns, or the two as arguments. */
export async function readPairs(words: string[], fields: [string, string]): Promise<Input> {
  const [first, second] = words;
  if (first === undefined || words.length > 2)
    throw badInput(
      `Give a FILE with the columns ${fields.join(' and ')}, or those two as arguments, each in quotes.`,
    );
  if (second === undefined) return readInput(first, { fields });
  const input = await readInput(undefined, { text: first });
  for (const example of input.dataSet.examples)
    example.fields = { [fields[0]]: first, [fields[1]]: looseExample(second).text };
  return input;
}

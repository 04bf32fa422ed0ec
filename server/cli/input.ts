import path from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { ColumnChoice } from '../documents/columns';
import { type DataSet, looseExample } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { isPromptFile, splitAddress } from '../documents/prompts/promptFile';
import type { Strata } from '../documents/sample';
import { badInput } from '../errors';
import { locatePrompt, openPrompt, type PromptAddress } from '../models/prompts/address';
import { bindingOf, columnsOf, type Config, findConfig } from '../workspace/config';
import type { Binding } from '../workspace/configSchema';
import { isBehaviourFile } from '../workspace/fileNames';
import {
  bindingOfPrompt,
  casesFileOf,
  promptFor,
  promptOfEntry,
  withVariables,
} from '../workspace/promptBinding';

export interface InputOptions {
  text?: string;
  label?: string;
  pairedWith?: string;
  textColumn?: string;
  labelColumn?: string | false;
  pair?: [string, string] | false;
  fields?: string[];
  model?: string;
  prompt?: string;
  cases?: string;
}

/** Where a command's rows come from: a file with its binding, or one text. */
export interface Origin {
  file?: string;
  config?: Config;
  binding?: Binding;
  columns: ColumnChoice;
  /** The prompt that the rows are put to, unless it is among the model's own settings. */
  prompt?: PromptAddress;
}

/** A file, or the stretch of one that is in memory. */
export interface Part {
  dataSet: DataSet;
  document: TextDocument;
  firstLine?: number;
}

export interface Input extends Origin, Part {
  /** Present for a file that is too large to hold. `dataSet` is then a sample of it, with no source. */
  stream?: { strata: Strata; parts(): AsyncIterable<Part> };
}

export function refuseBehaviourFile(file = ''): void {
  if (isBehaviourFile(file))
    throw badInput(`${file} has behaviour tests. Run them with: flipword behave ${file}`);
}

export function originOf(given: string | undefined, options: InputOptions): Origin {
  const { text, label, pairedWith, fields, textColumn, labelColumn, pair, model } = options;
  if (given === undefined && text === undefined) throw badInput('Give a FILE, or one text with --text.');
  refuseBehaviourFile(given);
  const config = findConfig(given === undefined ? '.' : path.dirname(given));
  // A binding's columns are those of a data set, not of a file of pairs.
  const { file, binding, prompt } = fields ? { file: given } : rowsAndPrompt(given, config, options);
  if (file !== undefined && (text ?? label ?? pairedWith) !== undefined)
    throw badInput('--text, --label and --paired-with do not go with a FILE.');

  const orNull = <T>(choice: T | false) => (choice === false ? null : choice);
  const columns = columnsOf(binding, {
    fields,
    textColumn,
    labelColumn: orNull(labelColumn),
    pair: orNull(pair),
  });
  const asked = prompt ?? promptOfEntry(config, model ?? binding?.model);
  return { file, config, binding, prompt, columns: withVariables(columns, asked) };
}

/** FILE may be a prompt whose cases are elsewhere, or rows for a prompt that is. */
function rowsAndPrompt(
  given: string | undefined,
  config: Config | undefined,
  { text, prompt, cases }: InputOptions,
): Pick<Origin, 'file' | 'binding' | 'prompt'> {
  if (prompt !== undefined) {
    if (cases !== undefined) throw badInput('With --prompt, FILE has the cases. Leave out --cases.');
    const address = locatePrompt(prompt, '.');
    const own = given === undefined ? undefined : bindingOf(config, given);
    const ofPrompt = 'file' in address ? bindingOfPrompt(config, address) : undefined;
    const namesModel = openPrompt(address).models.length > 0;
    const model = ofPrompt?.model ?? (namesModel ? undefined : own?.model);
    return {
      file: given,
      prompt: address,
      binding: (own ?? ofPrompt) && { files: '', ...ofPrompt, ...own, model },
    };
  }
  if (given === undefined) return {};
  const { file, name } = splitAddress(given);
  const named = { file: path.resolve(file), name };
  const found =
    name !== undefined || cases !== undefined
      ? { place: named, binding: bindingOfPrompt(config, named) }
      : promptFor(config, file);
  if (!found) return { file, binding: bindingOf(config, file) };
  const { place, binding } = found;
  if (place.file !== named.file) return { file, binding, prompt: place };
  if (text !== undefined) return { file: cases, binding, prompt: place };

  const bound = casesFileOf(config, binding, openPrompt(place));
  const rows =
    cases ??
    (bound && path.relative('.', bound)) ??
    (isPromptFile(file) || /\.(ya?ml|json)$/i.test(file) ? file : undefined);
  if (rows === undefined) throw noCases(given);
  return { file: rows, binding, prompt: place };
}

function noCases(prompt: string) {
  return badInput(
    `${prompt} has no test cases. Give one with --text, or a data file with --cases, or as "cases" in its binding.`,
  );
}

export async function readInput(given: string | undefined, options: InputOptions): Promise<Input> {
  const origin = originOf(given, options);
  const { file } = origin;
  const dataSet = file === undefined ? looseDataSet(options) : await readDataSet(file, origin.columns);
  if (dataSet.examples.length + dataSet.brokenRows.length === 0) throw noRows(file);
  return inputFrom(origin, dataSet);
}

export function inputFrom(origin: Origin, dataSet: DataSet): Input {
  return { ...origin, dataSet, document: TextDocument.create(origin.file ?? '', '', 0, dataSet.source) };
}

export function noRows(file = '') {
  return isPromptFile(file) ? noCases(file) : badInput(`${file} has no rows. Add some.`);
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

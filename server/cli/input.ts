import path from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { type DataSet, looseExample } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { badInput } from '../errors';
import { DEMONSTRATION_MODEL, locateModel, type ModelSource } from '../models/source';
import {
  type Binding,
  bindingOf,
  boundModel,
  type Config,
  findConfig,
  resolveModel,
} from '../workspace/config';

export interface InputOptions {
  text?: string;
  label?: string;
  textColumn?: string;
  labelColumn?: string | false;
  fields?: string[];
}

/** What a command works on: a file with its binding, or one text. */
export interface Input {
  file?: string;
  dataSet: DataSet;
  document: TextDocument;
  config?: Config;
  binding?: Binding;
}

export function readInput(file: string | undefined, options: InputOptions): Input {
  const { text, label } = options;
  if (file === undefined && text === undefined) throw badInput('Give a FILE, or one text with --text.');
  if (file !== undefined && (text ?? label) !== undefined)
    throw badInput('--text and --label do not go with a FILE.');

  const config = findConfig(file === undefined ? '.' : path.dirname(file));
  // A binding's columns are those of a data set, not of a file of pairs.
  const binding = file === undefined || options.fields ? undefined : bindingOf(config, file);
  const dataSet =
    file === undefined
      ? { source: text ?? '', examples: [looseExample(text ?? '', label)], brokenRows: [] }
      : readDataSet(file, {
          fields: options.fields,
          textColumn: options.textColumn ?? binding?.textColumn,
          labelColumn: options.labelColumn === false ? null : (options.labelColumn ?? binding?.labelColumn),
        });
  if (dataSet.examples.length + dataSet.brokenRows.length === 0)
    throw badInput(`${file ?? ''} has no rows. Add some.`);
  return { file, dataSet, document: TextDocument.create(file ?? '', '', 0, dataSet.source), config, binding };
}

/** For commands on two texts: a file with those columns, or the two as arguments. */
export function readPairs(words: string[], fields: [string, string]): Input {
  const [first, second] = words;
  if (first === undefined || words.length > 2)
    throw badInput(
      `Give a FILE with the columns ${fields.join(' and ')}, or those two as arguments, each in quotes.`,
    );
  if (second === undefined) return readInput(first, { fields });
  const input = readInput(undefined, { text: first });
  for (const example of input.dataSet.examples)
    example.fields = { [fields[0]]: first, [fields[1]]: looseExample(second).text };
  return input;
}

/** `--model`, else the file's binding, else the demonstration model where the command allows it. */
export function chooseModel({ config, binding }: Input, option: string | undefined, mayDemonstrate: boolean) {
  const chosen: ModelSource | undefined =
    option === undefined ? boundModel(config, binding) : resolveModel(config, option, '.');
  if (chosen) return { source: chosen, isDemonstration: false };
  if (!mayDemonstrate)
    throw badInput('No model is chosen. Pass --model, or bind the file to one in flipword.json.');
  return { source: locateModel(DEMONSTRATION_MODEL, '.'), isDemonstration: true };
}

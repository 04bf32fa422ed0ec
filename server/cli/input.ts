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
  const binding = file === undefined ? undefined : bindingOf(config, file);
  const dataSet =
    file === undefined
      ? { source: text ?? '', examples: [looseExample(text ?? '', label)], brokenRows: [] }
      : readDataSet(file, {
          textColumn: options.textColumn ?? binding?.textColumn,
          labelColumn: options.labelColumn === false ? null : (options.labelColumn ?? binding?.labelColumn),
        });
  if (dataSet.examples.length + dataSet.brokenRows.length === 0)
    throw badInput(`${file ?? ''} has no rows. Add some.`);
  return { file, dataSet, document: TextDocument.create(file ?? '', '', 0, dataSet.source), config, binding };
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

import path from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Rows } from '../analyses/corpus/corpus';
import { lazy } from '../collections';
import type { ColumnChoice } from '../documents/columns';
import { type DataSet, parseDataSet } from '../documents/dataSet';
import { inFile, isSameFile, readSource } from '../documents/file';
import { badInput, defined, FlipwordError } from '../errors';
import type { ModelSource } from '../models/source';
import { bindingOf, columnsOf, type Config, pathIn } from './config';
import type { Binding } from './configSchema';

/** The file that another's rows are compared with. */
export interface ReferenceFile {
  file: string;
  /** Those of its own binding. */
  columns: ColumnChoice;
}

export type Columns = Pick<DataSet, 'textColumn' | 'labelColumn' | 'pair'>;

/** `chosen`, else the binding's, else the file that the model is fitted to. A file is not its own reference. */
export function referenceFor(
  { file, config, binding }: { file?: string; config?: Config; binding?: Binding },
  model?: ModelSource,
  chosen?: string,
): ReferenceFile | undefined {
  const bound = config && binding?.reference && pathIn(config, binding.reference);
  const reference = chosen ?? bound ?? (model?.kind === 'fit' ? model.file : undefined);
  if (reference === undefined || (file !== undefined && isSameFile(file, reference))) return undefined;
  return { file: reference, columns: columnsOf(bindingOf(config, reference)) };
}

/** Where its binding names no column, it is read by those of `like`, if it has them. `unsaved` is its text in an editor. */
export async function readReference(
  { file, columns }: ReferenceFile,
  like: Columns,
  unsaved?: string,
): Promise<DataSet> {
  const { source, fileName } =
    unsaved === undefined ? await readSource(file, columns) : { source: unsaved, fileName: file };
  const read = (choice: ColumnChoice) => inFile(file, () => parseDataSet(source, fileName, choice));
  const { textColumn = like.textColumn, labelColumn = like.labelColumn, pair = like.pair } = columns;
  let dataSet: DataSet | undefined;
  for (const choice of [
    { textColumn, labelColumn, pair },
    { ...columns, textColumn, pair },
  ]) {
    try {
      dataSet ??= read(choice);
    } catch (error) {
      if (!(error instanceof FlipwordError)) throw error;
    }
  }
  dataSet ??= read(columns);
  if (dataSet.examples.length === 0)
    throw badInput(`${file} has no rows to compare with. ${dataSet.whyEmpty ?? 'Add some.'}`);
  return dataSet;
}

export function rowsOf(file: string, { examples, source }: DataSet): Rows {
  const document = lazy(() => TextDocument.create('', '', 0, source));
  return {
    name: path.basename(file),
    examples,
    lineOf: (place) => document().positionAt(defined(examples[place]).span.start).line + 1,
  };
}

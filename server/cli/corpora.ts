import { Corpus } from '../analyses/corpus/corpus';
import type { Compared } from '../analyses/flags/comparisons';
import type { DataSet } from '../documents/dataSet';
import type { ModelRegistry } from '../models/registry';
import type { ModelSource } from '../models/source';
import { plural } from '../numbers';
import { readReference, referenceFor, rowsOf } from '../workspace/reference';
import type { Input } from './input';
import { Progress } from './progress';
import { printable, tell } from './terminal';

/** Fewer are embedded before a bar could be read. */
const MIN_ROWS_FOR_BAR = 3000;

export interface CorpusOptions {
  cache: boolean;
  reference?: string;
  falseAlarmRate?: number;
  labelMap?: Record<string, string>;
}

/** A file's rows, with a progress bar while they are indexed. */
export function corpusOf(
  registry: ModelRegistry,
  file: string,
  dataSet: DataSet,
  { cache }: CorpusOptions,
): Corpus {
  let progress: Progress | undefined;
  const onProgress = (done: number, total: number) => {
    if (done === 0 && total >= MIN_ROWS_FOR_BAR)
      progress = new Progress(`Indexing ${printable(file)}`, total);
    progress?.moveTo(done);
    if (done >= total) progress?.stop();
  };
  return new Corpus(registry, rowsOf(file, dataSet), { file: cache ? file : undefined, onProgress });
}

/** The input's own rows and its reference. Neither is indexed until a flag needs it. */
export async function comparedFor(
  registry: ModelRegistry,
  input: Input,
  options: CorpusOptions,
  model?: ModelSource,
): Promise<Compared> {
  const { file, dataSet, config } = input;
  const chosen = referenceFor(input, model, options.reference);
  const rows = chosen && (await readReference(chosen, dataSet));
  if (chosen && rows?.brokenRows.length)
    tell(
      `${chosen.file} has ${plural(rows.brokenRows.length, 'row')} that cannot be read. "flipword rows" lists them.`,
    );
  return {
    own: file === undefined ? undefined : corpusOf(registry, file, dataSet, options),
    reference: chosen && rows && corpusOf(registry, chosen.file, rows, options),
    labels: options.labelMap ?? input.binding?.labels,
    falseAlarmRate: options.falseAlarmRate ?? config?.falseAlarmRate,
  };
}

/** A row's flags depend on all the rows that it is compared with. */
export function dependenciesOf({ own, reference }: Compared): Record<string, unknown> {
  const rowsIn = (corpus?: Corpus) => corpus?.rows.examples.map(({ text, label }) => [text, label]);
  return { 'the input': rowsIn(own), 'the reference': rowsIn(reference) };
}

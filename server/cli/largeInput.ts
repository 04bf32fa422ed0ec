import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Example } from '../documents/dataSet';
import { sizeOf } from '../documents/file';
import { Sampler, Strata } from '../documents/sample';
import { isStreamed, streamRows } from '../documents/stream';
import { type Input, inputFrom, type InputOptions, noRows, originOf, type Part, readInput } from './input';

/** How much of a file is kept in memory, to learn its labels and the words that point to them. */
const HELD_BYTES = 2e6;

export async function* partsOf(file: string, columns: Input['columns']): AsyncGenerator<Part> {
  for await (const dataSet of streamRows(file, columns))
    yield {
      dataSet,
      document: TextDocument.create(file, '', 0, dataSet.source),
      firstLine: dataSet.firstLine,
    };
}

/** Like `readInput`, but of a large file it holds only a sample, with every label, and streams the rest. */
export async function openInput(given: string | undefined, options: InputOptions): Promise<Input> {
  const origin = originOf(given, options);
  const { file, columns } = origin;
  if (file === undefined || sizeOf(file) <= HELD_BYTES || !(await isStreamed(file)))
    return readInput(given, options);

  const parts = () => partsOf(file, columns);
  const strata = new Strata();
  let last: Part | undefined;
  for await (last of parts()) for (const example of last.dataSet.examples) strata.add(example);
  if (!last) throw noRows(file);

  const size = Math.max(strata.sizes.size, Math.ceil((strata.rows * HELD_BYTES) / sizeOf(file)));
  const sampler = new Sampler<Example>(strata, size, 0);
  // A copy, since the row itself would keep its stretch of the file in memory.
  for await (const { dataSet } of parts())
    for (const example of dataSet.examples)
      sampler.offer(example, () => structuredClone({ ...example, record: undefined }));
  const held = { ...last.dataSet, source: '', examples: sampler.drawn(), brokenRows: [], notices: [] };
  return { ...inputFrom(origin, held), stream: { strata, parts } };
}

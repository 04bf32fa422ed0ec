import { TextDocument } from 'vscode-languageserver-textdocument';
import { streamRows } from '../documents/stream';
import { plural } from '../numbers';
import { type InputOptions, noRows, originOf, readInput } from './input';
import { type Part, Printer, type PrintOptions } from './printer';
import { rowsReport } from './reports';

/** Prints a file's rows as it reads them, so that its size does not matter. */
export async function printRows(
  given: string | undefined,
  options: InputOptions & PrintOptions,
  signal: AbortSignal,
): Promise<void> {
  const origin = originOf(given, options);
  const { file } = origin;
  async function* parts(): AsyncGenerator<Part> {
    if (file === undefined) {
      yield await readInput(given, options);
      return;
    }
    for await (const dataSet of streamRows(file, origin.columns)) {
      yield {
        dataSet,
        document: TextDocument.create(file, '', 0, dataSet.source),
        firstLine: dataSet.firstLine,
      };
    }
  }

  let printer: Printer<object> | undefined;
  let last: Part | undefined;
  let count = 0;
  try {
    for await (const part of parts()) {
      signal.throwIfAborted();
      if (part.dataSet.examples.length + part.dataSet.brokenRows.length === 0) continue;
      // Opened late, so that a file that cannot be read leaves --out as it was.
      const open = (printer ??= new Printer(origin, options, rowsReport));
      const examples = open.take((last = part));
      count += examples.length;
      await open.output.write(examples.flatMap((example) => open.linesOf(part, example, {})));
      if (open.isFull) break;
    }
    if (!printer || !last) throw noRows(file);
    if (count > 0) await printer.summarise(last.dataSet, `${plural(count, 'row')}.`);
  } finally {
    printer?.output.close();
  }
}

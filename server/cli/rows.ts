import { plural } from '../numbers';
import { type InputOptions, noRows, originOf, type Part, readInput } from './input';
import { partsOf } from './largeInput';
import { Printer, type PrintOptions } from './printer';
import { rowsReport } from './reports';
import { firstExamples } from './selection';

/** Prints a file's rows as it reads them, so that its size does not matter. */
export async function printRows(
  given: string | undefined,
  options: InputOptions & PrintOptions,
  signal: AbortSignal,
): Promise<void> {
  const origin = originOf(given, options);
  const { file } = origin;
  const { limit = Infinity } = options;
  const parts = file === undefined ? [await readInput(given, options)] : partsOf(file, origin.columns);

  let printer: Printer<object> | undefined;
  let last: Part | undefined;
  let count = 0;
  try {
    for await (const part of parts) {
      signal.throwIfAborted();
      if (part.dataSet.examples.length + part.dataSet.brokenRows.length === 0) continue;
      // Opened late, so that a file that cannot be read leaves --out as it was.
      printer ??= new Printer(origin, options, rowsReport);
      const rows = firstExamples(origin, (last = part), limit - count).map((example) => ({ example, part }));
      await printer.printAll(rows, {});
      if ((count += rows.length) === limit) break;
    }
    if (!printer || !last) throw noRows(file);
    if (count > 0) await printer.summarise(last.dataSet, `${plural(count, 'row')}.`);
  } finally {
    printer?.close();
  }
}

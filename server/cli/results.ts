import { setFlagsFromString } from 'node:v8';
import type { Example } from '../documents/dataSet';
import { badInput, defined } from '../errors';
import { filesOf, type ModelSource } from '../models/source';
import { plural } from '../numbers';
import type { Input } from './input';
import { examined, type Job } from './job';
import { Printer, type PrintOptions } from './printer';
import { Progress } from './progress';
import { RunRecord } from './runRecord';
import { countOf, type Row, Selection } from './selection';
import { ExitStatus, tell } from './terminal';

/** Does a job on the chosen rows, and writes each result as it comes. It keeps none that the job does not need. */
export async function printResults<Result extends object>(
  input: Input,
  options: PrintOptions,
  signal: AbortSignal,
  job: Job<Result>,
  source?: ModelSource,
): Promise<void> {
  // Left to itself, V8 lets garbage grow to three times the live heap, and a long run looks as if it leaks.
  setFlagsFromString('--heap-growing-percent=50');
  const selection = await Selection.of(input, options);
  const record = input.file === undefined ? undefined : RunRecord.of(options, !!job.report, job.dependsOn);
  if (options.resume) {
    if (!record) throw badInput('--resume needs a FILE, and --out with the file that the earlier run wrote.');
    await record.recover(selection, source?.name);
    tell(`Resuming after ${record.recovered.toLocaleString('en')} of ${plural(selection.count, 'row')}.`);
  }
  const model = source && { name: source.name, files: filesOf(source) };
  const printer = new Printer(input, options, job.report, model, record?.keptBytes);
  const progress = new Progress('Rows', selection.count);
  const summary = job.report?.newSummary();
  const results: Result[] = [];
  const examples: Example[] = [];
  let saved = 0;
  let isFinished = false;

  const take = async (row: Row, result: Result, isWritten: boolean) => {
    signal.throwIfAborted();
    await printer.print(row, result, isWritten);
    saved++;
    summary?.add(result, row.example);
    job.gate?.add(row, result);
    if (job.conclude) results.push(result);
    if (job.closing) examples.push(row.example);
  };

  const tellOfStop = () => {
    if (!record || saved === 0) return;
    const count = Math.max(saved, record.recovered).toLocaleString('en');
    tell(`Stopped after ${count} of ${plural(selection.count, 'row')}. To go on, add --resume.`);
  };
  // At once, since a model that is slow to answer may outlast the process.
  signal.addEventListener('abort', tellOfStop);

  try {
    await record?.begin(printer.reserved);
    await printer.begin(input.dataSet);
    const rows = selection.rows();
    for await (const result of record?.recoveredResults() ?? []) {
      await take(defined((await rows.next()).value), result as Result, record?.isInOutput === true);
      progress.skip();
    }
    for await (const { row, result } of examined(rows, job, signal)) {
      signal.throwIfAborted();
      await record?.save(() => printer.jsonOf(row.example, result));
      await take(row, result, false);
      progress.advance();
    }
    progress.stop();

    if (job.closing) await printer.writeOverview(input.dataSet, await job.closing.overview(examples));
    if (job.conclude) await printer.writeOverview(input.dataSet, await job.conclude(results));
    const inAll = countOf(input);
    const isWholeFile = selection.count === inAll;
    const note =
      options.sample !== undefined && !isWholeFile ? `\nThey are a sample of ${plural(inAll, 'row')}.` : '';
    if (summary && saved > 0) await printer.summarise(input.dataSet, summary.text() + note);
    if (job.gate) {
      const run = { brokenRows: selection.broken, isWholeFile };
      const { lines, isPassed } = await job.gate.decide(run, printer.documents);
      await printer.announce(lines);
      // A broken row has already set its own status.
      if (!isPassed) process.exitCode ??= ExitStatus.notPassed;
    }
    isFinished = true;
  } finally {
    progress.stop();
    printer.close();
    record?.close(isFinished || saved + record.recovered === 0);
    signal.removeEventListener('abort', tellOfStop);
    if (!isFinished && !signal.aborted) tellOfStop();
  }
}

import { pMapIterable } from 'p-map';
import type { Example } from '../documents/dataSet';
import { defined } from '../errors';
import { Priority, type Scheduling } from '../models/model';
import type { Part } from './input';
import type { Output } from './output';
import type { Overview, Report } from './reports';
import type { Row } from './selection';

/** Each result is shown as it comes, or only what follows from all of them. */
type Showing<Result> =
  | { report: Report<Result>; conclude?: undefined }
  | { report?: undefined; conclude?: (results: Result[]) => Promise<Overview> };

/** Passes or fails a run. */
export interface Gate<Result> {
  add(row: Row, result: Result): void;
  /** Writes its files, and says what it found. */
  decide(
    run: { brokenRows: number; isWholeFile: boolean },
    outputs: Partial<Record<'sarif' | 'junit', Output>>,
  ): Promise<{ lines: string[]; isPassed: boolean }>;
}

/** What a command does with each example: one at a time, or with all of them, giving the results in their order. */
export type Job<Result> = Showing<Result> & {
  /** What is worked out after the rows, and the most queries that it takes. */
  closing?: { queries: number; overview(examples: Example[]): Promise<Overview> };
  gate?: Gate<Result>;
  /** By a name for people, what the results depend on besides the options. A run is resumed only if it is the same. */
  dependsOn?: Record<string, unknown>;
} & (
    | {
        /** Rows in progress at once. Their queries share batches. */
        concurrency: number;
        examine(example: Example, scheduling: Scheduling, part: Part): Promise<Result>;
      }
    | { examineAll(examples: Example[], scheduling: Scheduling): AsyncIterable<Result> }
  );

/** The first row goes ahead alone, so that the user soon sees something; the rest keep their order. */
export async function* examined<Result>(
  rows: Iterable<Row> | AsyncIterable<Row>,
  job: Job<Result>,
  signal: AbortSignal,
): AsyncGenerator<{ row: Row; result: Result }> {
  if ('examineAll' in job) {
    const all: Row[] = [];
    for await (const row of rows) all.push(row);
    if (all.length === 0) return;
    const examples = all.map(({ example }) => example);
    let index = 0;
    for await (const result of job.examineAll(examples, { priority: Priority.background, signal }))
      yield { row: defined(all[index++]), result };
    return;
  }
  const examine = async (row: Row, index: number) => {
    const priority = index === 0 ? Priority.cursor : Priority.background + index;
    return { row, result: await job.examine(row.example, { priority, signal }, row.part) };
  };
  yield* pMapIterable(rows, examine, { concurrency: job.concurrency });
}

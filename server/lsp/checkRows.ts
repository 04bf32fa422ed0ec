import pMap from 'p-map';
import type { Example } from '../documents/dataSet';
import { FlipwordError } from '../errors';
import type { Scheduling } from '../models/model';
import { Step } from '../workspace/rowCheck';
import type { RowResults } from './rowResults';
import type { Row } from './snapshot';

/** Enough to fill batches with one query each, and with dozens. */
const ROWS_AT_ONCE = { answering: 32, searching: 3 };
/** If the model refuses this many rows with no success between, the fault is not in them. */
const MAX_REFUSALS_RUNNING = 3;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

/** Takes those of `rows` that need it through `step`. A row that the model refuses is marked, and stops no other. */
export async function checkRows(
  results: RowResults,
  rows: Row[],
  step: number,
  { onProgress, ...scheduling }: Scheduling & { onProgress?: () => void },
): Promise<void> {
  function* lacking() {
    for (const { example } of rows) if (results.lacks(example, step)) yield example;
  }
  /** Undefined if all went well. */
  const refusalOf = (example: Example) =>
    results.advance(example, step, scheduling).then(
      () => undefined,
      (error: unknown) => {
        if (error instanceof FlipwordError && error.fault === 'input') return error;
        throw error;
      },
    );
  let refusalsRunning = 0;
  let retries = Promise.resolve();
  const retry = async (example: Example) => {
    const refusal = await refusalOf(example);
    refusalsRunning = refusal ? refusalsRunning + 1 : 0;
    if (refusal && refusalsRunning >= MAX_REFUSALS_RUNNING) throw refusal;
    if (refusal) results.refuse(example, refusal.message);
  };
  const check = async (example: Example) => {
    // It shared its batch, so the row at fault may be another. New rows wait while each is tried alone.
    await retries;
    if (await refusalOf(example)) await (retries = retries.then(() => retry(example)));
    else refusalsRunning = 0;
    onProgress?.();
  };
  const concurrency = step === Step.answer ? ROWS_AT_ONCE.answering : ROWS_AT_ONCE.searching;
  await pMap(lacking(), check, { concurrency, signal: scheduling.signal });
}

/** When a scan attacks the row at `index`, from 0 to 1. Those before any point are spread over the whole file. */
export function turnOf(index: number): number {
  return (index * GOLDEN_SHARE) % 1;
}

export function inTurn(rows: Row[]): Row[] {
  return [...rows.entries()].sort(([a], [b]) => turnOf(a) - turnOf(b)).map(([, row]) => row);
}

import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { NoText } from '../documents/columns';
import { FlipwordError, messageOf } from '../errors';
import { Priority } from '../models/model';
import { plural } from '../numbers';
import { Step } from '../workspace/rowCheck';
import type { DataFile } from './dataFile';
import type { Obstacle } from './protocol';
import { Publisher } from './publisher';
import { RowResults } from './rowResults';
import type { Services } from './services';
import type { Row, Snapshot } from './snapshot';

export const DEBOUNCE_MS = 200;
/** The file is read in the last of that time, so that the model can start as it ends. */
const PREPARING_MS = 25;
/** An edit that touches more rows was not typed, and they can take their turn. */
const MAX_EDITED_ROWS = 4;
/** Enough to fill batches with one query each, and with dozens. */
const ROWS_AT_ONCE = { answering: 32, searching: 3 };
const PUBLISH_MS = { inView: 150, scanning: 1000 };
/** A server that is down is not tried again at every keystroke. */
const RETRY_MS = 30_000;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

/** Checks one data file's rows: those just edited, then those in view, and the rest if the user asks. */
export class Checker {
  readonly results = new RowResults();
  readonly publisher: Publisher;
  isBusy = false;
  isScanning = false;
  obstacle?: Obstacle;
  error?: string;
  private retryAt = 0;
  private current?: AbortController;

  constructor(
    readonly file: DataFile,
    private readonly services: Services,
  ) {
    this.publisher = new Publisher(this, services);
  }

  /** After an edit or a scroll. */
  follow(): void {
    this.restart(DEBOUNCE_MS);
  }

  /** After a change to the model, the settings, or what the user allows. */
  refresh(): void {
    this.retryAt = 0;
    this.restart(0);
  }

  scan(isScanning: boolean): void {
    this.isScanning = isScanning;
    this.refresh();
  }

  close(): void {
    this.current?.abort();
    this.publisher.close();
  }

  private restart(delayMs: number): void {
    this.current?.abort();
    this.publisher.cancel();
    const run = (this.current = new AbortController());
    void this.run(delayMs, run.signal)
      .catch((error: unknown) => {
        if (!run.signal.aborted) this.fail(error);
      })
      .then(() => {
        if (run.signal.aborted) return;
        // After a failure, other rows may still be in progress.
        run.abort();
        this.isBusy = false;
        // A pause holds a scan up, but does not end it.
        this.isScanning &&= this.obstacle === 'paused';
        this.publisher.now();
      });
  }

  private fail(error: unknown): void {
    const isPassing = error instanceof FlipwordError && error.fault === 'environment';
    this.retryAt = isPassing ? Date.now() + RETRY_MS : 0;
    if (!isPassing) this.results.rebase(undefined);
    const message = error instanceof NoText ? undefined : messageOf(error);
    if (message && message !== this.error) this.services.log.warn(`${this.file.live.uri}: ${message}`);
    this.error = message;
  }

  private async run(delayMs: number, signal: AbortSignal): Promise<void> {
    const debounced = performance.now() + delayMs;
    await sleep(Math.max(0, delayMs - PREPARING_MS), undefined, { signal });
    await this.file.whenWorthReading();
    signal.throwIfAborted();
    if (Date.now() < this.retryAt) return;
    const snapshot = await this.prepare(signal);
    this.error = undefined;
    if (!snapshot) return;
    await sleep(Math.max(0, debounced - performance.now()), undefined, { signal });
    await this.checkRows(snapshot, signal);
  }

  /** Opens the model, if it may. Undefined if there is nothing to check. */
  private async prepare(signal: AbortSignal): Promise<Snapshot | undefined> {
    const { background, registry, language, settings } = this.services;
    const { file, results } = this;
    const { source } = file.bound();
    const snapshot = source && file.snapshot();
    this.obstacle = source && background.obstacleTo(source);
    if (!snapshot?.rowCount || !source || this.obstacle) {
      if (this.obstacle !== 'paused' || results.basis?.examiner.model.name !== source?.name)
        results.rebase(undefined);
      return undefined;
    }
    this.isBusy = true;
    // Opening may take seconds, which the status item should show.
    this.publisher.soon(PUBLISH_MS.scanning / 2);
    const examiner = await file.examinerFor(await registry.open(source, snapshot.examples()), snapshot);
    signal.throwIfAborted();
    const { diagnostics } = settings;
    const isRewording = diagnostics.severity['wording-flip'] !== 'off' && language.isOnDisk();
    results.rebase({ examiner, settings: diagnostics, language: isRewording ? language : undefined });
    // Findings would be noise if the model was made for other data.
    return examiner.labels.isMismatch ? undefined : snapshot;
  }

  private async checkRows(snapshot: Snapshot, signal: AbortSignal): Promise<void> {
    const { file, results, publisher, services } = this;
    const advance = (rows: Iterable<Row>, step: number, priority: number, stop = signal) =>
      pMap(
        lacking(rows, step),
        async ({ example }) => {
          await results.advance(example, step, { priority, signal: stop });
          if (priority > Priority.cursor && !signal.aborted)
            publisher.soon(priority === Priority.visible ? PUBLISH_MS.inView : PUBLISH_MS.scanning);
        },
        { concurrency: step === Step.answer ? ROWS_AT_ONCE.answering : ROWS_AT_ONCE.searching, signal: stop },
      );
    function* lacking(rows: Iterable<Row>, step: number) {
      for (const row of rows) if (results.lacks(row.example, step)) yield row;
    }

    const touched = file.edited.flatMap((lines) => file.rowsOn(snapshot, lines));
    const edited = touched.length > MAX_EDITED_ROWS ? [] : touched;
    const inView = [...edited, ...file.rowsOn(snapshot, file.viewport)];
    results.forgetIfOld(inView.map(({ example }) => example));
    await advance(edited, Step.answer, Priority.cursor);
    services.refreshLenses();
    publisher.cancel();
    publisher.soon(PUBLISH_MS.scanning / 2);
    await advance(edited, Step.slips, Priority.cursor);
    publisher.now();

    await advance(inView, Step.answer, Priority.visible);
    await advance(inView, Step.slips, Priority.visible);
    results.forgetAllBut(snapshot.examples, snapshot.rowCount);
    await services.background.whenFree(async (stop) => {
      await advance(inView, Step.wording, Priority.visible, stop);
      await advance(inView, Step.rareFlips, Priority.visible, stop);
      if (!this.isScanning) return;
      await advance(snapshot.rows(), Step.answer, Priority.background, stop);
      await advance(evenly(snapshot.rows()), Step.rareFlips, Priority.background, stop);
      services.log.info(`${file.live.uri}: checked ${plural(snapshot.rowCount, 'row')}.`);
    }, signal);
  }
}

/** When a scan attacks the row at `index`, from 0 to 1. Those before any point are spread over the whole file. */
export function turnOf(index: number): number {
  return (index * GOLDEN_SHARE) % 1;
}

function evenly<T>(items: T[]): T[] {
  return [...items.entries()].sort(([a], [b]) => turnOf(a) - turnOf(b)).map(([, item]) => item);
}

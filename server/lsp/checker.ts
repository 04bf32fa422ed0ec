import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type FlagName, raisedIn } from '../analyses/flags/flags';
import { chunked } from '../collections';
import { NoText } from '../documents/columns';
import { isPromptFile } from '../documents/prompts/promptFile';
import { FlipwordError, messageOf } from '../errors';
import { Priority, type Scheduling } from '../models/model';
import { filesOf } from '../models/source';
import { plural } from '../numbers';
import { findConfig } from '../workspace/config';
import { isOtherTemplate } from '../workspace/promptBinding';
import { Step } from '../workspace/rowCheck';
import { checkRows, inTurn } from './checkRows';
import { Corpora } from './corpora';
import { type DataFile, orNothing } from './dataFile';
import { FlagGroup, RowFlagger } from './flagRows';
import { PromptChecker } from './promptChecker';
import type { Obstacle } from './protocol';
import { Publisher } from './publisher';
import { RowResults } from './rowResults';
import type { Services } from './services';
import type { Row, Snapshot } from './snapshot';
import { fileOf } from './uris';

export const DEBOUNCE_MS = 200;
/** The file is read in the last of that time, so that the model can start as it ends. */
const PREPARING_MS = 25;
/** An edit that touches more rows was not typed, and they can take their turn. */
const MAX_EDITED_ROWS = 4;
/** A file on one line, or a folded one, has all its rows "in view". */
const MAX_ROWS_IN_VIEW = 100;
/** `slow`: while a model opens or an edited row is checked, which is mostly over sooner. */
const PUBLISH_MS = { inView: 150, slow: 500, scanning: 1000 };
/** In a large file, bringing the index up to date holds the server up, so it waits until the typing has stopped. */
const LARGE_FILE_REST_MS = 1000;
/** A scan flags and attacks rows in rounds, so that a report that is stopped early has some of each. */
const ROWS_A_ROUND = 100;
/** A server that is down is not tried again at every keystroke. */
const RETRY_MS = 30_000;

/** Checks one data file's rows: those just edited, then those in view, and the rest if the user asks. */
export class Checker {
  readonly results = new RowResults();
  readonly publisher: Publisher;
  readonly corpora: Corpora;
  readonly flagger: RowFlagger;
  readonly prompts: PromptChecker;
  isBusy = false;
  isScanning = false;
  obstacle?: Obstacle;
  error?: string;
  private isBound = false;
  private retryAt = 0;
  private current?: AbortController;

  constructor(
    readonly file: DataFile,
    private readonly services: Services,
  ) {
    this.publisher = new Publisher(this, services);
    this.corpora = new Corpora(file.live.uri, services, file);
    this.flagger = new RowFlagger(this.results, this.corpora, services.registry);
    this.prompts = new PromptChecker(file, services, () => {
      this.publisher.soon(PUBLISH_MS.slow);
    });
  }

  /** Its results also follow the files of its model, its reference and its prompts. */
  get otherFiles(): string[] {
    const { source, reference } = this.results.basis ?? {};
    return [source ? filesOf(source) : [], reference ?? [], this.prompts.files].flat();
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
    if (isScanning && !this.isScanning) this.results.forgetIfOld();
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
        // A pause or a fault holds a scan up, but does not end it.
        this.isScanning &&= this.obstacle === 'paused' || this.error !== undefined;
        this.publisher.now();
      });
  }

  private fail(error: unknown): void {
    const isPassing = error instanceof FlipwordError && error.fault === 'environment';
    this.retryAt = isPassing ? Date.now() + RETRY_MS : 0;
    if (!isPassing) this.results.basis = undefined;
    // A broken flipword.json is no concern of the project's other JSON and YAML files.
    const isConcerned =
      !(error instanceof NoText) &&
      (this.isBound || this.isPrompt() || this.file.readableWith({})?.isRecognised);
    const message = isConcerned ? messageOf(error) : undefined;
    if (message && message !== this.error) this.services.log.warn(`${this.file.live.uri}: ${message}`);
    this.error = message;
  }

  private isPrompt(): boolean {
    const file = fileOf(this.file.live.uri) ?? '';
    return (
      isPromptFile(file) &&
      !isOtherTemplate(
        orNothing(() => findConfig(path.dirname(file))),
        file,
      )
    );
  }

  private async run(delayMs: number, signal: AbortSignal): Promise<void> {
    const debounced = performance.now() + delayMs;
    await sleep(Math.max(0, delayMs - PREPARING_MS), undefined, { signal });
    await this.file.whenWorthReading();
    signal.throwIfAborted();
    if (Date.now() < this.retryAt) return;
    await this.prompts.forgetOutdated();
    const snapshot = await this.prepare(signal);
    this.error = undefined;
    await sleep(Math.max(0, debounced - performance.now()), undefined, { signal });
    await (snapshot ? this.check(snapshot, signal) : this.prompts.check(signal));
  }

  /** Opens the model, if it may. Undefined if there is nothing to check. */
  private async prepare(signal: AbortSignal): Promise<Snapshot | undefined> {
    const { background, registry, language } = this.services;
    const settings = this.services.settings.diagnostics;
    const { file, results } = this;
    const { source, options, reference } = file.bound();
    this.isBound = source !== undefined;
    const snapshot = source && file.snapshot();
    this.obstacle = source && background.obstacleTo(source, this.isScanning);
    if (!snapshot?.rowCount || !source || this.obstacle) {
      // What this model has said stays on show, under the project's latest decisions.
      const { basis } = results;
      if (
        basis &&
        isDeepStrictEqual([source, options.labels], [basis.source, basis.examiner.options.labels])
      ) {
        const isSame = isDeepStrictEqual(options, basis.examiner.options);
        results.rebase({
          ...basis,
          settings,
          examiner: isSame ? basis.examiner : basis.examiner.withOptions(options),
        });
      } else results.basis = undefined;
      return undefined;
    }
    this.isBusy = true;
    this.publisher.soon(PUBLISH_MS.slow);
    const examiner = await file.examinerFor(await registry.open(source, snapshot.examples()), snapshot);
    signal.throwIfAborted();
    const isRewording = settings.severity['wording-flip'] !== 'off' && language.isOnDisk();
    results.rebase({
      source,
      examiner,
      settings,
      language: isRewording ? language : undefined,
      reference: reference?.file,
    });
    // Findings would be noise if the model was made for other data.
    return examiner.labels.isMismatch ? undefined : snapshot;
  }

  private async check(snapshot: Snapshot, signal: AbortSignal): Promise<void> {
    const { file, results, publisher, services } = this;
    const touched = file.edited.flatMap((lines) => file.rowsOn(snapshot, lines));
    const edited = touched.length > MAX_EDITED_ROWS ? [] : touched;
    const inView = [...edited, ...file.rowsOn(snapshot, file.viewport).slice(0, MAX_ROWS_IN_VIEW)];
    results.forgetIfOld(inView.map(({ example }) => example));

    const urgent = { priority: Priority.cursor, signal };
    await checkRows(results, edited, Step.answer, urgent);
    services.refreshLenses();
    publisher.cancel();
    publisher.soon(PUBLISH_MS.slow);
    await checkRows(results, edited, Step.slips, urgent);
    publisher.now();

    const visible = this.scheduling(Priority.visible, PUBLISH_MS.inView, signal);
    await checkRows(results, inView, Step.answer, visible);
    await checkRows(results, inView, Step.slips, visible);
    await Promise.all([this.prompts.check(signal), this.checkSlowly(snapshot, inView, signal)]);
  }

  /** The flags, the slower searches, and in a scan the other rows. */
  private async checkSlowly(snapshot: Snapshot, inView: Row[], signal: AbortSignal): Promise<void> {
    const { file, results, services } = this;
    const visible = this.scheduling(Priority.visible, PUBLISH_MS.inView, signal);
    results.forgetAllBut(snapshot.examples, snapshot.rowCount);
    const { source } = snapshot.bound;
    const isWhole = this.isScanning || (source && services.editor.checksWhole?.(source, snapshot.rowCount));
    if (this.isScanning) this.corpora.allow();
    if (this.corpora.isLarge && !this.corpora.isTooLarge)
      await sleep(LARGE_FILE_REST_MS, undefined, { signal });
    // An edit anywhere may have made a raised flag untrue, or moved the lines that it names.
    const raised =
      results.flags.size > 0
        ? snapshot.rows().filter(({ example }) => raisedIn(results.flags.of(example) ?? {}).length > 0)
        : [];
    await checkRows(results, raised, Step.answer, visible);
    await this.flag([...inView, ...raised], FlagGroup.quick, visible);
    await services.background.whenFree(async (stop) => {
      const inTheView = { ...visible, signal: stop };
      await this.flag([...inView, ...raised], FlagGroup.compared, inTheView);
      const twins = this.flagger
        .twinsOf(inView.map(({ example }) => example))
        .flatMap((place) => snapshot.rows()[place] ?? []);
      await checkRows(results, twins, Step.answer, inTheView);
      await this.flag(twins, [...FlagGroup.quick, ...FlagGroup.compared], inTheView);
      const rest = { ...this.scheduling(Priority.background, PUBLISH_MS.scanning, signal), signal: stop };
      if (isWhole) {
        await checkRows(results, snapshot.rows(), Step.answer, rest);
        await this.flag(snapshot.rows(), [...FlagGroup.quick, ...FlagGroup.compared], rest);
      }
      await checkRows(results, inView, Step.wording, inTheView);
      const unnatural = raised.filter(({ example }) => results.flags.of(example)?.unnatural?.flagged);
      await this.flag([...inView, ...unnatural], FlagGroup.slow, inTheView);
      await checkRows(results, inView, Step.rareFlips, inTheView);
      if (!isWhole) return;
      for (const rows of chunked(inTurn(snapshot.rows()), ROWS_A_ROUND)) {
        await this.flag(rows, FlagGroup.slow, rest);
        await checkRows(results, rows, Step.rareFlips, rest);
      }
      if (this.isScanning)
        services.log.info(`${file.live.uri}: checked ${plural(snapshot.rowCount, 'row')}.`);
    }, signal);
  }

  private scheduling(priority: number, publishWithinMs: number, signal: AbortSignal) {
    const onProgress = () => {
      if (!signal.aborted) this.publisher.soon(publishWithinMs);
    };
    return { priority, signal, onProgress };
  }

  private flag(rows: Row[], group: readonly FlagName[], options: Scheduling & { onProgress: () => void }) {
    return this.flagger.flag(
      rows.map(({ example }) => example),
      group,
      options,
    );
  }
}

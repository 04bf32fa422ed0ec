import type { Diagnostic } from 'vscode-languageserver/node';
import type { RowCode } from '../workspace/codes';
import type { Checker } from './checker';
import { diagnosticsOf, fileNote, type Found } from './diagnostics';
import { promptDiagnosticsOf } from './promptViews';
import type { FileStatus } from './protocol';
import type { Services } from './services';
import type { Snapshot } from './snapshot';

/** Counts of rows. */
export interface Summary {
  /** Those that have an answer, and those that have been through every search. */
  answered: number;
  complete: number;
  findings: Partial<Record<RowCode, number>>;
}

/** Tells the editor what a checker knows so far: diagnostics, status, and that the lenses are out of date. */
export class Publisher {
  summary: Summary = { answered: 0, complete: 0, findings: {} };
  private due?: { at: number; timer: NodeJS.Timeout };
  private lastSent?: string;

  constructor(
    private readonly checker: Checker,
    private readonly services: Services,
  ) {}

  soon(withinMs: number): void {
    const at = performance.now() + withinMs;
    if (this.due && this.due.at <= at) return;
    this.cancel();
    this.due = { at, timer: setTimeout(this.now.bind(this), withinMs) };
  }

  cancel(): void {
    clearTimeout(this.due?.timer);
    this.due = undefined;
  }

  now(): void {
    this.cancel();
    const { file, error, obstacle, isBusy, isScanning, results, flagger } = this.checker;
    const trouble = error ?? (results.basis && flagger.error);
    const { model } = this.services.bindings.modelFacts(file.live.uri);
    const snapshot = model === undefined ? undefined : file.readable();
    const found = this.gather(snapshot);
    const { editor, settings } = this.services;
    this.send([
      ...(trouble === undefined ? [] : [fileNote('cannot-check', trouble)]),
      ...promptDiagnosticsOf(this.checker, settings.diagnostics),
      ...editor.notesOn(this.checker, this.services),
      ...(snapshot ? diagnosticsOf(file, snapshot, found, settings.diagnostics, editor.fullList) : []),
    ]);
    const status: FileStatus = {
      uri: file.live.uri,
      model: snapshot?.rowCount ? model : undefined,
      ...{ obstacle, error, isBusy, isScanning },
      rows: snapshot?.rowCount ?? 0,
      answered: this.summary.answered,
      complete: this.summary.complete,
    };
    editor.showStatus?.(status);
    this.services.refreshLenses();
  }

  close(): void {
    this.cancel();
    this.send([]);
  }

  private gather(snapshot: Snapshot | undefined): Found[] {
    const { results } = this.checker;
    const summary: Summary = (this.summary = { answered: 0, complete: 0, findings: {} });
    const found: Found[] = [];
    for (const piece of snapshot?.pieces ?? []) {
      for (const example of piece.dataSet.examples) {
        const refusal = results.refusalOf(example);
        if (refusal !== undefined) {
          const span = { start: 0, end: example.text.length };
          found.push({ row: { example, piece }, finding: { code: 'cannot-check', span, message: refusal } });
        }
        const result = results.of(example);
        if (!result) continue;
        summary.answered++;
        if (result.check.isComplete) summary.complete++;
        for (const finding of result.shown) {
          summary.findings[finding.code] = (summary.findings[finding.code] ?? 0) + 1;
          found.push({ row: { example, piece }, finding });
        }
      }
    }
    return found;
  }

  /** Sending the same again would make the Problems panel flicker. */
  private send(diagnostics: Diagnostic[]): void {
    const { uri, version } = this.checker.file.live;
    const sent = JSON.stringify([version, diagnostics]);
    if (sent !== this.lastSent) void this.services.connection.sendDiagnostics({ uri, version, diagnostics });
    this.lastSent = sent;
  }
}

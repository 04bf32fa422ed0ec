import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import { type Connection, type Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver/node';
import type { AttackResult } from '../attack/attack';
import type { Example } from '../documents/dataSet';
import { messageOf } from '../errors';
import { REMEMBERED_MS } from '../models/external/externalModel';
import { Priority } from '../models/model';
import { type Examiner, subjectKey } from '../workspace/examiner';
import { brokenRowFinding, CHECK_SETTINGS, type Finding, findingsOf } from '../workspace/findings';
import type { BackgroundModels } from './backgroundModels';
import type { DataFile, Snapshot } from './dataFile';

export const LABELS_CODE = 'unknown-labels';

const DEBOUNCE_MS = 200;
const PUBLISH_EVERY_MS = 150;
/** Checked unasked, besides the rows in view. The rest wait until they are scrolled to. */
const LEADING_ROWS = 100;
const MAX_BROKEN_ROWS_SHOWN = 100;
const ROWS_AT_ONCE = 4;
const REMEMBERED_ROWS = 2000;

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

/** Keeps one data file's diagnostics up to date. It never downloads, and leaves an unbound file alone. */
export class Checker {
  private current?: AbortController;
  /** By text, so that a finding follows its row through edits elsewhere. */
  private readonly results = new LRUCache<string, Map<string, AttackResult>>({ max: REMEMBERED_ROWS });

  constructor(
    private readonly file: DataFile,
    private readonly models: BackgroundModels,
    private readonly connection: Connection,
  ) {}

  refresh(): void {
    this.current?.abort();
    const { signal } = (this.current = new AbortController());
    this.check(signal).catch((error: unknown) => {
      if (!signal.aborted)
        this.publish([fileNote(DiagnosticSeverity.Error, 'cannot-check', messageOf(error))]);
    });
  }

  close(): void {
    this.current?.abort();
    this.publish([]);
  }

  private async check(signal: AbortSignal): Promise<void> {
    await sleep(DEBOUNCE_MS, undefined, { signal });
    const snapshot = this.file.isBound() ? this.file.snapshot() : undefined;
    const examiner = snapshot && (await this.models.examinerOf(snapshot));
    signal.throwIfAborted();
    // Findings would be noise if the model was made for other data.
    if (!snapshot || !examiner || examiner.labels.isMismatch) {
      this.publish(snapshot ? this.diagnosticsOf(snapshot, examiner) : []);
      return;
    }

    let publishedAt = -Infinity;
    const publish = (minimumGap: number) => {
      signal.throwIfAborted();
      if (performance.now() - publishedAt < minimumGap) return;
      this.publish(this.diagnosticsOf(snapshot, examiner));
      publishedAt = performance.now();
    };
    publish(0);

    const { firstLine, lastLine } = this.file.viewport;
    const visible = new Set(snapshot.examplesOnLines(firstLine, lastLine));
    const rows = new Set([...visible, ...snapshot.dataSet.examples.slice(0, LEADING_ROWS)]);
    const checkRow = async (example: Example) => {
      if (this.resultOf(example, examiner)) return;
      const priority = visible.has(example) ? Priority.visible : Priority.background;
      const result = await examiner.attack(example, { ...CHECK_SETTINGS, priority, signal });
      const known = this.results.get(example.text) ?? new Map<string, AttackResult>();
      this.results.set(example.text, known.set(circumstancesOf(example, examiner), result), {
        ttl: examiner.model.deterministic ? 0 : REMEMBERED_MS,
      });
      publish(PUBLISH_EVERY_MS);
    };
    await pMap(rows, checkRow, { concurrency: ROWS_AT_ONCE, signal });
    publish(0);
  }

  private resultOf(example: Example, examiner: Examiner): AttackResult | undefined {
    return this.results.get(example.text)?.get(circumstancesOf(example, examiner));
  }

  private diagnosticsOf({ document, dataSet }: Snapshot, examiner?: Examiner): Diagnostic[] {
    const broken = dataSet.brokenRows
      .slice(0, MAX_BROKEN_ROWS_SHOWN)
      .map((row) => brokenRowFinding(document, row));
    if (!examiner) return broken.map(diagnosticOf);
    const { notice, isMismatch } = examiner.labels;
    const found = (isMismatch ? [] : dataSet.examples).flatMap((example) => {
      const result = this.resultOf(example, examiner);
      return result ? findingsOf(document, example, result, examiner.model.name) : [];
    });
    const advice = isMismatch
      ? 'Nothing is checked until you choose what they mean, with the quick fix.'
      : 'The quick fix maps them.';
    const notes = notice ? [fileNote(DiagnosticSeverity.Warning, LABELS_CODE, `${notice} ${advice}`)] : [];
    return [...notes, ...[...broken, ...found].map(diagnosticOf)];
  }

  private publish(diagnostics: Diagnostic[]): void {
    void this.connection.sendDiagnostics({ uri: this.file.live.uri, diagnostics });
  }
}

/** What a row's result depends on, besides its text. */
function circumstancesOf(example: Example, examiner: Examiner): string {
  return JSON.stringify([
    examiner.model.cacheKey,
    subjectKey(example),
    examiner.expected(example),
    examiner.options,
  ]);
}

function diagnosticOf({ severity, ...finding }: Finding): Diagnostic {
  return { ...finding, severity: SEVERITIES[severity], source: 'Flipword' };
}

function fileNote(severity: DiagnosticSeverity, code: string, message: string): Diagnostic {
  return { range: Range.create(0, 0, 0, 1), severity, code, message, source: 'Flipword' };
}

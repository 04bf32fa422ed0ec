import { setTimeout as sleep } from 'node:timers/promises';
import type { Range, TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { ColumnChoice } from '../documents/columns';
import { type DataSet, parseDataSet } from '../documents/dataSet';
import { readPieces } from '../documents/pieces';
import type { Model } from '../models/model';
import type { Span } from '../text/spans';
import { Examiner } from '../workspace/examiner';
import type { Bindings, Bound } from './bindings';
import { type Row, Snapshot, spanOf } from './snapshot';

export interface Lines {
  firstLine: number;
  lastLine: number;
}

/** About a screenful, until the client says what is in view. */
const FIRST_SCREEN: Lines = { firstLine: 0, lastLine: 50 };
/** A file that takes longer to read is not read again until the typing has paused for twice that time. */
const SLOW_READING_MS = 50;

const NO_ROWS = readPieces('', 'empty.txt', {});

/** A file with rows or prompts that is open in the editor. */
export class DataFile {
  viewport = FIRST_SCREEN;
  /** Where the latest edit was. */
  edited: Lines[] = [];
  private editedAt = 0;
  private readingMs = 0;
  private latest?: Snapshot;
  private examiner?: { key: string; rows: object; opening: Promise<Examiner> };

  constructor(
    readonly live: TextDocument,
    private readonly bindings: Bindings,
  ) {}

  private get name(): string {
    return URI.parse(this.live.uri).path;
  }

  /** The file as it would be read with other columns. Throws if it cannot be. */
  readWith(columns: ColumnChoice): DataSet {
    return parseDataSet(this.live.getText(), this.name, columns);
  }

  readableWith(columns: ColumnChoice): DataSet | undefined {
    return orNothing(() => this.readWith(columns));
  }

  noteEdit(edited: Lines[]): void {
    this.edited = edited;
    this.editedAt = performance.now();
  }

  /** Throws if flipword.json cannot be read. */
  bound(): Bound {
    return this.bindings.of(this.live.uri);
  }

  /** Reads again only after an edit or a change of binding. Throws if the file or flipword.json cannot be read. */
  snapshot(): Snapshot {
    const { live, latest } = this;
    const bound = this.bound();
    const isSame = (part: (bound: Bound) => unknown) =>
      latest && JSON.stringify(part(latest.bound)) === JSON.stringify(part(bound));
    const isCurrent = latest?.version === live.version;
    if (latest && isCurrent && isSame((whole) => whole)) return latest;

    let reading = isSame(({ columns, isRowless }) => [columns, isRowless]) ? latest?.reading : undefined;
    if (!reading || !isCurrent) {
      const started = performance.now();
      try {
        reading = bound.isRowless ? NO_ROWS : readPieces(live.getText(), this.name, bound.columns, reading);
      } finally {
        this.readingMs = reading?.layout ? 0 : performance.now() - started;
      }
    }
    return (this.latest = new Snapshot(reading, bound, live.version, this.name));
  }

  /** For those who can do without the rows. The file's diagnostics say what is wrong. */
  readable(): Snapshot | undefined {
    return orNothing(() => this.snapshot());
  }

  /** Work that the user did not ask for waits for this before it takes a snapshot. */
  async whenWorthReading(): Promise<void> {
    const waitMs = () => this.editedAt + 2 * this.readingMs - performance.now();
    while (this.readingMs > SLOW_READING_MS && this.latest?.version !== this.live.version && waitMs() > 0)
      await sleep(waitMs());
  }

  /** A large file keeps its examiner through edits that bring no new label. */
  examinerFor(model: Model, snapshot: Snapshot): Promise<Examiner> {
    const { reading, bound } = snapshot;
    const rows = reading.layout ?? reading;
    const key = JSON.stringify([model.cacheKey, model.name, bound.options, snapshot.labels()]);
    if (this.examiner?.key !== key || this.examiner.rows !== rows) {
      const opening = Examiner.open(model, snapshot.examples(), bound.options);
      opening.catch(() => (this.examiner = undefined));
      this.examiner = { key, rows, opening };
    }
    return this.examiner.opening;
  }

  spanOf({ start, end }: Range): Span {
    return { start: this.live.offsetAt(start), end: this.live.offsetAt(end) };
  }

  /** Like `lineOf`, this needs a snapshot of the present version. */
  rowsOn(snapshot: Snapshot, { firstLine, lastLine }: Lines): Row[] {
    const startOf = (line: number) => this.live.offsetAt({ line, character: 0 });
    return snapshot.rowsIn({ start: startOf(firstLine), end: startOf(lastLine + 1) - 1 });
  }

  lineOf(row: Row): number {
    return this.live.positionAt(spanOf(row).start).line;
  }
}

export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

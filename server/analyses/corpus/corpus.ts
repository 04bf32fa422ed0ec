import { lazy } from '../../collections';
import { defined } from '../../errors';
import { hashOf } from '../../installation';
import {
  type DistinctRow,
  distinctRows,
  hasLabelLists,
  type LabelledSubject,
  labelKey,
  rememberedKey,
  textKey,
  wholeInput,
} from '../../models/distinctRows';
import { findLabel } from '../../models/labelNames';
import type { Scheduling } from '../../models/model';
import type { ModelRegistry } from '../../models/registry';
import { inTurns } from '../../turns';
import { Usage } from '../flags/usage';
import { RowIndex } from './rowIndex';
import { type Progress, VectorStore } from './vectorStore';

/** One version of a file's rows. */
export interface Rows {
  /** For messages, such as `train.csv`. */
  name: string;
  examples: readonly LabelledSubject[];
  /** The line, from 1, of the example at `place`. */
  lineOf?: (place: number) => number;
}

/** What is known of the rows of one file. Each part is worked out when first needed, and then follows `update`. */
export class Corpus {
  private version;
  private readonly words = { usage: new Usage(), texts: new Set<string>() };
  private rowIndex?: RowIndex;
  private readonly readUpTo = new Map<string, object>();
  private readonly turns = new Map<string, Promise<unknown>>();

  /** With `file`, the index is stored for that path. */
  constructor(
    private readonly registry: ModelRegistry,
    rows: Rows,
    private readonly options: Progress & { file?: string } = {},
  ) {
    this.version = versionOf(rows);
  }

  get rows(): Rows {
    return this.version.rows;
  }

  /** By `textKey`. */
  get distinct(): Map<string, DistinctRow> {
    return this.version.distinct();
  }

  get labels(): string[] {
    return this.version.labels();
  }

  get hasLabelLists(): boolean {
    return this.version.hasLabelLists();
  }

  /** A new one with each update. */
  get stamp(): symbol {
    return this.version.stamp;
  }

  /** Changes when the rows do. */
  get fingerprint(): string {
    return this.version.fingerprint();
  }

  get isIndexed(): boolean {
    return this.readUpTo.has('index');
  }

  /** Await it first where the rows may be many, or reading `distinct` holds everything else up. */
  prepared(): Promise<void> {
    return this.version.prepared();
  }

  update(rows: Rows): void {
    if (rows.examples !== this.rows.examples) this.version = versionOf(rows);
  }

  /** Undefined unless `subject` is one of the rows. Its label is left out if it marks the row as unlabelled. */
  find(subject: LabelledSubject): { label?: string } | undefined {
    if (subject.partOf !== undefined) return undefined;
    const { copies = [] } = this.distinct.get(textKey(subject)) ?? {};
    const isItsLabel = (label?: string) =>
      label !== undefined && labelKey(label) === labelKey(subject.label ?? '');
    return copies.find(({ label }) => isItsLabel(label)) ?? copies.find(({ label }) => label === undefined);
  }

  /** A label of another file as this one spells it. `map` is what that file's labels stand for. */
  labelFor(written: string, map: Record<string, string> = {}): string | undefined {
    const meant = findLabel(Object.keys(map), written);
    return (
      findLabel(this.labels, written) ??
      (meant === undefined ? undefined : findLabel(this.labels, defined(map[meant])))
    );
  }

  /** Such as `train.csv:12`. */
  placeOf(place: number): string {
    const line = this.lineOf(place);
    return line === undefined ? `row ${place} of ${this.rows.name}` : `${this.rows.name}:${line}`;
  }

  lineOf(place: number): number | undefined {
    // The rows may have changed during a lookup.
    return place < this.rows.examples.length ? this.rows.lineOf?.(place) : undefined;
  }

  async usage(): Promise<Usage> {
    const { usage, texts } = this.words;
    await this.catchUp('usage', async (rows) => {
      const wanted = new Set(Array.from(rows.values(), ({ text }) => text));
      for (const text of texts) if (!wanted.has(text) && texts.delete(text)) usage.remove(text);
      await inTurns(
        [...wanted].filter((text) => !texts.has(text)),
        (text) => {
          usage.add(text);
          texts.add(text);
        },
      );
    });
    return usage;
  }

  async index(scheduling: Scheduling = {}): Promise<RowIndex> {
    const { registry, options } = this;
    const index = async () => {
      this.rowIndex ??= new RowIndex(
        await VectorStore.open(await registry.openSentenceModel(), options.file),
        registry.inference,
      );
      return this.rowIndex;
    };
    await this.catchUp('index', async (rows) =>
      (await index()).update(rows, { ...scheduling, onProgress: options.onProgress }),
    );
    return index();
  }

  /** The sentence vector of each subject: from the index if it has been built and has the text. */
  async vectorsOf(
    subjects: readonly LabelledSubject[],
    scheduling: Scheduling = {},
  ): Promise<Float32Array[]> {
    const known = subjects.map((subject) => this.rowIndex?.entries.get(textKey(subject))?.vector);
    const texts = subjects.flatMap((subject, place) => (known[place] ? [] : wholeInput(subject)));
    const embedded = (await (await this.registry.openSentenceModel()).embed(texts, scheduling)).values();
    return known.map((vector) => vector ?? defined(embedded.next().value));
  }

  /** Callers take turns, so one that is cancelled leaves the work to the next. */
  private catchUp(part: string, read: (rows: Map<string, DistinctRow>) => Promise<void>): Promise<void> {
    const run = async () => {
      while (this.readUpTo.get(part) !== this.version) {
        const { version } = this;
        await version.prepared();
        await read(version.distinct());
        this.readUpTo.set(part, version);
      }
    };
    const turn = (this.turns.get(part) ?? Promise.resolve()).then(run, run);
    this.turns.set(part, turn);
    return turn;
  }
}

function versionOf(rows: Rows) {
  const distinct = lazy(() => distinctRows(rows.examples));
  return {
    rows,
    stamp: Symbol(),
    distinct,
    prepared: lazy(() => inTurns(rows.examples, rememberedKey)),
    labels: lazy(() => [...new Set([...distinct().values()].flatMap(({ label }) => label ?? []))]),
    hasLabelLists: lazy(() => hasLabelLists(rows.examples)),
    fingerprint: lazy(() => hashOf(Array.from(distinct().values(), ({ text, label }) => [text, label]))),
  };
}

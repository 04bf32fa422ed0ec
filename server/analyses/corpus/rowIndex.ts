import { defined } from '../../errors';
import type { DistinctRow } from '../../models/distinctRows';
import type { Scheduling } from '../../models/model';
import type { InferenceProcess } from '../../runtime/inferenceProcess';
import { termsOf } from '../../text/words';
import { inTurns } from '../../turns';
import type { Near } from './nearest';
import { NeighbourIndex } from './neighbourIndex';
import { Profile, type Profiled, type Totals } from './profile';
import type { Progress, VectorStore } from './vectorStore';

export const NEIGHBOURS = 24;
const CALIBRATION_ROWS = 2000;
/** A calibration stands until this share of the rows has changed. */
const STALE_SHARE = 0.02;

export interface Entry extends DistinctRow, Profiled {}

/** A text to look up. `ownKey` names its own row, which must not vouch for it. */
export interface Probe extends Profiled {
  ownKey?: string;
}

/** The rest of the rows, as one text sees them. */
export interface Surroundings extends Profiled {
  neighbours: Near<Entry>[];
  all: Totals;
  /** Undefined if no other row has the label. */
  withLabel: (label: string) => Totals | undefined;
}

/** From 0 to 1, for sampling. Any one number of a vector is as good as random, and does not depend on the rows' order. */
export function lotOf({ vector }: Entry): number {
  return Math.abs(defined(vector[0]) * 1e5) % 1;
}

/** A file's distinct texts with their vectors, and totals by label. It follows the file row by row. */
export class RowIndex {
  readonly entries = new Map<string, Entry>();
  private neighbours = NeighbourIndex.empty<Entry>();
  private readonly all: Profile;
  private readonly byLabel = new Map<string, Profile>();
  private readonly calibrations = new Map<unknown, Promise<unknown>>();
  private changes = 0;

  constructor(
    private readonly store: VectorStore,
    readonly inference: InferenceProcess,
  ) {
    this.all = new Profile(store.width);
  }

  /** Only what is new is embedded. If it is cancelled, the index stays as it was. One runs at a time. */
  async update(rows: Map<string, DistinctRow>, options: Scheduling & Progress): Promise<void> {
    const { entries, store, inference } = this;
    const isSame = (a: DistinctRow, b?: DistinctRow) => a.text === b?.text && a.label === b.label;
    const removed = new Set([...entries.values()].filter((entry) => !isSame(entry, rows.get(entry.key))));
    const fresh = [...rows.values()].filter((row) => !isSame(row, entries.get(row.key)));
    const vectors = await store.vectorsOf(
      fresh.map(({ text }) => text),
      options,
    );
    const added: Entry[] = [];
    await inTurns(
      fresh,
      (row) => added.push({ ...row, vector: defined(vectors[added.length]), terms: termsOf(row.text) }),
      options.signal,
    );
    this.neighbours = await this.neighbours.changed(added, removed, { inference, signal: options.signal });

    for (const entry of removed) this.count(entry, -1);
    for (const entry of added) this.count(entry, 1);
    for (const entry of entries.values()) Object.assign(entry, rows.get(entry.key));
    this.changes += Math.max(added.length, removed.size);
    if (this.changes > entries.size * STALE_SHARE) {
      this.calibrations.clear();
      this.changes = 0;
    }
    await store.keepOnly(entries.size, () => Array.from(entries.values(), ({ text }) => text));
  }

  nearest(
    vectors: Float32Array[],
    count: number,
    options: Scheduling & { keep?: (entry: Entry) => boolean },
  ) {
    return this.neighbours.nearest(vectors, count, { ...options, inference: this.inference });
  }

  /** What `read` makes of each probe's surroundings. */
  async around<T, P extends Probe>(
    probes: readonly P[],
    read: (surroundings: Surroundings, probe: P) => T,
    { signal }: Scheduling,
  ): Promise<T[]> {
    const found = await this.nearest(
      probes.map(({ vector }) => vector),
      NEIGHBOURS + 1,
      { signal },
    );
    const results: T[] = [];
    const visit = (probe: P) => {
      const { vector, terms, ownKey } = probe;
      const own = ownKey === undefined ? undefined : this.entries.get(ownKey);
      const neighbours = defined(found[results.length])
        .filter(({ item }) => item.key !== ownKey)
        .slice(0, NEIGHBOURS);
      const withLabel = (label: string) => {
        const totals = this.byLabel.get(label)?.without(own?.label === label ? own : undefined);
        return totals?.size ? totals : undefined;
      };
      results.push(read({ vector, terms, neighbours, all: this.all.without(own), withLabel }, probe));
    };
    await inTurns(probes, visit, signal);
    return results;
  }

  /** What `fit` makes of `read` on a sample of the rows, each left out in turn. Other callers share it, so it is not cancelled. */
  calibration<Reading, T>(
    read: (surroundings: Surroundings, entry: Entry) => Reading,
    fit: (readings: Reading[]) => T,
  ): Promise<T> {
    const known = this.calibrations.get(fit);
    if (known) return known as Promise<T>;
    const sample = [...this.entries.values()]
      .map((entry) => ({ ...entry, ownKey: entry.key, lot: lotOf(entry) }))
      .sort((a, b) => a.lot - b.lot)
      .slice(0, CALIBRATION_ROWS);
    const fitting = this.around(sample, read, {}).then(fit);
    this.calibrations.set(fit, fitting);
    fitting.catch(() => this.calibrations.delete(fit));
    return fitting;
  }

  private count(entry: Entry, change: 1 | -1): void {
    if (change > 0) this.entries.set(entry.key, entry);
    else this.entries.delete(entry.key);
    this.all.count(entry, change);
    if (entry.label === undefined) return;
    const profile = this.byLabel.get(entry.label) ?? new Profile(this.store.width);
    this.byLabel.set(entry.label, profile);
    profile.count(entry, change);
  }
}

import { hash } from 'node:crypto';
import { defined } from '../errors';
import { sum } from '../numbers';
import type { Example } from './dataSet';

/** More labels than this are texts or measurements. The rest of them share one stratum. */
const MAX_STRATA = 10_000;
/** A table of 8 MB, which tells first sightings from repeats among many millions of rows. */
const SEEN_BITS = 2 ** 26;

type Sampled = Pick<Example, 'row' | 'text' | 'label'>;

/** How many rows each label has. */
export class Strata {
  readonly sizes = new Map<string | null, number>();
  hasEveryLabel = true;

  get rows(): number {
    return sum([...this.sizes.values()]);
  }

  add(example: Sampled): void {
    let { label } = example;
    if (!this.sizes.has(label)) {
      this.hasEveryLabel &&= this.sizes.size < MAX_STRATA;
      // A copy, since a slice would keep its stretch of the file in memory.
      label = this.hasEveryLabel ? structuredClone(label) : null;
    }
    this.sizes.set(label, (this.sizes.get(label) ?? 0) + 1);
  }

  of({ label }: Sampled): string | null {
    return this.sizes.has(label) ? label : null;
  }
}

/**
 * Draws a sample from rows that go by once, with each label in its share. A row's chance is decided by its
 * text, so adding or moving rows leaves most of the sample as it was.
 */
export class Sampler<Kept> {
  private readonly draws = new Map<string | null, Draw<Kept>>();
  private readonly seen = new Uint8Array(SEEN_BITS / 8);

  constructor(
    private readonly strata: Strata,
    size: number,
    private readonly seed: number,
  ) {
    // Smallest first, so that what a rare label gains by rounding is taken from the common ones.
    const ordered = Array.from(strata.sizes, ([label, rows]) => ({ label, rows, lot: this.lotOf(label) }));
    ordered.sort((a, b) => a.rows - b.rows || a.lot - b.lot);
    const least = size >= ordered.length ? 1 : 0;
    let wanted = size;
    let left = strata.rows;
    for (const { label, rows } of ordered) {
      const share = Math.floor((rows * wanted) / left + this.lotOf([label]));
      const quota = Math.min(rows, Math.max(least, share));
      this.draws.set(label, { quota, bar: 1, kept: [] });
      wanted -= quota;
      left -= rows;
    }
  }

  /** `keep` is called only for a row that may end up in the sample. */
  offer(example: Sampled, keep: () => Kept): void {
    const draw = defined(this.draws.get(this.strata.of(example)));
    const own = this.lotOf(example.text);
    // Copies of a text would otherwise be drawn all together or not at all.
    const lot = this.isRepeat(own) ? this.lotOf(example.row) : own;
    if (draw.quota === 0 || lot >= draw.bar) return;
    draw.kept.push({ lot, row: example.row, value: keep() });
    if (draw.kept.length >= 2 * draw.quota) trim(draw);
  }

  /** In the file's order. */
  drawn(): Kept[] {
    const all = [...this.draws.values()].flatMap(trim);
    return all.sort((a, b) => a.row - b.row).map(({ value }) => value);
  }

  /** From 0 up to 1. */
  private lotOf(subject: unknown): number {
    return parseInt(hash('sha256', JSON.stringify([this.seed, subject])).slice(0, 13), 16) / 2 ** 52;
  }

  /** A rare false yes only makes a row's chance depend on its place. */
  private isRepeat(lot: number): boolean {
    const bit = (lot * 2 ** 52) % SEEN_BITS;
    const byte = defined(this.seen[bit >> 3]);
    this.seen[bit >> 3] = byte | (1 << (bit & 7));
    return this.seen[bit >> 3] === byte;
  }
}

/** The rows of one label with the lowest lots so far. No lot from `bar` up can still be among them. */
interface Draw<Kept> {
  quota: number;
  bar: number;
  kept: { lot: number; row: number; value: Kept }[];
}

function trim<Kept>(draw: Draw<Kept>): Draw<Kept>['kept'] {
  const [firstLeftOut] = draw.kept.sort((a, b) => a.lot - b.lot).splice(draw.quota);
  draw.bar = firstLeftOut?.lot ?? draw.bar;
  return draw.kept;
}

/** `size` of the examples, or all if there are fewer. Each label has its share, and a row if there is room. */
export function stratified<Row extends Sampled>(examples: readonly Row[], size: number, seed = 0): Row[] {
  const strata = new Strata();
  for (const example of examples) strata.add(example);
  const sampler = new Sampler<Row>(strata, size, seed);
  for (const example of examples) sampler.offer(example, () => example);
  return sampler.drawn();
}

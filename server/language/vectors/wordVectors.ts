import { lazy, memoised } from '../../collections';
import { defined } from '../../errors';
import { dot } from '../../numbers';

const NEIGHBOURS = 12;
const MIN_COSINE = 0.5;
const GLIMPSE = 48;

/** Unit vectors, one row a word. Plain data, so that it can be stored. */
export interface VectorTable {
  words: string[];
  values: Float32Array;
}

export function tableOf(words: string[], vectors: Float32Array[]): VectorTable {
  const width = vectors[0]?.length ?? 0;
  const values = new Float32Array(words.length * width);
  vectors.forEach((vector, row) => {
    values.set(vector, row * width);
  });
  return { words, values };
}

export interface Neighbour {
  word: string;
  cosine: number;
}

export class WordVectors {
  /** The words closest to a word, nearest first. */
  readonly nearest = memoised((word) => this.search(word));
  private readonly ranked = memoised((key) => {
    const space = key.indexOf(' ');
    return this.rank(key.slice(space + 1), Number(key.slice(0, space)));
  });
  private readonly rows: Map<string, number>;
  readonly width: number;
  /** The start of each vector, packed together so that a search stays in the processor's cache. */
  private readonly glimpses = lazy(
    () =>
      tableOf(
        this.table.words,
        this.table.words.map((word) => defined(this.of(word)).subarray(0, GLIMPSE)),
      ).values,
  );

  constructor(private readonly table: VectorTable) {
    this.width = table.values.length / table.words.length;
    this.rows = new Map(table.words.map((word, row) => [word, row]));
  }

  of(word: string): Float32Array | undefined {
    const row = this.rows.get(word);
    return row === undefined
      ? undefined
      : this.table.values.subarray(row * this.width, (row + 1) * this.width);
  }

  /** The cosine. Undefined unless both words are known. */
  similarity(a: string, b: string): number | undefined {
    const [first, second] = [this.of(a), this.of(b)];
    return first && second && dot(first, second);
  }

  /** The `count` closest words, however far they are. It reads the whole table, which `nearest` avoids. */
  closest(word: string, count: number): Neighbour[] {
    return this.ranked(`${count} ${word}`);
  }

  private rank(word: string, count: number): Neighbour[] {
    const own = this.of(word);
    if (!own) return [];
    const { words, values } = this.table;
    const best: Neighbour[] = [];
    words.forEach((other, row) => {
      const cosine = dot(own, values, row * this.width);
      if (cosine <= (best[count - 1]?.cosine ?? -Infinity) || other === word) return;
      best.splice(best.findLastIndex((known) => known.cosine >= cosine) + 1, 0, { word: other, cosine });
      best.splice(count);
    });
    return best;
  }

  private search(word: string): string[] {
    const own = this.of(word);
    if (!own) return [];
    // A few of the dimensions show most words to be far off.
    const glimpse = own.subarray(0, GLIMPSE);
    const bar = (dot(glimpse, glimpse) * MIN_COSINE) / 2;
    const { words, values } = this.table;
    const glimpses = this.glimpses();
    const close: { other: string; cosine: number }[] = [];
    for (let row = 0; row < words.length; row++) {
      const cosine =
        dot(glimpse, glimpses, row * glimpse.length) >= bar ? dot(own, values, row * this.width) : 0;
      if (cosine >= MIN_COSINE && words[row] !== word) close.push({ other: words[row] ?? '', cosine });
    }
    return close
      .sort((a, b) => b.cosine - a.cosine)
      .slice(0, NEIGHBOURS)
      .map(({ other }) => other);
  }
}

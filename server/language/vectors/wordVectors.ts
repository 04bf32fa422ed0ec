import { dot } from '../../numbers';

const NEIGHBOURS = 12;
const MIN_COSINE = 0.5;
const MIN_GLIMPSE = 64;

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

export class WordVectors {
  private readonly rows: Map<string, Float32Array>;
  private readonly neighbours = new Map<string, string[]>();

  constructor({ words, values }: VectorTable) {
    const width = values.length / words.length;
    this.rows = new Map(words.map((word, row) => [word, values.subarray(row * width, (row + 1) * width)]));
  }

  of(word: string): Float32Array | undefined {
    return this.rows.get(word);
  }

  /** The cosine. Undefined unless both words are known. */
  similarity(a: string, b: string): number | undefined {
    const [first, second] = [this.of(a), this.of(b)];
    return first && second && dot(first, second);
  }

  /** Nearest first. */
  nearest(word: string): string[] {
    const own = this.of(word);
    if (!own) return [];
    const known = this.neighbours.get(word);
    if (known) return known;
    const close: { other: string; cosine: number }[] = [];
    // A sixth of the dimensions shows most words to be far off.
    const glimpse = own.subarray(0, Math.max(MIN_GLIMPSE, own.length / 6));
    const bar = (dot(glimpse, glimpse) * MIN_COSINE) / 2;
    this.rows.forEach((vector, other) => {
      const cosine = dot(glimpse, vector) >= bar ? dot(own, vector) : 0;
      if (cosine >= MIN_COSINE && other !== word) close.push({ other, cosine });
    });
    const nearest = close
      .sort((a, b) => b.cosine - a.cosine)
      .slice(0, NEIGHBOURS)
      .map(({ other }) => other);
    this.neighbours.set(word, nearest);
    return nearest;
  }
}

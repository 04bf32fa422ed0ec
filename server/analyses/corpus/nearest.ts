import pMap from 'p-map';
import { chunked } from '../../collections';
import { defined } from '../../errors';
import { dot } from '../../numbers';
import type { InferenceProcess } from '../../runtime/inferenceProcess';

/** A product of this size holds a lane for about 50 ms. */
const BLOCK = { queries: 1024, rows: 4096 };
/** For fewer, sending the rows to the inference process takes longer than multiplying them here. */
const MIN_QUERIES_TO_SEND = 4;

export interface Point {
  vector: Float32Array;
}

export interface Near<Item> {
  item: Item;
  /** The cosine. */
  similarity: number;
}

/** A search for the nearest few items, with the best so far, nearest first. */
export interface Quest<Item> extends Point {
  found: Near<Item>[];
}

export interface Searching {
  inference: InferenceProcess;
  signal?: AbortSignal;
}

/** For each vector, the `count` nearest of all `items`, nearest first. */
export async function nearestOf<Item extends Point>(
  vectors: readonly Float32Array[],
  items: readonly Item[],
  count: number,
  searching: Searching,
): Promise<Near<Item>[][]> {
  const quests = vectors.map((vector): Quest<Item> => ({ vector, found: [] }));
  await searchAmong([{ quests, items }], count, searching);
  return quests.map(({ found }) => found);
}

/** Sets each group's quests against its items, and keeps the best `count` of what each quest has found. */
export async function searchAmong<Item extends Point>(
  groups: { quests: readonly Quest<Item>[]; items: readonly Item[] }[],
  count: number,
  { inference, signal }: Searching,
): Promise<void> {
  const offer = ({ found }: Quest<Item>, item: Item, similarity: number) => {
    if (found.length === count && similarity <= defined(found.at(-1)).similarity) return;
    found.splice(found.findLastIndex((near) => near.similarity >= similarity) + 1, 0, { item, similarity });
    if (found.length > count) found.pop();
  };
  const blocks = groups.flatMap(({ quests, items }) =>
    chunked(items, BLOCK.rows).flatMap((rows) =>
      chunked(quests, BLOCK.queries).map((queries) => ({ queries, rows })),
    ),
  );
  const multiply = async ({ queries, rows }: (typeof blocks)[number]) => {
    if (queries.length < MIN_QUERIES_TO_SEND) {
      for (const quest of queries) for (const row of rows) offer(quest, row, dot(quest.vector, row.vector));
      return;
    }
    const width = defined(rows[0]).vector.length;
    const taken = Math.min(count, rows.length);
    const { places, products } = await inference.largestProducts(packed(queries), packed(rows), width, taken);
    places.forEach((place, index) => {
      offer(defined(queries[Math.floor(index / taken)]), defined(rows[place]), defined(products[index]));
    });
  };
  await pMap(blocks, multiply, { concurrency: inference.lanes, signal });
}

function packed(points: readonly Point[]): Float32Array {
  const width = defined(points[0]).vector.length;
  const matrix = new Float32Array(points.length * width);
  points.forEach(({ vector }, row) => {
    matrix.set(vector, row * width);
  });
  return matrix;
}

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { chunked } from '../../../server/collections';
import { hashOf } from '../../../server/installation';

const ITEMS_AT_ONCE = 200;

/** Keeps the slow steps of a fit in `folder`, if there is one. They go by their inputs, not by the code. */
export function keeper(folder: string | undefined) {
  async function keep<T>(key: unknown, compute: () => T | Promise<T>): Promise<T> {
    if (!folder) return compute();
    const file = path.join(folder, hashOf(key));
    if (existsSync(file)) return deserialize(readFileSync(file)) as T;
    const value = await compute();
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, serialize(value));
    return value;
  }

  async function keepEach<Item, T>(items: Item[], compute: (item: Item) => Promise<T>): Promise<T[]> {
    const values: T[] = [];
    for (const chunk of chunked(items, ITEMS_AT_ONCE))
      values.push(...(await keep(chunk, () => Promise.all(chunk.map(compute)))));
    return values;
  }
  return { keep, keepEach };
}

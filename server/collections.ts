import { LRUCache } from 'lru-cache';

/** Remembers the latest answers of a pure function. Callers must not change them. */
export function memoised<T extends object>(
  compute: (key: string) => T,
  maxSize = 10_000,
): (key: string) => T {
  // Unlike `max`, `maxSize` allocates nothing in advance.
  const answers = new LRUCache<string, T>({ maxSize, sizeCalculation: () => 1, memoMethod: compute });
  return (key) => answers.memo(key);
}

/** Computes a value when it is first needed. */
export function lazy<T extends object | string | boolean>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

/** Adds to the list under `key`, which it starts if need be. */
export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** In lists of `size`, the last of which may be shorter. */
export function chunked<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** One from each in turn, so that a long one does not crowd out the others. */
export function* interleaved<T>(sources: Iterator<T>[]): Generator<T> {
  for (const source of sources) {
    const next = source.next();
    if (next.done) continue;
    yield next.value;
    sources.push(source);
  }
}

import { deserialize, serialize } from 'node:v8';
import cacache from 'cacache';
import { cacheFolder } from './installation';

/** Values on disk, shared by every window and command. Any entry may be lost or damaged without harm. */
export async function stored<T>(
  shelf: 'results' | 'vectors',
  key: string,
  compute: () => Promise<T>,
  stillHolds: (value: T) => boolean = () => true,
): Promise<T> {
  const folder = cacheFolder(shelf);
  const known = await cacache
    .get(folder, key)
    .then(({ data }) => deserialize(data) as T)
    .catch(() => undefined);
  if (known !== undefined && stillHolds(known)) return known;
  const result = await compute();
  // Nobody waits for the saving, and a full or read-only disk costs only that.
  cacache.put(folder, key, serialize(result)).catch(() => undefined);
  return result;
}

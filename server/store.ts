import { deserialize, serialize } from 'node:v8';
import cacache from 'cacache';
import { cacheFolder } from './installation';

/** Values on disk, shared by every window and command. Any entry may be lost or damaged without harm. */
export async function stored<T>(
  shelf: 'results' | 'vectors',
  key: string,
  compute: () => Promise<T>,
): Promise<T> {
  const folder = cacheFolder(shelf);
  try {
    return deserialize((await cacache.get(folder, key)).data) as T;
  } catch {
    const result = await compute();
    // A full or read-only disk costs only the saving.
    await cacache.put(folder, key, serialize(result)).catch(() => undefined);
    return result;
  }
}

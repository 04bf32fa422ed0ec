import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { keepWithinCap, tally } from './cache/cap';
import { replaceAtomically } from './cache/drafts';
import { markUsed } from './cache/entries';
import { cacheFolder, hashOf } from './installation';

const CHECKSUM_BYTES = 4;
/** Beyond this many, callers wait for the disk, so that a slow one cannot fill the memory. */
const MAX_UNAWAITED_WRITES = 32;

let writes = 0;

/** Values on disk, shared by every window and command. Any entry may be lost or damaged without harm. */
export async function stored<T>(
  shelf: 'results' | 'vectors',
  key: string,
  compute: () => Promise<T>,
  stillHolds: (value: T) => boolean = () => true,
): Promise<T> {
  const name = hashOf(key);
  const file = path.join(cacheFolder(shelf), name.slice(0, 2), name);
  const known = (await read(file).catch(() => undefined)) as T | undefined;
  if (known !== undefined && stillHolds(known)) {
    await inBackground(markUsed(file));
    return known;
  }
  const result = await compute();
  await inBackground(write(file, serialize(result)));
  return result;
}

async function read(file: string): Promise<unknown> {
  const content = await readFile(file);
  const data = content.subarray(0, -CHECKSUM_BYTES);
  return crc32(data) === content.readUInt32LE(data.length) ? deserialize(data) : undefined;
}

async function write(file: string, data: Buffer): Promise<void> {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(data));
  const content = Buffer.concat([data, checksum]);
  await replaceAtomically(file, (draft) => writeFile(draft, content));
  tally(content.length);
  void keepWithinCap();
}

/** A write keeps the process alive until it is done, and a full or read-only disk costs only the saving. */
async function inBackground(writing: Promise<void>): Promise<void> {
  const written = writing.catch(() => undefined).finally(() => writes--);
  if (++writes > MAX_UNAWAITED_WRITES) await written;
}

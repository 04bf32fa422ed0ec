// What lies in Flipword's cache folder. Other processes change it at any moment, so nothing here fails on a missing file.
import { readdirSync, statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import path from 'node:path';
import { sum } from '../numbers';

export const SHELVES = ['models', 'vectors', 'indexes', 'results'] as const;
export type Shelf = (typeof SHELVES)[number];

/** A file takes whole blocks of the disk, and most results are smaller than one. */
export const BLOCK_BYTES = 4096;
/** FLIPWORD_CACHE may name a folder that has the user's own `models` or `results`, so only these names are ever removed. */
export const OWN_NAME = /^[0-9a-f]{32}(-[0-9a-f]{32})?(\.flipword-.+)?$/;
/** Models are grouped by where they came from, and results by the start of their key. */
const GROUP_NAME = /^([0-9a-f]{2}|[0-9a-f]{32})$/;

/** A prepared model's folder, or a file on any other shelf. */
export interface Entry {
  shelf: Shelf;
  place: string;
  bytes: number;
  usedAt: number;
}

export function* entriesIn(root: string): Generator<Entry> {
  for (const shelf of SHELVES) {
    const top = path.join(root, shelf);
    for (const group of shelf === 'indexes' ? [top] : placesIn(top, GROUP_NAME)) {
      for (const place of placesIn(group, OWN_NAME)) {
        const stats = statSync(place, { throwIfNoEntry: false });
        if (!stats) continue;
        const bytes = stats.isDirectory() ? bytesOfFiles(placesIn(place)) : onDisk(stats.size);
        yield { shelf, place, bytes, usedAt: stats.mtimeMs };
      }
    }
  }
}

/** An entry's time of modification is that of its last use, since most systems keep no exact time of access. */
export function markUsed(place: string): Promise<void> {
  const now = new Date();
  return utimes(place, now, now).catch(() => undefined);
}

export function placesIn(folder: string, pattern = /./): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (pattern.test(name) ? path.join(folder, name) : []));
  } catch {
    return [];
  }
}

export function bytesOfFiles(files: string[]): number {
  return sum(files.map((file) => onDisk(statSync(file, { throwIfNoEntry: false })?.size ?? 0)));
}

/** Infinite if it is gone. */
export function ageOf(place: string): number {
  return Date.now() - (statSync(place, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity);
}

function onDisk(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}

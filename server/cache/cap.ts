// Keeps the cache under its cap. Writers add to a tally, so the folder is read only when it may have outgrown the cap.
import {
  closeSync,
  constants,
  openSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import path from 'node:path';
import { badInput } from '../errors';
import { cacheFolder } from '../installation';
import { inTurns } from '../turns';
import { ABANDONED_AFTER_MS, isDraft, removeAtomically } from './drafts';
import { BLOCK_BYTES, entriesIn, type Entry } from './entries';
import { ifWritable, isLeased } from './leases';

const DEFAULT_GIGABYTES = 10;
/** A trim leaves this share of the cap free, so that the next is a long way off. */
const HEADROOM = 0.1;
/** It has one byte for each block of the cache. Appending needs no lock, and leaves nothing half-written. */
const TALLY_NAME = 'flipword.tally';
/** Ages within a hundredth of each other count as one, so that a trim of millions of entries needs no list of them. */
const AGE_STEP = Math.log(1.01);

/** What the latest trim left. It is over the cap only if the rest was in use. */
let heldBytes = 0;
let running = Promise.resolve();
const waiting = new Set<string>();

/** In bytes. */
export function cacheCap(): number {
  const written = process.env.FLIPWORD_CACHE_GB?.trim();
  const gigabytes = written ? Number(written) : DEFAULT_GIGABYTES;
  if (gigabytes > 0 && Number.isFinite(gigabytes)) return Math.round(gigabytes * 1e9);
  throw badInput(
    `FLIPWORD_CACHE_GB cannot be ${written}. Give a number of gigabytes above 0, such as 20 or 0.5.`,
  );
}

/** Call it for all that is written. Counting too much only brings the next trim forward. */
export function tally(bytes: number): void {
  ifWritable(() => {
    // A missing tally stays missing, which tells the next trim to count.
    const file = openSync(cacheFolder(TALLY_NAME), constants.O_WRONLY | constants.O_APPEND);
    try {
      writeSync(file, Buffer.alloc(Math.ceil(bytes / BLOCK_BYTES)));
    } finally {
      closeSync(file);
    }
  });
}

/** Removes the least recently used entries, if the cache has outgrown its cap. It never fails, and nobody need wait for it. */
export function keepWithinCap({ hasFreedModels = false } = {}): Promise<void> {
  const root = cacheFolder();
  if (hasFreedModels) heldBytes = 0;
  if (waiting.has(root)) return running;
  waiting.add(root);
  return (running = running
    .then(async () => {
      waiting.delete(root);
      const cap = cacheCap();
      if ((tallied(root) ?? Infinity) > Math.max(cap, heldBytes + cap * HEADROOM)) await trim(root, cap);
    })
    .catch(() => undefined));
}

function tallied(root: string): number | undefined {
  const stats = statSync(path.join(root, TALLY_NAME), { throwIfNoEntry: false });
  return stats && stats.size * BLOCK_BYTES;
}

async function trim(root: string, cap: number): Promise<void> {
  const tallyFile = path.join(root, TALLY_NAME);
  const before = tallied(root) ?? 0;
  const now = Date.now();
  const target = cap * (1 - HEADROOM);
  /** The higher, the sooner it goes. What could never fit goes first, and so spares the rest. */
  const rankOf = ({ shelf, place, bytes, usedAt }: Entry) => {
    if (isDraft(place) && now - usedAt > ABANDONED_AFTER_MS) return Infinity;
    if (shelf === 'models' ? isLeased(place) : isDraft(place)) return -Infinity;
    return bytes > target ? Infinity : Math.floor(Math.log1p(Math.max(0, now - usedAt)) / AGE_STEP);
  };

  const bytesByRank = new Map([[Infinity, 0]]);
  let total = 0;
  await inTurns(entriesIn(root), (entry) => {
    const rank = rankOf(entry);
    bytesByRank.set(rank, (bytesByRank.get(rank) ?? 0) + entry.bytes);
    total += entry.bytes;
  });

  /** How much of each rank is to go. */
  const quotas = new Map<number, number>();
  let excess = total - target;
  for (const [rank, bytes] of [...bytesByRank].sort(([a], [b]) => b - a)) {
    const quota = rank === Infinity ? bytes : Math.min(bytes, excess);
    if (quota > 0 && rank > -Infinity) quotas.set(rank, quota);
    excess -= bytes;
  }
  if (quotas.size > 0) {
    total = 0;
    await inTurns(entriesIn(root), (entry) => {
      const rank = rankOf(entry);
      const quota = quotas.get(rank) ?? 0;
      if (quota > 0 && isRemoved(entry)) quotas.set(rank, quota - entry.bytes);
      else total += entry.bytes;
    });
  }
  heldBytes = total;
  setTally(tallyFile, total + Math.max(0, (tallied(root) ?? 0) - before));
}

function setTally(file: string, bytes: number): void {
  writeFileSync(file, '', { flag: 'a' });
  truncateSync(file, Math.ceil(bytes / BLOCK_BYTES));
}

function isRemoved({ shelf, place }: Entry): boolean {
  try {
    if (shelf === 'models') removeAtomically(place);
    else rmSync(place, { force: true });
    return true;
  } catch {
    return false;
  }
}

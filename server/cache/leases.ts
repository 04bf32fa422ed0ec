// A process that runs a prepared model says so with a file beside it, and nobody removes a model that has one.
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ageOf, placesIn } from './entries';

const LEASE_NAME = /\.lease$/;
const RENEW_MS = 60_000;
/** Time decides, since a process id means nothing to another container or machine that shares the cache. */
const LAPSE_MS = 5 * RENEW_MS;

/** The prepared models that one inference process uses. */
export class Leases {
  private readonly holder = randomUUID();
  /** By the folder that has all of a model's versions, since a retrained model takes the place of its older self. */
  private readonly folders = new Map<string, string>();
  private renewal?: NodeJS.Timeout;

  /** False if it is held already. The folder need not exist yet. */
  take(folder: string): boolean {
    const older = this.folders.get(path.dirname(folder));
    if (older === folder) return false;
    if (older) this.end(older);
    this.folders.set(path.dirname(folder), folder);
    this.renew(folder);
    if (!this.renewal) process.once('exit', this.endAll);
    this.renewal ??= setInterval(() => {
      for (const each of this.folders.values()) this.renew(each);
    }, RENEW_MS).unref();
    return true;
  }

  has(folder: string): boolean {
    return this.folders.get(path.dirname(folder)) === folder;
  }

  readonly endAll = (): void => {
    for (const folder of this.folders.values()) this.end(folder);
    this.folders.clear();
    clearInterval(this.renewal);
    this.renewal = undefined;
    process.off('exit', this.endAll);
  };

  private renew(folder: string): void {
    ifWritable(() => {
      mkdirSync(path.dirname(folder), { recursive: true });
      writeFileSync(this.fileFor(folder), `${process.pid}\n`);
      utimesSync(folder, new Date(), new Date());
    });
  }

  private end(folder: string): void {
    ifWritable(() => {
      rmSync(this.fileFor(folder), { force: true });
      utimesSync(folder, new Date(), new Date());
    });
  }

  private fileFor(folder: string): string {
    return `${folder}.${this.holder}.lease`;
  }
}

/** Whether a running process uses this prepared model, or the one that it is a draft of. Lapsed leases are cleared away. */
export function isLeased(place: string): boolean {
  const versionOf = (file: string) => path.basename(file).split('.')[0];
  const leases = placesIn(path.dirname(place), LEASE_NAME).filter(
    (file) => versionOf(file) === versionOf(place),
  );
  const lapsed = leases.filter((file) => ageOf(file) > LAPSE_MS);
  for (const file of lapsed)
    ifWritable(() => {
      rmSync(file);
    });
  return leases.length > lapsed.length;
}

/** A read-only cache still serves what it has, and nobody can remove anything from it. */
export function ifWritable(write: () => void): void {
  try {
    write();
  } catch {
    // Only the bookkeeping is lost.
  }
}

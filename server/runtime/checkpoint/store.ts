import { existsSync } from 'node:fs';
import path from 'node:path';
import { cachedSnapshot, type DownloadHandler, obtainSnapshot } from '../hub/download';
import { folderListing, type Listing } from '../hub/listing';
import { locateBase } from './adapterConfig';
import { type Checkpoint, checkpointOf, type Location, type Parts, pathsOf, type Placed } from './checkpoint';
import type { HelperTask } from './config';
import { CONFIG_FILE, EXPORT_FOLDER } from './files';
import { fingerprintOf } from './fingerprint';
import { baseLayoutOf, layoutOf, likelyFiles } from './layout';

export type { Location };

type LayoutReader<Layout> = (listing: Listing) => Layout & { files: string[] };

/** Finds checkpoints in folders and on the hub, and downloads what they lack. */
export class CheckpointStore {
  private readonly snapshots = new Map<string, Promise<string>>();
  private readonly opened = new Map<string, Checkpoint>();

  constructor(private readonly download: DownloadHandler) {}

  /** Whether opening it needs no network. That holds for a broken folder too: `open` says what is wrong. */
  isOnDisk(location: Location, name: string, task?: HelperTask): boolean {
    try {
      const own = onDisk(location, (listing) => layoutOf(listing, name, task));
      if (!own || !('adapter' in own)) return !!own;
      return !!onDisk(locateBase(own.adapter, location, name), (listing) => baseLayoutOf(listing, name));
    } catch {
      return true;
    }
  }

  /**
   * Cheap once the files are on disk, so it can be called again to see whether they have changed.
   * Without a `task`, the checkpoint's own head decides.
   */
  async open(location: Location, name: string, task?: HelperTask): Promise<Checkpoint> {
    const parts = await this.partsOf(location, name, task);
    const key = JSON.stringify([location, name, task]);
    const known = this.opened.get(key);
    if (known?.fingerprint === fingerprintOf(pathsOf(parts))) return known;
    const checkpoint = await checkpointOf(parts, name);
    this.opened.set(key, checkpoint);
    return checkpoint;
  }

  /** Callers that overlap share one question and one download. */
  private shared(wanted: unknown[], obtain: () => Promise<string>): Promise<string> {
    const key = JSON.stringify(wanted);
    const snapshot = this.snapshots.get(key) ?? obtain().finally(() => this.snapshots.delete(key));
    this.snapshots.set(key, snapshot);
    return snapshot;
  }

  private async partsOf(location: Location, name: string, task?: HelperTask): Promise<Parts> {
    const own = await this.obtain(location, task ?? 'own', (listing) => layoutOf(listing, name, task));
    if (!('adapter' in own)) return { model: own };
    const base = locateBase(own.adapter, location, name);
    return { model: await this.obtain(base, 'base', (listing) => baseLayoutOf(listing, name)), lora: own };
  }

  private async obtain<Layout>(location: Location, purpose: string, read: LayoutReader<Layout>) {
    if ('folder' in location) return placed(modelFolder(location.folder), read);
    const { repository } = location;
    const folder = await this.shared([repository, purpose], () =>
      obtainSnapshot(repository, (listing) => read(listing).files, this.download, likelyFiles),
    );
    return placed(folder, read);
  }
}

function onDisk<Layout>(location: Location, read: LayoutReader<Layout>): Placed<Layout> | undefined {
  const folder =
    'folder' in location
      ? modelFolder(location.folder)
      : cachedSnapshot(location.repository, (listing) => read(listing).files);
  return folder ? placed(folder, read) : undefined;
}

function placed<Layout>(folder: string, read: LayoutReader<Layout>): Placed<Layout> {
  return { ...read(folderListing(folder)), folder };
}

/** transformers.js keeps graphs in a folder of their own, below the rest of the model. */
function modelFolder(folder: string): string {
  const holdsOnlyGraphs =
    path.basename(folder) === EXPORT_FOLDER && !existsSync(path.join(folder, CONFIG_FILE));
  return path.resolve(folder, holdsOnlyGraphs ? '..' : '.');
}

import { existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { replaceAtomically } from '../../cache/drafts';
import { badInput, defined } from '../../errors';
import { sum } from '../../numbers';
import { CONFIG_FILE } from '../checkpoint/files';
import { type Repository, RepositoryCache } from './cache';
import { HubClient, type RemoteFile } from './client';
import { hubEnvironment } from './environment';
import { folderListing, type Manifest, neededFiles } from './listing';
import { remoteFileFinder } from './remoteFiles';

export type { Manifest };

export interface Download {
  model: string;
  bytes: number;
  run(onProgress: (bytesDone: number) => void, signal?: AbortSignal): Promise<void>;
}

/** The host's part: it may ask first, and shows progress. It declines by throwing. */
export type DownloadHandler = (download: Download) => Promise<void>;

export function cachedSnapshot(repository: Repository, manifest: Manifest): string | undefined {
  try {
    const cache = new RepositoryCache(repository);
    const folder = cache.currentSnapshot();
    if (!folder) return undefined;
    neededFiles(folderListing(folder), manifest);
    // PEFT fetches an adapter without the file that names its labels, so that file's absence must be known.
    const evidence = [path.join(folder, CONFIG_FILE), cache.absenceNote(path.basename(folder), CONFIG_FILE)];
    return evidence.some(existsSync) || hubEnvironment().offline ? folder : undefined;
  } catch {
    // Another tool, or a download that broke off, may have left only part of the repository.
    return undefined;
  }
}

/**
 * The model's folder in the Hugging Face cache. A cached model is used without touching the network.
 * Nothing is fetched before the host agrees, so a manifest that reads files needs an `estimate` that does not.
 */
export async function obtainSnapshot(
  repository: Repository,
  manifest: Manifest,
  handler: DownloadHandler,
  estimate = manifest,
) {
  const cached = cachedSnapshot(repository, manifest);
  if (cached) return cached;
  const cache = new RepositoryCache(repository);
  if (hubEnvironment().offline) {
    const partial = cache.currentSnapshot();
    // What is wrong with the cached files says more than the message below.
    if (partial && existsSync(partial)) manifest(folderListing(partial));
    throw badInput(
      `${repository.id} is neither a folder nor a downloaded model, and HF_HUB_OFFLINE is set. Unset it to download the model.`,
    );
  }

  const client = new HubClient(repository);
  const filesFor = remoteFileFinder(client, repository);
  const isLacking = ({ etag, size }: RemoteFile) =>
    statSync(cache.blob(etag), { throwIfNoEntry: false })?.size !== size;
  let files = await filesFor(estimate);
  const { commit } = defined(files[0]);
  const bytesLacking = () => sum(files.filter(isLacking).map(({ size }) => size));

  const offer = (bytes: number) =>
    handler({
      model: repository.id,
      bytes,
      async run(onProgress, signal) {
        files = await filesFor(manifest);
        if (bytesLacking() > bytes) return;
        cache.removeAbandonedDrafts();
        let bytesDone = 0;
        const onBytes = (count: number) => {
          onProgress((bytesDone += count));
        };
        for (const file of files) {
          // If another process gets there first, its file stays: it may be reading the model already.
          if (isLacking(file))
            await replaceAtomically(
              cache.blob(file.etag),
              (draft) => client.save(file, draft, onBytes, signal),
              () => isLacking(file),
            );
          await cache.link(commit, file.name, file.etag);
        }
        if (!files.some(({ name }) => name === CONFIG_FILE))
          await replaceAtomically(cache.absenceNote(commit, CONFIG_FILE), (draft) => writeFile(draft, ''));
        await cache.pointRevisionAt(commit);
      },
    });
  await offer(bytesLacking());
  // The model is larger than was agreed, as when an index has named its shards.
  if (bytesLacking() > 0) await offer(bytesLacking());
  return cache.snapshot(commit);
}

import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { badInput, FlipwordError } from '../../errors';
import { sum } from '../../numbers';
import { replaceAtomically, type Repository, RepositoryCache } from './cache';
import { HubClient } from './client';
import { hubEnvironment } from './environment';

export interface Download {
  model: string;
  bytes: number;
  run(onProgress: (bytesDone: number) => void, signal?: AbortSignal): Promise<void>;
}

/** The host's part: it may ask first, and shows progress. It declines by throwing. */
export type DownloadHandler = (download: Download) => Promise<void>;

/** What a kind of model needs from its repository. */
export interface Manifest {
  config: string;
  /** Fetched where the repository has them. */
  companions: string[];
  /** Fetched last, so that a snapshot with weights is a whole one. */
  weights: string;
  /** Whether a snapshot, perhaps left by another tool, has the companions it needs. */
  hasCompanions(folder: string): boolean;
  missingWeights: string;
  /** Throws for a model that is of no use, before its weights are fetched. */
  vet?(folder: string): void;
}

export function cachedSnapshot(repository: Repository, manifest: Manifest): string | undefined {
  const folder = new RepositoryCache(repository).currentSnapshot();
  if (!folder) return undefined;
  const has = (name: string) => existsSync(path.join(folder, name));
  return has(manifest.config) && has(manifest.weights) && manifest.hasCompanions(folder) ? folder : undefined;
}

/** The model's folder in the Hugging Face cache. A cached model is used without touching the network. */
export async function obtainSnapshot(repository: Repository, manifest: Manifest, handler: DownloadHandler) {
  const cached = cachedSnapshot(repository, manifest);
  if (cached) return cached;
  if (hubEnvironment().offline) {
    throw new FlipwordError(
      'input',
      `${repository.id} is neither a folder nor a downloaded model, and HF_HUB_OFFLINE is set. Unset it to download the model.`,
    );
  }

  const client = new HubClient(repository);
  const config = await client.describe(manifest.config, repository.revision);
  if (!config) throw client.notFound();
  const { commit } = config;
  const [weights, ...companions] = await Promise.all(
    [manifest.weights, ...manifest.companions].map((name) => client.describe(name, commit)),
  );
  if (!weights) throw badInput(manifest.missingWeights);

  const cache = new RepositoryCache(repository);
  const folder = cache.snapshot(commit);
  const files = [config, ...companions.filter((file) => file !== undefined), weights];
  const lacking = files.filter(
    ({ etag, size }) => statSync(cache.blob(etag), { throwIfNoEntry: false })?.size !== size,
  );
  await handler({
    model: repository.id,
    bytes: sum(lacking.map(({ size }) => size)),
    async run(onProgress, signal) {
      let bytesDone = 0;
      const onBytes = (count: number) => {
        onProgress((bytesDone += count));
      };
      for (const file of files) {
        if (lacking.includes(file)) {
          await replaceAtomically(cache.blob(file.etag), (draft) =>
            client.save(file, draft, onBytes, signal),
          );
        }
        await cache.link(commit, file.name, file.etag);
        if (file === config) manifest.vet?.(folder);
      }
      await cache.pointRevisionAt(commit);
    },
  });
  return folder;
}

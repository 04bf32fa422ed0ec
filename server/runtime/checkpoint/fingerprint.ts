import { realpathSync, statSync } from 'node:fs';
import { hashOf } from '../../installation';

/** The Hugging Face cache names each file by the hash of its content. */
const BLOB = /[\\/]blobs[\\/]([0-9a-f]{40}|[0-9a-f]{64})$/;

/** Changes when any of the files does. */
export function fingerprintOf(files: string[]): string {
  return hashOf(
    files.map((file) => {
      const stats = statSync(file, { throwIfNoEntry: false });
      const blob = stats && BLOB.exec(realpathSync(file))?.[1];
      // So a cache that CI has restored is still good. An archive may keep only whole seconds.
      if (blob) return [file, stats.size, Math.floor(stats.mtimeMs / 1000), blob];
      // Archives and `cp -p` set the modification time back, but nothing sets the change time back.
      return [file, stats?.size, stats?.mtimeMs, stats?.ctimeMs];
    }),
  );
}

import { statSync } from 'node:fs';
import { hashOf } from '../../installation';

/** Changes when any of the files does. */
export function fingerprintOf(files: string[]): string {
  return hashOf(
    files.map((file) => {
      const stats = statSync(file, { throwIfNoEntry: false });
      // Archives and `cp -p` set the modification time back, but nothing sets the change time back.
      return [file, stats?.size, stats?.mtimeMs, stats?.ctimeMs];
    }),
  );
}

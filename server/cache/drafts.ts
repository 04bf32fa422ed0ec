import { randomBytes } from 'node:crypto';
import { renameSync, rmSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';

const DRAFT_NAME = /\.flipword-[0-9a-f]{8}\.incomplete$/;
/** A draft that is being written changes far more often. An older one was left by a process that was killed. */
export const ABANDONED_AFTER_MS = 60 * 60_000;

/** A place beside `target` that no other writer has. */
export function draftOf(target: string): string {
  return `${target}.flipword-${randomBytes(4).toString('hex')}.incomplete`;
}

export function isDraft(name: string): boolean {
  return DRAFT_NAME.test(name);
}

/**
 * Readers see the old file or the whole new one, however `write` ends. `isStillWanted` is asked last, since
 * another process may have written the same meanwhile.
 */
export async function replaceAtomically(
  file: string,
  write: (draft: string) => Promise<void>,
  isStillWanted = () => true,
): Promise<void> {
  const draft = draftOf(file);
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await write(draft);
    if (isStillWanted()) renameSync(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Readers see the whole folder or none of it. On Windows this throws, and removes nothing, while a model has it mapped. */
export function removeAtomically(folder: string): void {
  const doomed = draftOf(folder);
  renameSync(folder, doomed);
  rmSync(doomed, { recursive: true, force: true });
}

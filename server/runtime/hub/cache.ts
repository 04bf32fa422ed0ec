import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { copyFile, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ABANDONED_AFTER_MS, isDraft, replaceAtomically } from '../../cache/drafts';
import { ageOf, placesIn } from '../../cache/entries';
import { hubEnvironment } from './environment';

export interface Repository {
  id: string;
  /** A branch, a tag or a commit. */
  revision: string;
}

export const COMMIT_PATTERN = /^[0-9a-f]{40}$/;

/** `owner/name` or `owner/name@revision`. Both parts become folder names, so both are strict. */
export function parseRepository(text: string): Repository | undefined {
  const [, id, revision = 'main'] = /^((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(\w[\w.-]*))?$/.exec(text) ?? [];
  return id ? { id, revision } : undefined;
}

/** One repository's part of the Hugging Face cache, laid out as Python lays it out. */
export class RepositoryCache {
  private readonly root: string;

  constructor(private readonly repository: Repository) {
    this.root = path.resolve(hubEnvironment().cache, `models--${repository.id.replace('/', '--')}`);
  }

  /** The folder that the revision pointed to when it was last downloaded. */
  currentSnapshot(): string | undefined {
    const { revision } = this.repository;
    if (COMMIT_PATTERN.test(revision)) return this.snapshot(revision);
    return existsSync(this.refFile())
      ? this.snapshot(readFileSync(this.refFile(), 'utf8').trim())
      : undefined;
  }

  snapshot(commit: string): string {
    return path.join(this.root, 'snapshots', commit);
  }

  blob(etag: string): string {
    return path.join(this.root, 'blobs', etag);
  }

  async link(commit: string, name: string, etag: string): Promise<void> {
    const pointer = path.join(this.snapshot(commit), name);
    // Replacing a copy would look like a retraining to a process that has the model open.
    const isLacking = () =>
      statSync(pointer, { throwIfNoEntry: false })?.size !== statSync(this.blob(etag)).size;
    await replaceAtomically(
      pointer,
      (draft) =>
        // Windows allows symbolic links only in developer mode.
        symlink(path.relative(path.dirname(pointer), this.blob(etag)), draft).catch(() =>
          copyFile(this.blob(etag), draft),
        ),
      isLacking,
    );
  }

  /** The half files of Flipword's own downloads that were killed. Nothing else here is Flipword's to remove. */
  removeAbandonedDrafts(): void {
    for (const file of placesIn(this.blob('')))
      if (isDraft(file) && ageOf(file) > ABANDONED_AFTER_MS) rmSync(file, { force: true });
  }

  async pointRevisionAt(commit: string): Promise<void> {
    if (this.repository.revision !== commit)
      await replaceAtomically(this.refFile(), (draft) => writeFile(draft, commit));
  }

  /** Where Python, too, notes that the hub has no such file. */
  absenceNote(commit: string, name: string): string {
    return path.join(this.root, '.no_exist', commit, name);
  }

  private refFile(): string {
    return path.join(this.root, 'refs', this.repository.revision);
  }
}

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { z } from 'zod/mini';
import { readTextFile } from '../documents/file';
import { badInput } from '../errors';
import { type Entry, orNewFile, parseProjectFile, withEntry, withoutEntry } from '../workspace/projectFile';
import type { FixResult } from './protocol';
import type { Services } from './services';

interface ProjectFile {
  name: string;
  schema: z.ZodMiniType;
  version: number;
}

type Change = typeof withEntry;
type Listed<T> = [folder: string, kind: ProjectFile, entry: Entry<T>, message: string];

/** Adds entries to the lists in a project's files, and takes them out. The editor's own Undo does not reach those files. */
export class ProjectEdits {
  private readonly undoings = new Map<number, { message: string; undo: () => void }>();
  private lastId = 0;

  constructor(private readonly services: Services) {}

  add<T>(...listed: Listed<T>): FixResult {
    return this.apply(withEntry, withoutEntry, ...listed);
  }

  remove<T>(...listed: Listed<T>): FixResult {
    return this.apply(withoutEntry, withEntry, ...listed);
  }

  /** Without `id`, the latest. */
  undo(id = Math.max(...this.undoings.keys())): FixResult {
    const undoing = this.undoings.get(id);
    if (!undoing) throw badInput('There is no fix to undo.');
    undoing.undo();
    this.undoings.delete(id);
    return { message: `Undone: ${undoing.message}` };
  }

  private apply<T>(change: Change, reverse: Change, ...[folder, kind, entry, message]: Listed<T>): FixResult {
    const file = path.join(folder, kind.name);
    const before = this.read(file, kind);
    const after = change(orNewFile(before ?? '', kind.version), entry);
    if (after === before) return { message: `${kind.name} says so already.` };
    this.write(file, after);
    const undo = () => {
      const now = this.read(file, kind);
      // If the file has been edited since, only this entry is touched.
      this.write(file, now === after ? before : now && reverse(now, entry));
    };
    this.undoings.set(++this.lastId, { message, undo });
    return { message, undoId: this.lastId };
  }

  /** Refuses a file that a change could damage. */
  private read(file: string, { schema }: ProjectFile): string | undefined {
    const text = existsSync(file) ? readTextFile(file) : undefined;
    if (text !== undefined) parseProjectFile(schema, text, file);
    return text;
  }

  private write(file: string, text: string | undefined): void {
    if (text === undefined) rmSync(file, { force: true });
    else writeFileSync(file, text);
    this.services.refresh();
  }
}

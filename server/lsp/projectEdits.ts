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
/** The message is for how many of the entries made a difference. */
type Listed<T> = [
  folder: string,
  kind: ProjectFile,
  entries: Entry<T>[],
  messageOf: (count: number) => string,
];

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

  private apply<T>(
    change: Change,
    reverse: Change,
    ...[folder, kind, entries, messageOf]: Listed<T>
  ): FixResult {
    const file = path.join(folder, kind.name);
    const before = this.read(file, kind);
    let after = orNewFile(before ?? '', kind.version);
    const made = entries.filter((entry) => after !== (after = change(after, entry)));
    if (made.length === 0) return { message: `${kind.name} says so already.` };
    const message = messageOf(made.length);
    this.write(file, after);
    const undo = () => {
      const now = this.read(file, kind);
      // If the file has been edited since, only these entries are touched.
      this.write(
        file,
        now === after ? before : now && made.reduce((text, entry) => reverse(text, entry), now),
      );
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

import { existsSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod/mini';
import { readTextFile } from '../documents/file';
import { badInput, FlipwordError, messageOf } from '../errors';
import { hashOf } from '../installation';
import { type Ignored, ignored } from './configSchema';
import { formatVersion, parseProjectFile } from './projectFile';

const BASELINE_VERSION = 1;

const baselineSchema = z.strictObject({
  version: formatVersion(BASELINE_VERSION),
  findings: z.record(z.string(), z.array(ignored)),
});

/** The same for a finding wherever its row is, and whichever word of it is weakest. */
export function contentKeyOf({ code, text, pairedWith, label }: Ignored): string {
  // A checkout may change the line breaks inside a text.
  const plain = (part?: string) => part?.replaceAll('\r\n', '\n');
  return hashOf([code, plain(text), plain(pairedWith), label]);
}

/** The findings that a project has accepted for now, listed under the file that each came from. */
export class FindingsBaseline {
  private readonly fingerprints: Set<string>;

  private constructor(
    readonly file: string,
    private readonly findings: Record<string, Ignored[]>,
  ) {
    this.fingerprints = new Set(Object.values(findings).flat().map(contentKeyOf));
  }

  static read(file: string, mayBeMissing: boolean): FindingsBaseline {
    if (existsSync(file))
      return new FindingsBaseline(file, parseProjectFile(baselineSchema, readTextFile(file), file).findings);
    if (!mayBeMissing) throw badInput(`There is no baseline ${file}. To make it, add --update.`);
    if (!existsSync(path.dirname(file))) throw badInput(`There is no folder for ${file}. Make it first.`);
    return new FindingsBaseline(file, {});
  }

  /** Under any file, so that a file can be renamed or split. */
  has(fingerprint: string): boolean {
    return this.fingerprints.has(fingerprint);
  }

  /** Changes when what is known does. */
  get key(): string {
    return hashOf([...this.fingerprints].sort());
  }

  of(dataFile: string): readonly Ignored[] {
    return new Map(Object.entries(this.findings)).get(this.nameOf(dataFile)) ?? [];
  }

  /** Replaces one data file's findings. The others' are read again, since a long run may have outlasted them. */
  save(dataFile: string, entries: readonly Ignored[]): void {
    const all = { ...FindingsBaseline.read(this.file, true).findings, [this.nameOf(dataFile)]: entries };
    // Sorted and one a line, so that a diff shows just what changed.
    const lists = Object.keys(all)
      .sort()
      .map((name) => {
        const lines = new Set(all[name]?.map((entry) => `\n      ${JSON.stringify(entry)}`).sort());
        return `    ${JSON.stringify(name)}: [${[...lines].join(',')}\n    ]`;
      });
    const text = `{\n  "version": ${BASELINE_VERSION},\n  "findings": {\n${lists.join(',\n')}\n  }\n}\n`;
    try {
      writeFileAtomic.sync(this.file, text);
    } catch (cause) {
      throw new FlipwordError('environment', `${this.file} cannot be written (${messageOf(cause)}).`, {
        cause,
      });
    }
  }

  private nameOf(dataFile: string): string {
    return path.relative(path.dirname(this.file), dataFile).replaceAll(path.sep, '/');
  }
}

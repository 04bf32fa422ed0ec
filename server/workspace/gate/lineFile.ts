// JSON lines that are committed: a line a row, so that they diff and merge.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod/mini';
import { readTextFile } from '../../documents/file';
import { badInput, FlipwordError, messageOf } from '../../errors';
import { validated } from '../../json';

export interface Line {
  /** The line's value, if it fits the schema. */
  as<T>(schema: z.ZodMiniType<T>): T;
}

/** The lines that are not blank. `remedy` ends the complaint about a bad one. */
export function readLines(file: string, remedy: string): Line[] {
  return readTextFile(file)
    .split('\n')
    .flatMap((line, index) => {
      const complain = (fault: string) => `${file} cannot be read (line ${index + 1}: ${fault}). ${remedy}`;
      const parsed = (): unknown => {
        try {
          return JSON.parse(line);
        } catch (error) {
          throw badInput(complain('it is not JSON'), error);
        }
      };
      return line.trim() ? { as: (schema) => validated(schema, parsed(), complain) } : [];
    }) satisfies Line[];
}

/** A header that carries the format's version, and then rows. */
export function readHeadedLines<Header, Row>(
  file: string,
  header: z.ZodMiniType<Header>,
  row: z.ZodMiniType<Row>,
): { header: Header; rows: Row[] } {
  const remedy = 'If it is damaged, restore it from version control, or delete it and freeze again.';
  const [first, ...rest] = readLines(file, remedy);
  if (!first) throw badInput(`${file} is empty. ${remedy}`);
  return { header: first.as(header), rows: rest.map((line) => line.as(row)) };
}

/** All of it or none. */
export function writeLines(file: string, lines: readonly object[]): void {
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileAtomic.sync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  } catch (error) {
    const message = `${file} cannot be written (${messageOf(error)}), and is as it was.`;
    throw new FlipwordError('environment', message, { cause: error });
  }
}

// What an accepted model got right in a suite.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod/mini';
import { name } from '../../json';
import type { ModelSource } from '../../models/source';
import { formatVersion } from '../projectFile';
import { readHeadedLines, writeLines } from './lineFile';
import { type Yardstick, yardstickSchema } from './yardstick';

const BASELINE_VERSION = 1;

const headerSchema = z.strictObject({
  version: formatVersion(BASELINE_VERSION),
  model: name,
  yardstick: z.optional(yardstickSchema),
});
const rowSchema = z.strictObject({
  id: name,
  clean: z.literal([0, 1]),
  /** A digit for each. */
  variants: z.string().check(z.regex(/^[01]*$/)),
});

/** Whether a row was answered rightly, and then each of its variants. */
export type Marks = readonly boolean[];

export interface Baseline {
  model: string;
  yardstick?: Yardstick;
  /** By the row's id. */
  marks: ReadonlyMap<string, Marks>;
}

export function readBaseline(file: string): Baseline | undefined {
  if (!existsSync(file)) return undefined;
  const { header, rows } = readHeadedLines(file, headerSchema, rowSchema);
  const marksOf = (digits: string) => Array.from(digits, (digit) => digit === '1');
  return {
    model: header.model,
    yardstick: header.yardstick,
    marks: new Map(rows.map(({ id, clean, variants }) => [id, marksOf(`${clean}${variants}`)])),
  };
}

export function writeBaseline(file: string, { model, yardstick, marks }: Baseline): void {
  const rows = Array.from(marks, ([id, [clean, ...variants]]) => ({
    id,
    clean: Number(clean),
    variants: variants.map(Number).join(''),
  }));
  writeLines(file, [{ version: BASELINE_VERSION, model, yardstick }, ...rows]);
}

/** A model's name that is fit to commit: it has no absolute path, and none of a command's arguments or a URL's query. */
export function publicNameOf(source: ModelSource): string {
  const { name: typed } = source;
  if (/^[\w.-]+$/.test(typed)) return typed;
  const shortened = (file: string) =>
    /(^|:\s*)([/\\~]|[a-z]:)/i.test(typed) ? path.basename(file) : undefined;
  switch (source.kind) {
    case 'command':
      return `command:${path.basename(source.argv[0] ?? '')}`;
    case 'chat':
      return source.chatModel ?? new URL(source.url).host;
    case 'endpoint':
      return new URL(source.url).host;
    case 'fit':
      return `fit:${path.basename(source.file)}`;
    default:
      return ('folder' in source.location ? shortened(source.location.folder) : undefined) ?? typed;
  }
}

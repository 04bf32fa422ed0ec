// A frozen suite: rows with their variants, and all else that it takes to score them.
import { z } from 'zod/mini';
import type { Example } from '../../documents/dataSet';
import { defined } from '../../errors';
import { hashOf } from '../../installation';
import { name } from '../../json';
import { type Edit, spanAfter, variantOf } from '../../text/edits';
import { checksSchema } from '../caseSchema';
import { formatVersion } from '../projectFile';
import { readHeadedLines, writeLines } from './lineFile';

const SUITE_VERSION = 1;

const offset = z.int().check(z.nonnegative());
const count = z.int().check(z.positive());
const twoNames = z.tuple([z.string(), z.string()]);

/** What the user chose. Freezing again starts from these. Paths are from the project's folder. */
const choicesSchema = z.strictObject({
  file: name,
  cases: z.optional(name),
  prompt: z.optional(name),
  textColumn: z.optional(z.string()),
  labelColumn: z.optional(z.union([z.string(), z.literal(false)])),
  pair: z.optional(z.union([twoNames, z.literal(false)])),
  labelMap: z.optional(z.record(z.string(), name)),
  limit: z.optional(count),
  sample: z.optional(count),
  seed: offset,
  variants: count,
  rewordings: z.boolean(),
});

const headerSchema = z.strictObject({
  version: formatVersion(SUITE_VERSION),
  choices: choicesSchema,
  /** Hashes that tell when the file's rows, or the terms under which variants are drawn, have changed. */
  rowsHash: name,
  termsHash: name,
});

const rowSchema = z
  .strictObject({
    text: name,
    label: z.nullable(z.string()),
    field: z.string(),
    pair: z.optional(twoNames),
    fields: z.optional(z.record(z.string(), z.string())),
    values: z.optional(z.record(z.string(), z.unknown())),
    checks: z.optional(checksSchema),
    entities: z.optional(z.array(z.strictObject({ start: offset, end: offset, type: z.string() }))),
    isTagged: z.optional(z.boolean()),
    references: z.optional(z.array(z.string())),
    variants: z.array(z.strictObject({ kind: name, edits: z.array(z.tuple([offset, offset, z.string()])) })),
  })
  .check(
    z.refine(
      ({ text, variants }) =>
        variants.every(({ edits }) => edits.every(([start, end]) => start <= end && end <= text.length)),
      'an edit lies outside its text',
    ),
  );

export type SuiteChoices = z.infer<typeof choicesSchema>;
export type FrozenRow = z.infer<typeof rowSchema>;
export type FrozenVariant = FrozenRow['variants'][number];
export type RowContent = Omit<FrozenRow, 'variants'>;

export interface Suite {
  choices: SuiteChoices;
  rowsHash: string;
  termsHash: string;
  rows: FrozenRow[];
}

export function readSuite(file: string): Suite {
  const { header, rows } = readHeadedLines(file, headerSchema, rowSchema);
  // A merge may leave a row twice, and it is evidence only once.
  return { ...header, rows: distinct(rows) };
}

export function writeSuite(file: string, { choices, rowsHash, termsHash, rows }: Suite): void {
  const header = { version: SUITE_VERSION, choices: choicesSchema.parse(choices), rowsHash, termsHash };
  writeLines(file, [header, ...rows]);
}

export function contentOf(row: RowContent): RowContent {
  const { text, label, field, pair, fields, values, checks, entities, isTagged, references } = row;
  return { text, label, field, pair, fields, values, checks, entities, isTagged, references };
}

/** What a row asks and expects. A checkout's line endings are no part of that. */
export function contentKey({
  text,
  label,
  fields,
  values,
  checks,
  entities,
  references,
}: RowContent): string {
  const marked = entities?.map(({ start, end, type }) => [text.slice(start, end), type]);
  const content = [text, label, fields, values, checks?.map(({ type, value }) => [type, value])];
  return JSON.stringify([...content, marked, references], (_, value: unknown) =>
    typeof value === 'string' ? value.replaceAll('\r\n', '\n') : value,
  );
}

/** The first of each content. */
export function distinct<Row extends RowContent>(rows: readonly Row[]): Row[] {
  return Array.from(Map.groupBy(rows, contentKey).values(), ([first]) => defined(first));
}

/** What a baseline knows a row by. Committed files hold it, so it must never change. */
export function idOf(row: FrozenRow): string {
  return hashOf([contentKey(row), row.variants.map(({ edits }) => edits)]).slice(0, 16);
}

export function editsOf({ field }: RowContent, { kind, edits }: FrozenVariant): Edit[] {
  return edits.map(([start, end, replacement]) => ({ field, start, end, replacement, kind }));
}

/** The row, or one of its variants, as a model is asked it. */
export function exampleOf(row: RowContent, variant?: FrozenVariant): Example {
  const example = { ...contentOf(row), row: 0, span: { start: 0, end: row.text.length } };
  if (!variant) return example;
  const { text, edits } = variantOf(row.text, editsOf(row, variant));
  return {
    ...{ ...example, text, partOf: row.text },
    fields: row.fields && { ...row.fields, [row.field]: text },
    entities: row.entities?.map((entity) => ({ ...entity, ...spanAfter(entity, edits) })),
  };
}

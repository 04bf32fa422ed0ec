// The JSON files that a project keeps for Flipword. Users edit them too, so comments and layout survive a change.
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, type JSONPath, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod/mini';
import { lineNumberAt } from '../documents/lines';
import { badInput } from '../errors';
import { described, validated } from '../json';

export function formatVersion(version: number) {
  return described(
    z.literal(version, { error: 'this format needs a newer Flipword' }),
    'The format of this file.',
  );
}

export function parseProjectFile<T>(schema: z.ZodMiniType<T>, text: string, file: string): T {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    throw badInput(
      `${file} is not valid JSON (${printParseErrorCode(error.error)} on line ${lineNumberAt(text, error.offset)}). Correct that line.`,
    );
  }
  return validated(schema, value ?? {}, (fault) => `${file} has a mistake (${fault}). Correct that entry.`);
}

/** `text`, or a new file's if there is none. */
export function orNewFile(text: string, version: number): string {
  return text.trim() ? text : `{\n  "version": ${version}\n}\n`;
}

/** An undefined `value` removes what is at `path`. */
export function withValue(text: string, path: JSONPath, value: unknown, isArrayInsertion = false): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return applyEdits(text, modify(text, path, value, { isArrayInsertion, formattingOptions }));
}

/** With `entry` at the end of the list under `key`, unless it is there already. */
export function withEntry(text: string, key: string, entry: unknown): string {
  return indexOf(text, key, entry) < 0 ? withValue(text, [key, -1], entry, true) : text;
}

export function withoutEntry(text: string, key: string, entry: unknown): string {
  const index = indexOf(text, key, entry);
  return index < 0 ? text : withValue(text, [key, index], undefined);
}

function indexOf(text: string, key: string, entry: unknown): number {
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
  const list = (parse(text) as Record<string, unknown[] | undefined> | undefined)?.[key] ?? [];
  return list.findIndex((other) => isDeepStrictEqual(plain(other), plain(entry)));
}

/** What editors complete such a file from. */
export function jsonSchemaOf(schema: z.ZodMiniType, title: string): object {
  const json = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  return { ...json, title, allowComments: true, allowTrailingCommas: true };
}

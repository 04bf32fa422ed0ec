// The JSON files that a project keeps for Flipword. Users edit them too, so comments and layout survive a change.
import { isDeepStrictEqual } from 'node:util';
import {
  applyEdits,
  findNodeAtLocation,
  type Node,
  parseTree,
  type JSONPath,
  modify,
  parse,
  type ParseError,
  printParseErrorCode,
} from 'jsonc-parser';
import { z } from 'zod/mini';
import { lineNumberAt } from '../documents/lines';
import { badInput } from '../errors';
import { described, validated } from '../json';
import { withoutNodes } from './withoutNodes';

export function formatVersion(version: number) {
  return described(
    z.literal(version, {
      error: ({ input }) =>
        typeof input === 'number' ? 'this format needs a newer Flipword' : `write ${version}, without quotes`,
    }),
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

export function withValue(text: string, path: JSONPath, value: unknown, isArrayInsertion = false): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return applyEdits(text, modify(text, path, value, { isArrayInsertion, formattingOptions }));
}

/** An item of one of a file's lists. */
export interface Entry<T> {
  list: string;
  value: T;
  /** What makes two items the same. By default, all that they hold. */
  identityOf?: (value: T) => unknown;
}

/** With `entry` at the end of its list, unless it is there already. */
export function withEntry<T>(text: string, entry: Entry<T>): string {
  return nodeOf(text, entry) ? text : withValue(text, [entry.list, -1], entry.value, true);
}

export function withoutEntry<T>(text: string, entry: Entry<T>): string {
  const node = nodeOf(text, entry);
  return node ? withoutNodes(text, [node]) : text;
}

function nodeOf<T>(text: string, { list, value, identityOf = (whole) => whole }: Entry<T>): Node | undefined {
  const root = parseTree(text);
  const isSame = ({ offset, length }: Node) =>
    isDeepStrictEqual(identityOf(parse(text.slice(offset, offset + length)) as T), identityOf(value));
  return root && findNodeAtLocation(root, [list])?.children?.find(isSame);
}

/** What editors complete such a file from. */
export function jsonSchemaOf(schema: z.ZodMiniType, title: string): object {
  const json = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  return { ...json, title, allowComments: true, allowTrailingCommas: true };
}

import { writeFileSync } from 'node:fs';
import { type Node, parseTree } from 'jsonc-parser';
import type { Example } from '../documents/dataSet';
import { readTextFile } from '../documents/file';
import { lineNumberAt } from '../documents/lines';
import { badInput, defined } from '../errors';
import { inputOf } from '../models/model';
import type { Span } from '../text/spans';
import { casesSchema, type SavedCase } from './caseSchema';
import { parseProjectFile } from './projectFile';
import { withoutNodes } from './withoutNodes';

export interface Case extends SavedCase {
  /** The whole entry in the source. */
  span: Span;
}

/** `source` is the file's text, where an editor holds a newer one than the disk. */
export function readCases(file: string, source = readTextFile(file)): Case[] {
  return entriesOf(file, source).map(({ saved, node }) => ({
    ...saved,
    span: { start: node.offset, end: node.offset + node.length },
  }));
}

/** What a case asks, wherever it stands in the file and however it is marked. */
export function identityOf(saved: SavedCase): string {
  const { text, expected, file, model, original, before, after, variable, values, checks } = saved;
  return JSON.stringify([text, expected, file, model, original, before, after, variable, values, checks]);
}

/** `text` in the place of the example's, as a known failure. A prompt also needs the example's other variables. */
export function savedCaseOf(
  example: Omit<Example, 'record'>,
  { text, expected, file, model }: Pick<SavedCase, 'text' | 'expected' | 'file' | 'model'>,
  isPrompted: boolean,
): SavedCase {
  const { field, pair, fields, values, checks, partOf: original = example.text } = example;
  const [first, second] = inputOf(text, example);
  const others = Object.entries({ ...values, ...fields }).filter(([name]) => name !== field);
  return {
    ...{ text, expected, file, model },
    original: original === text ? undefined : original,
    ...(pair && (pair[0] === field ? { after: second } : { before: first })),
    ...(isPrompted && {
      variable: field,
      values: others.length > 0 ? Object.fromEntries(others) : undefined,
      checks,
    }),
    knownFailure: true,
  };
}

/** Removes the marks of `fixed`, and says how many. They are looked up afresh, since the file may have been edited. */
export function clearKnownFailures(file: string, fixed: readonly SavedCase[]): number {
  const source = readTextFile(file);
  const identities = new Set(fixed.map(identityOf));
  const marks = entriesOf(file, source)
    .filter(({ saved }) => saved.knownFailure && identities.has(identityOf(saved)))
    .map(({ node }) => defined(propertyOf(node, 'knownFailure')));
  if (marks.length > 0) writeFileSync(file, withoutNodes(source, marks));
  return marks.length;
}

function entriesOf(file: string, source: string): { saved: SavedCase; node: Node }[] {
  const { cases } = parseProjectFile(casesSchema, source, file);
  const root = parseTree(source);
  const nodes = propertyOf(root, 'cases')?.children?.[1]?.children ?? [];
  // A careless merge leaves these, and the later would silently hide the earlier.
  for (const object of [root, ...nodes]) {
    const repeat = object?.children?.find((property) => propertyOf(object, keyOf(property)) !== property);
    if (repeat) {
      throw badInput(
        `${file} has a second "${keyOf(repeat)}" on line ${lineNumberAt(source, repeat.offset)}. Keep one of them.`,
      );
    }
  }
  return cases.map((saved, index) => ({ saved, node: defined(nodes[index]) }));
}

function propertyOf(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.find((property) => keyOf(property) === key);
}

function keyOf(property: Node): string {
  return String(property.children?.[0]?.value);
}

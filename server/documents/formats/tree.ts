import { badInput, defined } from '../../errors';
import type { Span } from '../../text/spans';
import type { Cell, Change } from '../cells';
import { lineEndingAt, linePrefix } from '../lines';

/** Keys and list indexes, from the root. */
export type Path = readonly string[];

/** A JSON or YAML document: its plain value, and where each part of that is written. */
export interface Tree {
  source: string;
  value: unknown;
  spanAt: (path: Path) => Span;
  cellAt: (path: Path) => Cell;
  /** Whether a scalar is written without quotes, and so may be a number or a boolean. */
  isBare: (path: Path) => boolean;
  /** Adds `copy` to the list that holds `path`, just after it. */
  appendAfter: (path: Path, copy: string) => Change;
}

export function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return isContainer(value) && !Array.isArray(value);
}

export function valueAt(root: unknown, ...path: Path): unknown {
  let value = root;
  for (const key of path) value = isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** Empty where there is no list. */
export function listAt(root: unknown, ...path: Path): unknown[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : [];
}

/** Of a map, or the indexes of a list. Empty for anything else. */
export function keysAt(root: unknown, ...path: Path): string[] {
  const value = valueAt(root, ...path);
  return isContainer(value) ? Object.keys(value) : [];
}

/** What JSON and YAML read as other than text, unless it is in quotes. */
export const NUMBER_OR_BOOLEAN = /^(?:[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|true|false)$/i;

/** The value at `path` with real numbers and booleans, in place of their spelling. */
export function typedAt(tree: Tree, path: Path): unknown {
  const value = valueAt(tree.value, ...path);
  if (isContainer(value)) {
    const entries = Object.keys(value).map((key) => [key, typedAt(tree, [...path, key])] as const);
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }
  if (typeof value !== 'string' || !NUMBER_OR_BOOLEAN.test(value) || !tree.isBare(path)) return value;
  return /^[tf]/i.test(value) ? /^t/i.test(value) : Number(value);
}

export function scalarOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

/** Finds a parser's nodes by path. Each parent is indexed once, since it may hold every row of the file. */
export function nodeFinder<Node extends object>(root: Node, childrenOf: (node: Node) => [string, Node][]) {
  const indexes = new Map<Node, Map<string, Node>>();
  return (path: Path): Node =>
    path.reduce((node, key) => {
      if (!indexes.has(node)) indexes.set(node, new Map(childrenOf(node)));
      return defined(indexes.get(node)?.get(key));
    }, root);
}

export function notInList() {
  return badInput('The rows of this file are not items of one list, so add the row by hand.');
}

/** Adds an item to a list in brackets: on a line of its own, if `item` is on one. */
export function appendInBrackets(source: string, item: Span, copy: string): Change {
  const prefix = linePrefix(source, item.start);
  const isSpaced = prefix.endsWith(' ') || source.startsWith(', ', item.end);
  const space = prefix.trim() ? (isSpaced ? ' ' : '') : lineEndingAt(source, item.end) + prefix;
  return { start: item.end, end: item.end, replacement: `,${space}${copy}` };
}

import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { badInput, defined } from '../../errors';
import type { Span } from '../../text/spans';
import { applyChanges, type Cell, cellOfUnits, unitsAt } from '../cells';
import { MAX_DEPTH, TOO_DEEP } from '../limits';
import { countOf, lineNumberAt } from '../lines';
import { appendInBrackets, nodeFinder, notInList, type Path, type Tree } from './tree';

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
const BRACKETS = new RegExp(String.raw`${STRING}|[[\]{}]`, 'g');
const NOT_FINITE = new RegExp(`${STRING}|(NaN|-?Infinity)`, 'g');
const NUMBERS = new RegExp(String.raw`${STRING}|(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)`, 'g');
/** A number that JavaScript would spell another way, such as 1.0. */
const ODD_NUMBER = /[:,[]\s*-?(?:\d+\.\d*0\b|[\d.]+[eE]|[\d.]{17})/;

export function isTooDeep(json: string): boolean {
  if (countOf(json, '[') + countOf(json, '{') <= MAX_DEPTH) return false;
  let depth = 0;
  for (const [token] of json.matchAll(BRACKETS)) {
    if ((token === '[' || token === '{') && ++depth > MAX_DEPTH) return true;
    if (token === ']' || token === '}') depth--;
  }
  return false;
}

/** Python writes NaN for a missing value. It becomes an empty string of the same written length. */
function withoutNaN(json: string): string {
  if (!json.includes('NaN') && !json.includes('Infinity')) return json;
  return json.replace(NOT_FINITE, (token, word?: string) => (word ? '""'.padEnd(word.length) : token));
}

/** The quick way, without positions. Numbers keep their spelling. Throws on bad JSON. */
export function parseValue(json: string): unknown {
  const spelt = ODD_NUMBER.test(json)
    ? json.replace(NUMBERS, (token, number?: string) => (number ? `"${number}"` : token))
    : json;
  return JSON.parse(withoutNaN(spelt));
}

function parseNodes(json: string, isLenient: boolean) {
  const errors: ParseError[] = [];
  const options = { disallowComments: !isLenient, allowTrailingComma: isLenient };
  const root = parseTree(withoutNaN(json.replace(/^\uFEFF/, ' ')), errors, {
    ...options,
    allowEmptyContent: true,
  });
  const [fault] = errors.map(({ error, offset }) => ({
    offset,
    reason: printParseErrorCode(error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase(),
  }));
  return { root, fault };
}

export function describeFault(json: string): string {
  const { fault } = parseNodes(json, false);
  return fault ? `${fault.reason} at character ${fault.offset + 1}` : 'invalid character';
}

/** The JSON in `span` of `source`. Comments and trailing commas are let through, as hand-kept files have them. */
export function jsonTree(source: string, span: Span = { start: 0, end: source.length }): Tree {
  const json = source.slice(span.start, span.end);
  if (isTooDeep(json)) throw badInput(`It ${TOO_DEEP}`);
  const { root = { type: 'null', offset: 0, length: 0 } satisfies Node, fault } = parseNodes(json, true);
  if (fault)
    throw badInput(
      `It is not valid JSON (${fault.reason} on line ${lineNumberAt(json, fault.offset)}). Mend that.`,
    );

  const valueOf = (node: Node): unknown => {
    if (node.type === 'array') return node.children?.map(valueOf);
    if (node.type !== 'object')
      return node.type === 'number' ? json.slice(node.offset, node.offset + node.length) : node.value;
    return Object.fromEntries(childrenOf(node).map(([key, child]) => [key, valueOf(child)]));
  };
  const nodeAt = nodeFinder(root, childrenOf);
  const spanAt = (path: Path) => {
    const { offset, length } = nodeAt(path);
    return { start: span.start + offset, end: span.start + offset + length };
  };
  return {
    source,
    value: valueOf(root),
    spanAt,
    cellAt: (path) => cellAt(source, spanAt(path)),
    isBare: (path) => nodeAt(path).type !== 'string',
    appendAfter(path, copy) {
      if (nodeAt(path).parent?.type !== 'array') throw notInList();
      return appendInBrackets(source, spanAt(path), copy);
    },
  };
}

function childrenOf({ type, children = [] }: Node): [string, Node][] {
  return children.map((child, index) =>
    type === 'array'
      ? [String(index), child]
      : [String(child.children?.[0]?.value), defined(child.children?.[1])],
  );
}

function cellAt(source: string, span: Span): Cell {
  const written = source.slice(span.start, span.end);
  if (!written.startsWith('"')) {
    return {
      units: unitsAt(source, span),
      rewrite: (changes) => [[{ ...span, replacement: JSON.stringify(applyChanges(written, changes)) }]],
    };
  }
  const escape = (text: string) => {
    const escaped = JSON.stringify(text).slice(1, -1);
    // Python escapes all but ASCII, unless told not to.
    const isAscii = !/[^\0-~]/.test(source) && /\\u(?!00[0-7])/.test(source);
    return isAscii
      ? escaped.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      : escaped;
  };
  return cellOfUnits(unitsAt(source, { start: span.start + 1, end: span.end - 1 }, /\\u.{4}|\\./g), escape);
}

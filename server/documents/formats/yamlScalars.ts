import type { Scalar } from 'yaml';
import type { Span } from '../../text/spans';
import { applyChanges, type Cell, cellOfUnits, type Change, unitsAt } from '../cells';
import { countOf, lineEndingAt } from '../lines';

/** Line breaks with the space around them. One reads as a space, and several as one break fewer. */
const FOLD = String.raw`(?<![ \t])[ \t]*(?:\r?\n[ \t]*)+|(?:\r?\n[ \t]*)+`;
const IN_PLAIN = new RegExp(FOLD, 'g');
const IN_SINGLE_QUOTES = new RegExp(`''|${FOLD}`, 'g');
const IN_DOUBLE_QUOTES = new RegExp(
  String.raw`\\(?:x..|u.{4}|U.{8}|\r?\n[ \t]*|.)|(?<=\\[ \t])[ \t]+(?:\r?\n[ \t]*)+|${FOLD}`,
  'g',
);
/** Unquoted, other readers would take these for something other than text. */
const NOT_PLAIN = /^(?:y|n|yes|no|on|off|true|false|[-+.]?\d[\w.:+-]*)$/i;

/** A scalar keeps its style if that can hold the new text, and else gets double quotes, which hold anything. */
export function scalarCell(source: string, scalar: Scalar, span: Span): Cell {
  const value = String(scalar.value);
  const { units, rewrite } = styledCell(source, scalar, span, value);
  return {
    units,
    rewrite(changes) {
      const text = applyChanges(value, changes);
      const quoted = [{ ...span, replacement: JSON.stringify(text) }];
      const needsQuotes =
        (scalar.type === 'PLAIN' && NOT_PLAIN.test(text)) ||
        changes.some(({ replacement }) => /[^\n\P{Cc}]/u.test(replacement) && scalar.type === 'PLAIN');
      if (needsQuotes) return [quoted];
      const literal = scalar.type?.startsWith('BLOCK') ? [[literalBlock(source, span, text)]] : [];
      return [...rewrite(changes), ...literal, quoted];
    },
  };
}

/** A block that cannot be changed in place, such as a folded one that gains a line, stays fit to read as a literal one. */
function literalBlock(source: string, span: Span, text: string): Change {
  const [, comment = '', indent = ''] =
    /^\S+(.*)(?:\r?\n *)*?\r?\n( *)\S/.exec(source.slice(span.start, span.end)) ?? [];
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line && indent + line);
  const header = `|${text.endsWith('\n') ? '' : '-'}${comment}`;
  return { ...span, replacement: [header, ...lines].join(lineEndingAt(source, span.start)) };
}

function styledCell(source: string, { type, range }: Scalar, span: Span, value: string): Cell {
  const inQuotes = { start: span.start + 1, end: span.end - 1 };
  switch (type) {
    case 'QUOTE_DOUBLE':
      return cellOfUnits(unitsAt(source, inQuotes, IN_DOUBLE_QUOTES, lengthOf), (text) =>
        JSON.stringify(text).slice(1, -1),
      );
    case 'QUOTE_SINGLE':
      return cellOfUnits(unitsAt(source, inQuotes, IN_SINGLE_QUOTES, lengthOf), (text) =>
        text.replaceAll("'", "''"),
      );
    case 'BLOCK_LITERAL':
    case 'BLOCK_FOLDED':
      return blockCell(
        source,
        { start: source.indexOf('\n', span.start) + 1, end: range?.[1] ?? span.end },
        value,
      );
    default:
      return cellOfUnits(unitsAt(source, span, IN_PLAIN, lengthOf));
  }
}

/** How many UTF-16 units an escape or a fold stands for. */
function lengthOf(written: string): number {
  if (/^\\[\r\n]/.test(written)) return 0;
  if (written.startsWith('\\U')) return parseInt(written.slice(2), 16) > 0xffff ? 2 : 1;
  return Math.max(1, countOf(written, '\n') - 1);
}

/** In a block, a line break and the indentation after it are one unit, and all else is as written. */
function blockCell(source: string, body: Span, value: string): Cell {
  const written = source.slice(body.start, body.end);
  const indentOf = (text: string) => /^ *(?=[^ \r\n])/m.exec(text)?.[0].length ?? 0;
  const indent = indentOf(written) - indentOf(value);
  const start = body.start + Math.min(indent, written.search(/[^ ]|$/));
  const units = unitsAt(source, { start, end: body.end }, new RegExp(String.raw`\r?\n {0,${indent}}`, 'g'));

  // Folding drops the first break of several.
  let next = 0;
  const isBreak = (unit?: Span) => unit && source.slice(unit.start, unit.end).includes('\n');
  const kept = Array.from({ length: value.length }, (_, index) => {
    while (!' \n'.includes(value.charAt(index)) && isBreak(units[next])) next++;
    return units[next++] ?? { start: body.end, end: body.end };
  });
  const lineBreak = lineEndingAt(source, body.start) + ' '.repeat(indent);
  return cellOfUnits(kept, (text) => text.replaceAll('\n', lineBreak));
}

import { applyEdits, createScanner, type Edit, type Node } from 'jsonc-parser';
import { linePrefix } from '../documents/lines';

/**
 * JSON `text` without these properties of its tree, at most one to an object. jsonc-parser's own removal takes
 * the comments beside a property with it, and lays its line out afresh.
 */
export function withoutProperties(text: string, properties: readonly Node[]): string {
  return applyEdits(
    text,
    properties.flatMap((property) => removalsOf(text, property)),
  );
}

function removalsOf(text: string, property: Node): Edit[] {
  const removal = (start: number, end: number) => ({ offset: start, length: end - start, content: '' });
  const siblings = property.parent?.children ?? [];
  const comma = commaAfter(text, property) ?? commaAfter(text, siblings[siblings.indexOf(property) - 1]);
  const isCommaNext = comma === endOf(property);
  const commas = comma === undefined || isCommaNext ? [] : [removal(comma, comma + 1)];

  const start = property.offset;
  const end = endOf(property) + Number(isCommaNext);
  const before = linePrefix(text, start);
  if (before.trim()) return [...commas, removal(start - (before.length - before.trimEnd().length), end)];
  const [gap = '', lineBreak] = /^[ \t]*(\r\n?|\n)?/.exec(text.slice(end)) ?? [];
  return [...commas, removal(lineBreak ? start - before.length : start, end + gap.length)];
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === ',' ? offset : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

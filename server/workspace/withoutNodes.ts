import { applyEdits, createScanner, type Edit, type Node } from 'jsonc-parser';
import { linePrefix } from '../documents/lines';

/**
 * JSON `text` without these properties or list items, at most one to a parent. jsonc-parser's own removal takes
 * the comments beside a node with it, and lays its line out afresh.
 */
export function withoutNodes(text: string, nodes: readonly Node[]): string {
  return applyEdits(
    text,
    nodes.flatMap((node) => removalsOf(text, node)),
  );
}

function removalsOf(text: string, node: Node): Edit[] {
  const removal = (start: number, end: number) => ({ offset: start, length: end - start, content: '' });
  const siblings = node.parent?.children ?? [];
  const comma = commaAfter(text, node) ?? commaAfter(text, siblings[siblings.indexOf(node) - 1]);
  const isCommaNext = comma === endOf(node);
  const commas = comma === undefined || isCommaNext ? [] : [removal(comma, comma + 1)];

  const start = node.offset;
  const end = endOf(node) + Number(isCommaNext);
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

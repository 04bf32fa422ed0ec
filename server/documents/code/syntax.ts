import type { SyntaxNode, Tree } from '@lezer/common';
import { contains, type Span } from '../../text/spans';

export function spanOf({ from, to }: { from: number; to: number }): Span {
  return { start: from, end: to };
}

/** The innermost node with one of these names that holds the selection. A cursor at its edge counts. */
export function nodeAround(tree: Tree, selection: Span, names: string[]): SyntaxNode | undefined {
  let innermost: SyntaxNode | undefined;
  tree.iterate({
    from: selection.start,
    to: selection.end,
    enter(node) {
      if (names.includes(node.name) && contains(spanOf(node), selection)) innermost = node.node;
    },
  });
  return innermost;
}

/** What lies between a node's quotes, or nothing if it is not closed. `opening` ends with `quote`. */
export function betweenQuotes(
  node: SyntaxNode,
  source: string,
  opening: string,
  quote: string,
): Span | undefined {
  const inside = { start: node.from + opening.length, end: node.to - quote.length };
  const isClosed = inside.start <= inside.end && source.startsWith(quote, inside.end);
  return isClosed && !node.lastChild?.type.isError && (node.lastChild?.to ?? 0) <= inside.end
    ? inside
    : undefined;
}

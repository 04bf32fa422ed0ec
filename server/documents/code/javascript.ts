import type { SyntaxNode } from '@lezer/common';
import { decode, decodeAround, type Decoded } from './decoded';
import { JAVASCRIPT_ESCAPES, REFERENCES } from './escapes';
import { interpolationOf } from './placeholders';
import { betweenQuotes } from './syntax';

export const JAVASCRIPT_STRINGS = ['String', 'TemplateString', 'JSXAttributeValue'];

/** The value of a string node, or nothing for an unfinished one or any other node. Lines must end in LF. */
export function javascriptValueOf(node: SyntaxNode, source: string): Decoded | undefined {
  if (!JAVASCRIPT_STRINGS.includes(node.name)) return undefined;
  const quote = source.charAt(node.from);
  const inside = betweenQuotes(node, source, quote, quote);
  if (!inside) return undefined;
  if (node.name === 'JSXAttributeValue') return decode(source, inside, REFERENCES);
  const tag = node.matchContext(['TaggedTemplateExpression']) ? node.prevSibling : null;
  const isRaw = tag && source.slice(tag.from, tag.to) === 'String.raw';
  return decodeAround(
    source,
    inside,
    node.getChildren('Interpolation').map((expression) => interpolationOf(expression, source)),
    isRaw ? undefined : JAVASCRIPT_ESCAPES,
  );
}

import type { SyntaxNode } from '@lezer/common';
import { decodeAround, type Decoded, joined } from './decoded';
import { PYTHON_BYTES_ESCAPES, PYTHON_ESCAPES, withRule } from './escapes';
import { interpolationOf } from './placeholders';
import { betweenQuotes } from './syntax';

export const PYTHON_STRINGS = ['String', 'FormatString', 'ContinuedString'];

/** The value of a string node, or nothing for an unfinished one or any other node. Lines must end in LF. */
export function pythonValueOf(node: SyntaxNode, source: string): Decoded | undefined {
  if (!PYTHON_STRINGS.includes(node.name)) return undefined;
  if (node.name === 'ContinuedString') {
    const parts = [...node.getChildren('String'), ...node.getChildren('FormatString')]
      .sort((a, b) => a.from - b.from)
      .map((part) => pythonValueOf(part, source));
    return parts.every((part) => part !== undefined) ? joined(parts) : undefined;
  }
  const [opening = '', prefix = '', quote = ''] =
    /^(\w*)("""|'''|"|')/.exec(source.slice(node.from, node.to)) ?? [];
  const inside = betweenQuotes(node, source, opening, quote);
  if (!inside) return undefined;
  const cooked = /b/i.test(prefix) ? PYTHON_BYTES_ESCAPES : PYTHON_ESCAPES;
  const escapes = /r/i.test(prefix) ? undefined : cooked;
  return decodeAround(
    source,
    inside,
    node.getChildren('FormatReplacement').map((field) => interpolationOf(field, source)),
    node.name === 'FormatString' ? withRule(escapes, /\{\{|\}\}/, (braces) => braces.charAt(0)) : escapes,
  );
}

import type { SyntaxNode } from '@lezer/common';
import type { Span } from '../../text/spans';
import { asEntity, decode, decodeAround, type Decoded, placedIn, spanInText } from './decoded';
import { REFERENCES } from './escapes';
import { spanOf } from './syntax';

const SYNTAX = /Mark$|^(?:TaskMarker|Image|HTMLTag|Comment)$/;

/** A block as it reads when rendered, on one line. */
export function proseOf(block: SyntaxNode, source: string): Decoded {
  const exceptions: (Span & { meaning?: Decoded })[] = [];
  const linkEnds = new Map<number, number>();
  let position = block.from;
  const replace = (span: Span, meaning?: Decoded) => {
    exceptions.push({ ...span, meaning });
    position = span.end;
  };
  block.cursor().iterate(({ node, name, from, to }) => {
    if (from < position) return false;
    if (name === 'Link') {
      const [opening, closing] = node.getChildren('LinkMark');
      // Brackets that lead nowhere, as in [sic], are text.
      if (opening && closing && closing.to < to) {
        replace(spanOf(opening));
        linkEnds.set(closing.from, to);
      }
    } else if (name === 'LinkMark' && node.matchContext(['Link'])) {
      const end = linkEnds.get(from);
      if (end) replace({ start: from, end });
    } else if (name === 'InlineCode') replace(spanOf(node), asEntity(inlineCodeOf(node, source), 'code'));
    else if (name === 'Escape' || name === 'HardBreak')
      replace(spanOf(node), decode(source, { start: to - 1, end: to }));
    else if (name === 'HTMLTag' && /^<br\b/i.test(source.slice(from, to)))
      replace(spanOf(node), { text: ' ', units: [spanOf(node)], entities: [] });
    else if (SYNTAX.test(name)) replace(spanOf(node));
    return true;
  });
  return onOneLine(decodeAround(source, spanOf(block), exceptions, REFERENCES));
}

export function inlineCodeOf(code: SyntaxNode, source: string): Decoded {
  const inside = { start: code.firstChild?.to ?? code.from, end: code.lastChild?.from ?? code.to };
  return onOneLine(decodeAround(source, inside, code.getChildren('QuoteMark').map(spanOf)));
}

function onOneLine(decoded: Decoded): Decoded {
  const { text } = decoded;
  const filled = { start: text.length - text.trimStart().length, end: text.trimEnd().length };
  const line = decode(text, filled, { pattern: /[ \t\n]+/g, meaningOf: () => ' ' });
  const entities = decoded.entities.map(({ type, ...span }) => ({ type, ...spanInText(line, span) }));
  return placedIn(decoded, { ...line, entities });
}

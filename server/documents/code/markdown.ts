import type { SyntaxNode, Tree } from '@lezer/common';
import { GFM, parser } from '@lezer/markdown';
import { contains, type Span, spansOf } from '../../text/spans';
import { spanOfUnits } from '../cells';
import { lineAround } from '../lines';
import { decode, type Decoded, joined, placedIn, sliced, spanInText } from './decoded';
import { inlineCodeOf, proseOf } from './markdownProse';
import { stringAt } from './stringAt';
import { nodeAround, spanOf } from './syntax';

const markdown = parser.configure(GFM);

const PROSE_BLOCK = /^(?:Paragraph|Task|TableCell|(?:ATX|Setext)Heading\d)$/;
/** After a digit, a straight quote means inches. */
const QUOTATION = /(?<![\p{L}\p{N}])"[^"]+"|“[^“”]+”/gu;

const FENCE_NAMES: [RegExp, languageId: string][] = [
  [/^(?:i?python\d?|py|pycon)$/, 'python'],
  [/^(?:[cm]?js|jsx)$/, 'javascript'],
  [/^[cm]?ts$/, 'typescript'],
  [/^tsx$/, 'typescriptreact'],
  [/^(?:(?:ba|z)?sh|shell|console)$/, 'shellscript'],
  [/^(?:text|txt)$/, 'plaintext'],
];

/** The string, inline code or quotation that holds the selection. Failing that, a cursor means its block. */
export function markdownAt(source: string, selection: Span): Decoded | undefined {
  const tree = markdown.parse(source);
  const code = nodeAround(tree, selection, ['FencedCode', 'CodeBlock', 'InlineCode']);
  if (code)
    return code.name === 'InlineCode' ? inlineCodeOf(code, source) : inCodeBlock(code, source, selection);

  const block = blockOnLine(tree, lineAround(source, selection.start), selection.start);
  if (!block) return undefined;
  const prose = proseOf(block, source);
  const quotation = spansOf(prose.text, QUOTATION).find((span) =>
    contains(spanOfUnits(prose.units, span), selection),
  );
  if (quotation) return sliced(prose, { start: quotation.start + 1, end: quotation.end - 1 });
  return selection.start === selection.end ? prose : undefined;
}

function inCodeBlock(block: SyntaxNode, source: string, selection: Span): Decoded | undefined {
  // In a list or a quote, the code is in pieces, between indents and marks.
  const pieces = block.getChildren('CodeText').map(spanOf);
  const lines = { start: pieces[0]?.start ?? 0, end: pieces.at(-1)?.end ?? -1 };
  if (!contains(lines, selection)) return undefined;
  const code = joined(pieces.map((piece) => decode(source, piece)));
  const value = stringAt(code.text, languageOf(block, source), spanInText(code, selection));
  return value && placedIn(code, value);
}

function languageOf(block: SyntaxNode, source: string): string {
  const info = block.getChild('CodeInfo');
  const name = (info && /\w+/.exec(source.slice(info.from, info.to))?.[0].toLowerCase()) ?? '';
  return FENCE_NAMES.find(([names]) => names.test(name))?.[1] ?? name;
}

/** A cursor on a bullet, or in a cell's padding, is beside its block. */
function blockOnLine(tree: Tree, line: Span, offset: number): SyntaxNode | undefined {
  const blocks: SyntaxNode[] = [];
  let cell = line;
  tree.iterate({
    from: line.start,
    to: line.end,
    enter({ name, node, from, to }) {
      if (PROSE_BLOCK.test(name)) blocks.push(node);
      if (name !== 'TableDelimiter' || from === line.start || to === line.end) return;
      if (to <= offset) cell = { ...cell, start: to };
      else if (from < cell.end) cell = { ...cell, end: from };
    },
  });
  return blocks.find(({ from, to }) => from <= cell.end && cell.start <= to);
}

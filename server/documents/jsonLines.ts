import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Cell, filledLines, type Table } from './records';

/** One JSON object a line, whose strings, numbers and booleans are the columns. A bare string is a text. */
export function readJsonLines(source: string): Table {
  const columns = new Set<string>();
  const records = filledLines(source).map(({ text, start, end }) => {
    const parsed = parseLine(text, start);
    if ('cells' in parsed) for (const column of parsed.cells.keys()) columns.add(column);
    return { span: { start, end }, ...parsed };
  });
  return { columns: [...columns], records };
}

function parseLine(line: string, lineStart: number): { cells: Map<string, Cell> } | { fault: string } {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(line, errors, { disallowComments: true });
  } catch {
    return { fault: 'is nested too deeply. Flatten it.' };
  }
  const [error] = errors;
  if (error) {
    const reason = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    return {
      fault: `is not valid JSON (${reason} at character ${error.offset + 1}). Write one whole object a line.`,
    };
  }

  const cellOf = ({ type, value, offset, length }: Node): Cell =>
    type === 'string'
      ? { value: String(value), start: lineStart + offset + 1, escaping: 'json' }
      : { value: line.slice(offset, offset + length), start: lineStart + offset, escaping: 'none' };
  if (root?.type === 'string') return { cells: new Map([['text', cellOf(root)]]) };
  if (root?.type !== 'object') return { fault: 'is not a JSON object. Write one such as {"text": "…"}.' };

  const cells = new Map<string, Cell>();
  for (const { children: [key, value] = [] } of root.children ?? []) {
    if (key && value && ['string', 'number', 'boolean'].includes(value.type))
      cells.set(String(key.value), cellOf(value));
  }
  return { cells };
}

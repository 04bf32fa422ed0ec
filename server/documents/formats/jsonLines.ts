import { sampleOf } from '../columns';
import { MAX_ROW_LENGTH, TOO_DEEP, tooLong } from '../limits';
import { filledLines, lineByLine } from '../lines';
import type { LineLayout } from '../records';
import { describeFault, isTooDeep, jsonTree, parseValue } from './json';
import { layoutOf, recordOf } from './nestedRecords';
import type { Row } from './shapes';

/** One line closes a value and the next opens one, with no comma between: no JSON document does that. */
export function isJsonLines(start: string): boolean {
  return /^\s*[[{][^\r\n]*[\]}][ \t]*[\r\n]\s*[[{]/.test(start);
}

/** Whether a file named as JSON lines is an indented document, or one list of objects. */
export function isOneDocument(start: string): boolean {
  return /^\s*(?:[[{][ \t]*[\r\n]|\[\s*\{)/.test(start) && !isJsonLines(start);
}

/** One JSON value a line. */
export function readJsonLines(head: string): LineLayout {
  const rows = sampleOf(filledLines(head)).map(({ text }) => rowOf(text));
  const { shape, ...layout } = layoutOf(rows.filter((row) => typeof row !== 'string'));
  const newSplitter = lineByLine(({ text, start, end }) => {
    const row = rowOf(text);
    const span = { start, end };
    if (typeof row === 'string') return { span, fault: row };
    return recordOf(row, shape, span, (source) => jsonTree(source, span));
  });
  return { ...layout, format: shape.format ?? 'JSON lines', isRecognised: true, newSplitter };
}

const ROOT: Row['path'] = [];

/** The row, or what is wrong with it. */
function rowOf(line: string): Row | string {
  if (line.length > MAX_ROW_LENGTH) return `has ${tooLong(line.length, MAX_ROW_LENGTH)}`;
  if (isTooDeep(line)) return TOO_DEEP;
  try {
    return { path: ROOT, value: parseValue(line) };
  } catch {
    return `is not valid JSON (${describeFault(line)}). Write one whole object a line.`;
  }
}

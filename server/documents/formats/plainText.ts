import { plainCell } from '../cells';
import { lineByLine } from '../lines';
import type { LineLayout } from '../records';

/** One example a line. */
export function readPlainText(): LineLayout {
  const newSplitter = lineByLine(({ text, start, end }) => ({
    span: { start, end },
    get: () => text,
    cellOf: (_, source) => plainCell(source, { start, end }),
  }));
  return { format: 'plain text', isRecognised: false, columns: ['text'], newSplitter };
}

import { filledLines, type Table } from './records';

/** One example a line. */
export function readPlainText(source: string): Table {
  const records = filledLines(source).map(({ text, start, end }) => ({
    span: { start, end },
    cells: new Map([['text', { value: text, start, escaping: 'none' as const }]]),
  }));
  return { columns: ['text'], records };
}

import type { Span } from '../text/spans';

/** One value of a file, decoded, and where it is written. */
export interface Cell {
  value: string;
  /** The source offset of the value's first character, past any opening quote. */
  start: number;
  escaping: 'none' | 'doubled-quotes' | 'json';
}

/** One row of a file: its cells by column name, or why it cannot be read. */
export type RawRecord = { span: Span } & ({ cells: Map<string, Cell> } | { fault: string });

export interface Table {
  columns: string[];
  records: RawRecord[];
}

/** The source offset of each UTF-16 unit of the cell's value, and then of its end. */
export function sourceOffsets(source: string, { value, start, escaping }: Cell): number[] {
  const offsets = [start];
  for (let position = start; offsets.length <= value.length; offsets.push(position)) {
    if (escaping === 'json' && source[position] === '\\') position += source[position + 1] === 'u' ? 6 : 2;
    else position += escaping === 'doubled-quotes' && source[position] === '"' ? 2 : 1;
  }
  return offsets;
}

/** The lines that are not blank, without the white space around them. */
export function filledLines(source: string): (Span & { text: string })[] {
  return Array.from(source.matchAll(/\S[^\r\n]*/g), ({ index, 0: line }) => {
    const text = line.trimEnd();
    return { text, start: index, end: index + text.length };
  });
}

import { cellWithoutMarks, type Mark, plainCell, withoutMarks } from '../cells';
import { filledLines, type Line, lineByLine } from '../lines';
import type { LineLayout, RawRecord } from '../records';

const PREFIX = '__label__';
/** A run of labels and the space after it. The files of Zhang et al. part it from the text with " , ". */
const LABELS = /(?<!\S)(?:__label__\S+\s*)+(?:, +)?/g;

/** Some rows may be unlabelled, and notes may mention a label. */
export function isFastText(head: string): boolean {
  const lines = filledLines(head);
  const labelled = lines.filter(({ text }) => text.search(LABELS) >= 0);
  return labelled.length > lines.length / 3 || labelled.some(({ text }) => /^__label__\S+\s+\S/.test(text));
}

/** One example a line, with `__label__` words anywhere in it. */
export function readFastText(): LineLayout {
  return {
    format: 'fastText',
    isRecognised: true,
    columns: ['text', 'label'],
    defaults: { textColumn: 'text', labelColumn: 'label' },
    newSplitter: lineByLine(recordOf),
  };
}

function recordOf({ text: line, start, end }: Line): RawRecord {
  const labels: string[] = [];
  const marks = Array.from(line.matchAll(LABELS), ({ index, 0: run }): Mark => {
    for (const word of run.split(/\s+/)) if (word.startsWith(PREFIX)) labels.push(word.slice(PREFIX.length));
    const isLast = index + run.length === line.length;
    return {
      start: isLast ? line.slice(0, index).trimEnd().length : index,
      end: index + run.length,
      opens: isLast,
    };
  });
  const text = withoutMarks(line, marks);
  const span = { start, end };
  return {
    span,
    get: (column) => (column === 'text' ? text : labels.length > 0 ? labels : undefined),
    cellOf: (_, source) => cellWithoutMarks(plainCell(source, span), marks),
  };
}

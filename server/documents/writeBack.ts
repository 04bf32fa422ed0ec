import { badInput, defined, FlipwordError } from '../errors';
import { overlaps, type Span } from '../text/spans';
import { applyChanges, type Change, shifted } from './cells';
import type { ColumnChoice } from './columns';
import { cellOf, type DataSet, type Example, parseDataSet } from './dataSet';
import { lineEndingAt } from './lines';
import { viewedFormat } from './reader';
import type { SoundRecord } from './records';

/** Edits of the example's text, in order and apart, as in a `Variant`. A bare text would not say where the marks go. */
interface Edited {
  edits: Change[];
}

/** The change to the source that gives the example's row the variant's text. */
export function replaceText(dataSet: DataSet, example: Example, variant: Edited): Change {
  return write(dataSet, example, variant, false);
}

/** The change to the source that adds a row after the example's, the same in all but the text. */
export function insertRow(dataSet: DataSet, example: Example, variant: Edited): Change {
  return write(dataSet, example, variant, true);
}

export function writableRecord({ format, readAs }: DataSet, { record }: Example): SoundRecord {
  if (!readAs || !record) throw badInput('This text is not a row of a data file, so edit it by hand.');
  if (viewedFormat(readAs.fileName))
    throw badInput(
      `${format} files are read-only in Flipword. Save the rows as CSV or JSON lines to edit them.`,
    );
  return record;
}

/** Whether the file's rows, after `change`, have the `expected` summaries. */
export function readsAs(
  { source, readAs, brokenRows }: DataSet,
  change: Change,
  columns: ColumnChoice,
  expected: string[],
  summarise: (row: Example) => string,
): boolean {
  const { fileName, choice } = defined(readAs);
  try {
    const read = parseDataSet(applyChanges(source, [change]), fileName, { ...choice, ...columns });
    return (
      read.brokenRows.length === brokenRows.length &&
      read.examples.length === expected.length &&
      read.examples.every((row, index) => summarise(row) === expected[index])
    );
  } catch (error) {
    if (error instanceof FlipwordError) return false;
    throw error;
  }
}

/** Takes the first spelling with which the whole file reads back as it should, so no format can be damaged. */
function write(dataSet: DataSet, example: Example, { edits }: Edited, isNewRow: boolean): Change {
  const { source, format } = dataSet;
  const { span, field, text, entities = [], partOf = text, partStart = 0 } = example;
  const record = writableRecord(dataSet, example);
  const entity = entities.find((marked) => edits.some((edit) => overlaps(edit, marked)));
  if (entity)
    throw badInput(`"${text.slice(entity.start, entity.end)}" is marked as an entity, so edit it by hand.`);

  const newText = applyChanges(
    partOf,
    edits.map((edit) => shifted(edit, partStart)),
  );
  const expected = dataSet.examples.flatMap((other) => {
    const old = summaryOf(other, other.pair ? other.fields?.[field] : other.text);
    if (other.row !== example.row) return [old];
    return [...(isNewRow ? [old] : []), summaryOf(other, newText)];
  });
  const choice = { textColumn: field, pair: dataSet.pair ?? null };
  const readsBack = (change: Change) => readsAs(dataSet, change, choice, expected, (read) => summaryOf(read));

  const { append = onNextLine } = record;
  const written = cellOf(source, example)
    .rewrite(edits)
    .map((changes) => (isNewRow ? append(changedWithin(source, span, changes)) : merged(source, changes)))
    .find(readsBack);
  if (written) return written;
  throw badInput(`This ${format} file cannot hold ${obstacleIn(newText)} here. Edit the row by hand.`);

  function onNextLine(copy: string): Change {
    return { start: span.end, end: span.end, replacement: lineEndingAt(source, span.end) + copy };
  }
}

/** Changes that are in order and apart, as one. */
export function merged(source: string, changes: Change[]): Change {
  const whole = { start: changes[0]?.start ?? 0, end: changes.at(-1)?.end ?? 0 };
  return { ...whole, replacement: changedWithin(source, whole, changes) };
}

function changedWithin(source: string, { start, end }: Span, changes: Change[]): string {
  return applyChanges(
    source.slice(start, end),
    changes.map((change) => shifted(change, -start)),
  );
}

/** A row's text, and the words and types of its entities. */
export function summaryOf({ text, entities = [] }: Example, textInstead = text): string {
  return [textInstead, ...entities.map(({ type, start, end }) => `${text.slice(start, end)}\0${type}`)].join(
    '\0',
  );
}

function obstacleIn(text: string): string {
  if (!text.trim()) return 'an empty text';
  if (/[\r\n]/.test(text)) return 'a line break';
  if (text.includes('\t')) return 'a tab';
  return text === text.trim() ? 'this text' : 'a space at the edge of a text';
}

import { badInput, defined, FlipwordError } from '../errors';
import { escapeRegExp, overlaps, type Span, spansOf } from '../text/spans';
import { applyChanges, type Change, shifted, spanOfUnits } from './cells';
import type { ColumnChoice } from './columns';
import { cellOf, type DataSet, type Example, parseDataSet } from './dataSet';
import { lineEndingAt } from './lines';
import { viewedFormat } from './reader';
import type { SoundRecord } from './records';

/** Each costs a reading of the whole file. */
const MAX_PLACES_TRIED = 5;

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

/** The change to the source that gives the example's row another label. */
export function replaceLabel(dataSet: DataSet, example: Example, label: string): Change {
  const { source, labelColumn, format } = dataSet;
  const record = writableRecord(dataSet, example);
  const { span, label: old } = example;
  const cannot = badInput(`This label cannot be changed on its own in this ${format} file. Edit it by hand.`);
  if (typeof labelColumn !== 'string' || old === null) throw cannot;

  // A list of labels has no cell, so the old label is looked for in the row.
  const written = record.get(labelColumn);
  const cell = typeof written === 'string' ? record.cellOf(labelColumn, source) : undefined;
  const inCell = { start: 0, end: cell?.units.length ?? 0, replacement: label };
  const places = cell
    ? [spanOfUnits(cell.units, inCell)]
    : spansOf(source.slice(span.start, span.end), new RegExp(escapeRegExp(old), 'g')).map((place) =>
        shifted(place, span.start),
      );
  const bare = places.slice(0, MAX_PLACES_TRIED).map((place) => ({ ...place, replacement: label }));
  const escaped = cell?.rewrite([inCell]).flat() ?? [];
  const summary = (row: Example, its = row.label) => `${summaryOf(row)}\0${its ?? ''}`;
  const expected = dataSet.examples.map((row) => summary(row, row.row === example.row ? label : row.label));
  // A number must not become a string.
  const change = (Number.isFinite(Number(label)) ? [...bare, ...escaped] : [...escaped, ...bare]).find(
    (each) =>
      readsAs(dataSet, each, { textColumn: dataSet.textColumn, labelColumn }, expected, (row) =>
        summary(row),
      ),
  );
  if (change) return change;
  throw cannot;
}

function writableRecord({ format, readAs }: DataSet, { record }: Example): SoundRecord {
  if (!readAs || !record) throw badInput('This text is not a row of a data file, so edit it by hand.');
  if (viewedFormat(readAs.fileName))
    throw badInput(
      `${format} files are read-only in Flipword. Save the rows as CSV or JSON lines to edit them.`,
    );
  return record;
}

/** Whether the file's rows, after `change`, have the `expected` summaries. */
function readsAs(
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
    .map((changes) => (isNewRow ? append(changedWithin(span, changes)) : merged(changes)))
    .find(readsBack);
  if (written) return written;
  throw badInput(`This ${format} file cannot hold ${obstacleIn(newText)} here. Edit the row by hand.`);

  function onNextLine(copy: string): Change {
    return { start: span.end, end: span.end, replacement: lineEndingAt(source, span.end) + copy };
  }

  function merged(changes: Change[]): Change {
    const whole = { start: changes[0]?.start ?? span.start, end: changes.at(-1)?.end ?? span.start };
    return { ...whole, replacement: changedWithin(whole, changes) };
  }

  function changedWithin({ start, end }: Span, changes: Change[]): string {
    return applyChanges(
      source.slice(start, end),
      changes.map((change) => shifted(change, -start)),
    );
  }
}

/** A row's text, and the words and types of its entities. */
function summaryOf({ text, entities = [] }: Example, textInstead = text): string {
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

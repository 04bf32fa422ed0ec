import { badInput, FlipwordError } from '../errors';
import { overlaps, type Span } from '../text/spans';
import { applyChanges, type Change, shifted } from './cells';
import { cellOf, type DataSet, type Example, parseDataSet } from './dataSet';
import { lineEndingAt } from './lines';
import { viewedFormat } from './reader';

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

/** Takes the first spelling with which the whole file reads back as it should, so no format can be damaged. */
function write(dataSet: DataSet, example: Example, { edits }: Edited, isNewRow: boolean): Change {
  const { source, format, readAs } = dataSet;
  const { record, span, field, text, entities = [], partOf = text, partStart = 0 } = example;
  if (!readAs || !record) throw badInput('This text is not a row of a data file, so edit it by hand.');
  if (viewedFormat(readAs.fileName))
    throw badInput(
      `${format} files are read-only in Flipword. Save the rows as CSV or JSON lines to edit them.`,
    );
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
  const choice = { ...readAs.choice, textColumn: field, pair: dataSet.pair ?? null };
  const readsBack = (change: Change) => {
    try {
      const { examples, brokenRows } = parseDataSet(applyChanges(source, [change]), readAs.fileName, choice);
      return (
        brokenRows.length === dataSet.brokenRows.length &&
        examples.length === expected.length &&
        examples.every((read, index) => summaryOf(read) === expected[index])
      );
    } catch (error) {
      if (error instanceof FlipwordError) return false;
      throw error;
    }
  };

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

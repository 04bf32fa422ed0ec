import { badInput } from '../errors';
import { contains, overlaps, type Span } from '../text/spans';
import { type DataSet, type Example, looseExample } from './dataSet';
import { sourceOffsets } from './records';

/**
 * What the user means by a cursor or a selection: the row there, or the part of its text that is selected.
 * Where there are no rows, or a selection runs over lines of plain text, it is the selected text itself.
 */
export function exampleAt(source: string, dataSet: DataSet | undefined, selection: Span): Example {
  const selected = source.slice(selection.start, selection.end);
  const isCursor = selected === '';
  const { examples = [], brokenRows = [] } = dataSet ?? {};
  const touches = ({ span }: { span: Span }) =>
    isCursor ? contains(span, selection) : overlaps(span, selection);

  const broken = brokenRows.find(touches);
  if (broken && isCursor) throw badInput(broken.message);
  const [example, another] = examples.filter(touches);
  if (example && !another && (isCursor || selected.trim()))
    return isCursor ? example : partOf(source, example, selection);

  if (!selected.trim()) {
    throw badInput(
      `There is nothing to attack here. Select some text${dataSet ? ', or put the cursor in a row' : ''}.`,
    );
  }
  if (example && example.cell.value.length < example.span.end - example.span.start) {
    throw badInput('The selection covers several rows. Select within one row, or just put the cursor in it.');
  }
  return looseExample(selected, null, selection.start);
}

function partOf(source: string, example: Example, selection: Span): Example {
  const offsets = sourceOffsets(source, example.cell);
  const first = offsets.findIndex((offset) => offset >= selection.start);
  const last = offsets.findLastIndex((offset) => offset <= selection.end);
  const text = first < 0 ? '' : example.text.slice(first, Math.max(first, last));
  const selected = source.slice(selection.start, selection.end);
  // Words in another cell are meant as they are. A lone label or id only points at its row.
  if (!text.trim() && /\p{L}\S* +\S*\p{L}/u.test(selected))
    return looseExample(selected, null, selection.start);
  if (!text.trim() || text.trim() === example.text.trim()) return example;
  // The row's label describes the whole text, so a part has none.
  return {
    ...example,
    text,
    label: null,
    cell: { ...example.cell, value: text, start: offsets[first] ?? 0 },
  };
}

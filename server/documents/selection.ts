import { badInput } from '../errors';
import { contains, overlaps, type Span } from '../text/spans';
import { shifted } from './cells';
import { cellOf, type DataSet, type Example, locate, looseExample } from './dataSet';
import type { Entity } from './records';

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
  const [touched, another] = examples.filter(touches);
  // A SQuAD context lies outside the rows that share it.
  const nearest = touched ? [touched] : neighboursOf(examples, selection);
  const example =
    nearest
      .flatMap(sidesOf)
      .find((side) => contains(locate(source, side, { start: 0, end: side.text.length }), selection)) ??
    touched;
  if (example && !another && (isCursor || selected.trim()))
    return isCursor ? example : partOf(source, example, selection);

  if (!selected.trim()) {
    throw badInput(
      `There is nothing to attack here. Select some text${dataSet ? ', or put the cursor in a row' : ''}.`,
    );
  }
  if (example && example.text.length < example.span.end - example.span.start) {
    throw badInput('The selection covers several rows. Select within one row, or just put the cursor in it.');
  }
  return looseExample(selected, null, selection.start);
}

/** The rows after and before a place that is in none. */
export function neighboursOf(examples: Example[], { start }: Span): Example[] {
  const after = examples.find(({ span }) => span.start > start);
  return [after, examples.findLast(({ span }) => span.end < start)].filter((row) => !!row);
}

/** A pair's row with each of its fields as the attacked one. */
function sidesOf(example: Example): Example[] {
  return (example.pair ?? []).map((field) =>
    field === example.field ? example : { ...example, field, text: example.fields?.[field] ?? '' },
  );
}

function partOf(source: string, example: Example, selection: Span): Example {
  const { units } = cellOf(source, example);
  const isSelected = (unit: Span) => contains(selection, unit);
  const part = { start: Math.max(0, units.findIndex(isSelected)), end: units.findLastIndex(isSelected) + 1 };
  const text = example.text.slice(part.start, part.end);
  const selected = source.slice(selection.start, selection.end);
  // Words in another cell are meant as they are. A lone label or id only points at its row.
  if (!text.trim() && /\p{L}\S* +\S*\p{L}/u.test(selected))
    return looseExample(selected, null, selection.start);
  if (!text.trim() || text.trim() === example.text.trim()) return example;
  const entities = example.entities && entitiesWithin(example.entities, part);
  const fields = example.pair ? { ...example.fields, [example.field]: text } : example.fields;
  // The row's label describes the whole text, so a part has none.
  return { ...example, text, fields, entities, label: null, partOf: example.text, partStart: part.start };
}

/** What falls in a part of the text, counted from the part's start. */
export function entitiesWithin(entities: Entity[], part: Span): Entity[] {
  return entities
    .filter((entity) => overlaps(entity, part))
    .map(({ type, start, end }) =>
      shifted({ type, start: Math.max(start, part.start), end: Math.min(end, part.end) }, -part.start),
    );
}

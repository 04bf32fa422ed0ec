import { badInput, defined } from '../errors';
import { escapeRegExp, spansOf } from '../text/spans';
import { type Change, shifted, spanOfUnits } from './cells';
import type { DataSet, Example } from './dataSet';
import { lineEndingAt, linePrefix } from './lines';
import { merged, readsAs, summaryOf, writableRecord } from './writeBack';

/** Each costs a reading of the whole file. */
const MAX_PLACES_TRIED = 5;

/** The change to the source that gives the example's row another label. It must read back with nothing else changed. */
export function replaceLabel(dataSet: DataSet, example: Example, label: string): Change {
  const { textColumn, labelColumn, format, examples } = dataSet;
  const { isGrouped } = writableRecord(dataSet, example);
  const own = defined(examples.find(({ row }) => row === example.row));
  const relabelled = { ...own, label };
  const last = isGrouped ? examples.findLast((other) => other.label === label) : undefined;
  const rows = examples.flatMap((row) => {
    if (row === own) return last ? [] : relabelled;
    return row === last ? [row, relabelled] : row;
  });
  const summary = (row: Example) => `${summaryOf(row)}\0${row.label ?? ''}`;
  const expected = rows.map(summary);
  const changes = isGrouped ? movesAfter(dataSet, own, last) : rewritesOf(dataSet, own, label);
  const change = changes.find((each) =>
    readsAs(dataSet, each, { textColumn, labelColumn }, expected, summary),
  );
  if (change) return change;
  throw badInput(`This row's label cannot be changed on its own in this ${format} file. Edit it by hand.`);
}

function rewritesOf(
  { source, labelColumn }: DataSet,
  { record, span, label: old }: Example,
  label: string,
): Change[] {
  if (typeof labelColumn !== 'string' || !record || old === null) return [];
  if (typeof record.get(labelColumn) !== 'string') {
    // A list of labels has no cell, so the old one is looked for.
    return spansOf(source.slice(span.start, span.end), new RegExp(escapeRegExp(old), 'g'))
      .slice(0, MAX_PLACES_TRIED)
      .map((place) => ({ ...shifted(place, span.start), replacement: label }));
  }
  const { units, rewrite } = record.cellOf(labelColumn, source);
  const whole = { start: 0, end: units.length, replacement: label };
  // A cell would put quotes round a number, which must stay one.
  const isPlain = [old, label].every((each) => /^(-?\d+(\.\d+)?|true|false)$/.test(each));
  return [...(isPlain ? [{ ...whole, ...spanOfUnits(units, whole) }] : []), ...rewrite([whole]).flat()];
}

/** Where rows are listed under their label, the row's lines go to the end of another list. */
function movesAfter({ source }: DataSet, { span }: Example, last: Example | undefined): Change[] {
  const added = last?.record?.append?.(source.slice(span.start, span.end));
  if (!added) return [];
  const start = span.start - linePrefix(source, span.start).length - lineEndingAt(source, span.end).length;
  const changes = [added, { start, end: span.end, replacement: '' }];
  return [
    merged(
      source,
      changes.sort((a, b) => a.start - b.start),
    ),
  ];
}

// Two sets of results on the same rows, side by side. A row is one observation, however many variants it has.
import { append } from '../../collections';
import { plainLabel, splitLabels } from '../../models/labelNames';
import type { ModelTask } from '../../models/model';
import { lowerBound, type Moments, momentsOf, upperBound } from '../../statistics';
import { compareLabels, rangesOf } from '../reportGroups';
import type { RowContent } from './suite';

/** What each side of a 95% interval leaves out. */
const TAIL = 0.025;

/** What was measured of one row, each from 0 to 1. A measure that does not apply to it is missing. */
export type Measures = Partial<Record<string, number>>;

export interface Paired {
  /** The labels under which the row is counted. */
  labels: string[];
  before: Measures;
  after: Measures;
}

/** A mean over rows, with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Figure {
  measure: string;
  /** Neither of these is there in an overall figure. */
  label?: string;
  kind?: string;
  rows: number;
  before: Estimate;
  after: Estimate;
  change: Estimate & Pick<Moments, 'variance'>;
}

/** Each of `measures` overall, and then for each label. */
export function figuresOf(rows: readonly Paired[], measures: readonly string[]): Figure[] {
  const byLabel = new Map<string, Paired[]>();
  for (const row of rows) for (const label of row.labels) append(byLabel, label, row);
  const labelled = byLabel.size > 1 ? [...byLabel].sort(([a], [b]) => compareLabels(a, b)) : [];
  return [[undefined, rows] as const, ...labelled].flatMap(([label, members]) =>
    measures.flatMap((measure) => figureOf(members, measure)).map((figure) => ({ label, ...figure })),
  );
}

/** None if no row has the measure on both sides. */
export function figureOf(rows: readonly Paired[], measure: string): Figure[] {
  const pairs = rows.flatMap(({ before: { [measure]: before }, after: { [measure]: after } }) =>
    before === undefined || after === undefined ? [] : { before, after, change: after - before },
  );
  if (pairs.length === 0) return [];
  const momentsAt = (side: 'before' | 'after' | 'change') =>
    momentsOf(
      pairs.map((pair) => pair[side]),
      side === 'change' ? -1 : 0,
    );
  const change = momentsAt('change');
  return [
    {
      measure,
      rows: pairs.length,
      before: estimateOf(momentsAt('before')),
      after: estimateOf(momentsAt('after')),
      change: { ...estimateOf(change), variance: change.variance },
    },
  ];
}

function estimateOf(moments: Moments): Estimate {
  return { value: moments.mean, low: lowerBound(moments, TAIL), high: upperBound(moments, TAIL) };
}

/** Gives the labels that one of `rows` is counted under: its own, each of its tags or entity types, or its number's range. */
export function labelsAmong<Row extends Pick<RowContent, 'label' | 'entities'>>(
  rows: readonly Row[],
  task: ModelTask,
): (row: Row) => string[] {
  const rangeOf = rangesOf(task === 'regression' ? rows.map(({ label }) => label ?? '') : []);
  const namesOf = ({ label, entities = [] }: Row) => {
    if (task === 'entities') return entities.map(({ type }) => type);
    // Where answers are texts, each row would be a label of its own.
    if (label === null || task === 'text' || task === 'answer') return [];
    return task === 'multi-label' && splitLabels(label).length > 0 ? splitLabels(label) : [rangeOf(label)];
  };
  const spellings = new Map(rows.flatMap(namesOf).map((name) => [plainLabel(name), name]));
  return (row) => [...new Set(namesOf(row).map((name) => spellings.get(plainLabel(name)) ?? name))];
}

export function isOverall({ label, kind }: Figure): boolean {
  return label === undefined && kind === undefined;
}

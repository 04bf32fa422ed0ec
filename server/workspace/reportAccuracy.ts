import { append } from '../collections';
import { mean } from '../numbers';
import { shortName } from '../text/excerpts';
import { compareLabels, type Groups } from './reportGroups';
import { kindOf, type ReportRow, slipRateOf } from './reportRow';

const MOST_LABELS = 12;

/** Counts of complete rows. Without labels, every row counts as right. */
export interface Tally {
  rows: number;
  right: number;
  /** Right, and with no flip. */
  held: number;
}

export interface NamedTally extends Tally {
  name: string;
}

export interface Accuracy {
  /** Whether any row has a label that the model knows. If so, the figures leave out the rows that have none. */
  isLabelled: boolean;
  /** Of every row that is predicted, complete or not. */
  clean: Pick<Tally, 'rows' | 'right'>;
  attacked: Tally;
  /** The chance that one slip flips a right answer, as a mean over rows. */
  slips?: { rows: number; rate: number };
  /** By name if all of them fit, and otherwise the worst, worst first. */
  byLabel: NamedTally[];
  /** How many labels have a complete row. */
  labelCount: number;
  /** Each kind that flipped a row, as if it were the only attack. Worst first. */
  byKind: NamedTally[];
}

export function accuracyOf(rows: readonly ReportRow[], groups: Groups): Accuracy {
  const labelled = rows.filter(({ check }) => check.verdict.correct !== null);
  const isLabelled = labelled.length > 0;
  const counted = isLabelled ? labelled : rows;
  // Only the complete rows are a fair sample: a row with no flip so far may yet get one.
  const complete = counted.filter(({ check }) => check.isComplete);
  const right = complete.filter(isRight);
  const attacked = tallyOf(complete);
  const rates = right.map(({ check }) => slipRateOf(check)).filter((rate) => rate !== undefined);

  const labels = new Map<string, ReportRow[]>();
  // Where answers are texts or spans, each row would be a label of its own.
  for (const row of complete.filter(({ check }) => !check.verdict.task)) {
    const { label, check } = row;
    append(
      labels,
      isLabelled ? groups.ofLabel(label ?? '') : groups.ofPrediction(check.verdict.prediction),
      row,
    );
  }
  const byLabel = Array.from(labels, ([name, members]) => ({ name: shortName(name), ...tallyOf(members) }));

  return {
    isLabelled,
    clean: { rows: counted.length, right: counted.filter(isRight).length },
    attacked,
    slips: rates.length > 0 ? { rows: rates.length, rate: mean(rates) } : undefined,
    byLabel: byLabel.sort(labels.size > MOST_LABELS ? worstFirst : byName).slice(0, MOST_LABELS),
    labelCount: labels.size,
    byKind: Array.from(rowsFlippedByKind(right), ([name, flipped]) => ({
      ...attacked,
      name,
      held: attacked.right - flipped,
    })).sort(worstFirst),
  };
}

function isRight({ check }: ReportRow): boolean {
  return check.verdict.correct !== false;
}

function flippingKindsOf({ flips, isDistracted }: ReportRow['check']): Set<string> {
  return new Set([...flips.map(kindOf), ...(isDistracted ? ['distractor'] : [])]);
}

function tallyOf(rows: readonly ReportRow[]): Tally {
  const right = rows.filter(isRight);
  const held = right.filter(({ check }) => flippingKindsOf(check).size === 0);
  return { rows: rows.length, right: right.length, held: held.length };
}

function rowsFlippedByKind(rows: readonly ReportRow[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { check } of rows)
    for (const kind of flippingKindsOf(check)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return counts;
}

function worstFirst(a: NamedTally, b: NamedTally): number {
  return a.held / a.rows - b.held / b.rows || b.rows - a.rows || compareLabels(a.name, b.name);
}

function byName(a: NamedTally, b: NamedTally): number {
  return compareLabels(a.name, b.name);
}

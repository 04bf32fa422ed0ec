import type { Edit } from '../text/edits';
import type { Span } from '../text/spans';
import { ROW_CODES, type RowCode } from './codes';
import type { RowCauses } from './reportCauses';
import { excerptOf, openingOf, shortName } from '../text/excerpts';
import { kindOf, type ReportRow, slipRateOf } from './reportRow';

const MOST_ROWS = 2000;

export interface TableRow extends Pick<ReportRow, 'row' | 'line' | 'label'> {
  /** Worst first. None for a row with only a rare flip. */
  codes: RowCode[];
  /** Shortened, and what `flip.edits` and `culprit` are spans of. */
  text: string;
  /** The start of the row's own text, where that differs from `text`. */
  opening?: string;
  prediction: string;
  slipRate?: number;
  /** The flip behind the row's worst finding. */
  flip?: { kind: string; prediction: string; edits: Edit[] };
  culprit?: Span;
  causes: RowCauses;
}

/** The worst rows, worst first. Each must have a finding or a rare flip. */
export function tableOf(rows: readonly { row: ReportRow; causes: RowCauses }[]): TableRow[] {
  return rows
    .map(({ row, causes }) => ({ row, causes, rank: rankOf(row), gravity: gravityOf(row) }))
    .sort((a, b) => a.rank - b.rank || b.gravity - a.gravity || a.row.row - b.row.row)
    .slice(0, MOST_ROWS)
    .map(({ row, causes }) => tableRowOf(row, causes));
}

function rankOf({ findings: [worst] }: ReportRow): number {
  return worst ? ROW_CODES.indexOf(worst.code) : ROW_CODES.length;
}

/** A mistake is worse the surer the model is of it, and a flip the likelier a slip is to cause one. */
function gravityOf({ check }: ReportRow): number {
  const { correct, prediction, scores } = check.verdict;
  if (correct !== false) return slipRateOf(check) ?? 0;
  return Object.hasOwn(scores, prediction) ? (scores[prediction] ?? 0) : 0;
}

function tableRowOf(
  { row, line, text, label, check, findings, rareFlip }: ReportRow,
  causes: RowCauses,
): TableRow {
  const codes = findings.map(({ code }) => code);
  const entry: TableRow = {
    row,
    line,
    text,
    label: label && shortName(label),
    prediction: shortName(check.verdict.prediction),
    slipRate: slipRateOf(check),
    codes,
    causes,
  };
  const flip = findings[0] ? findings[0].flip : rareFlip;
  if (flip) {
    const excerpt = excerptOf(text, flip.edits);
    const edits = excerpt.spans.map((edit) => ({ ...edit, replacement: shortName(edit.replacement) }));
    entry.text = excerpt.text;
    entry.flip = { kind: kindOf(flip), prediction: shortName(flip.prediction), edits };
  } else {
    const excerpt = excerptOf(text, check.culprit && codes[0] === 'wrong-prediction' ? [check.culprit] : []);
    entry.text = excerpt.text;
    entry.culprit = excerpt.spans[0];
  }
  const opening = openingOf(text);
  if (opening !== entry.text) entry.opening = opening;
  return entry;
}

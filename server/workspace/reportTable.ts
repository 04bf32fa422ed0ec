import { FLAGS, type FlagName } from '../analyses/flags/flags';
import type { Edit } from '../text/edits';
import type { Span } from '../text/spans';
import { ROW_CODES, type RowCode } from './codes';
import type { RowCauses } from './reportCauses';
import { excerptOf, openingOf, shortName } from '../text/excerpts';
import { answerFindingsOf, kindOf, type ReportRow, shownFlagsOf, slipRateOf } from './reportRow';

const MOST_ROWS = 2000;
/** Each flag's worst rows are in the table, however many rows are worse. */
const KEPT_A_FLAG = 500;

export interface TableFlag {
  name: FlagName;
  score: number | null;
  reason: string;
  /** Left out if the whole text is to blame. */
  excerpt?: { text: string; spans: Span[] };
}

export interface TableRow extends Pick<ReportRow, 'row' | 'line' | 'label'> {
  /** Of the findings about the model's answer, worst first. */
  codes: RowCode[];
  flags: TableFlag[];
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
  const kept = new Set(
    FLAGS.flatMap((name) =>
      rows
        .map(({ row }) => row)
        .filter(({ findings }) => findings.some(({ code }) => code === name))
        .sort((a, b) => (b.flags?.[name]?.score ?? 0) - (a.flags?.[name]?.score ?? 0))
        .slice(0, KEPT_A_FLAG),
    ),
  );
  return rows
    .map(({ row, causes }) => ({ row, causes, rank: rankOf(row), gravity: gravityOf(row) }))
    .sort((a, b) => a.rank - b.rank || b.gravity - a.gravity || a.row.row - b.row.row)
    .filter(({ row }, place) => place < MOST_ROWS || kept.has(row))
    .map(({ row, causes }) => tableRowOf(row, causes));
}

/** Flags do not move a row that the model has trouble with. */
function rankOf(row: ReportRow): number {
  const [worst] = answerFindingsOf(row);
  return worst ? ROW_CODES.indexOf(worst.code) : ROW_CODES.length + (row.rareFlip ? 0 : 1);
}

/** A mistake is worse the surer the model is of it, and a flip the likelier a slip is to cause one. */
function gravityOf({ check }: ReportRow): number {
  const { correct, prediction, scores } = check.verdict;
  if (correct !== false) return slipRateOf(check) ?? 0;
  return Object.hasOwn(scores, prediction) ? (scores[prediction] ?? 0) : 0;
}

function tableRowOf(source: ReportRow, causes: RowCauses): TableRow {
  const { row, line, text, label, check, rareFlip } = source;
  const findings = answerFindingsOf(source);
  const flags = shownFlagsOf(source).map(({ name, score, reason = '', span }) => ({
    name,
    score,
    reason,
    excerpt: span && span.end - span.start < text.length ? excerptOf(text, [span]) : undefined,
  }));
  const codes = findings.map(({ code }) => code);
  const entry: TableRow = {
    row,
    line,
    text,
    label: label && shortName(label),
    prediction: shortName(check.verdict.prediction),
    slipRate: slipRateOf(check),
    codes,
    flags,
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

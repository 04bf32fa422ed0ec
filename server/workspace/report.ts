import { type Accuracy, accuracyOf } from './reportAccuracy';
import { type CauseKind, type CauseList, causesOf, sharedCauses } from './reportCauses';
import { type FlagCounts, flagCountsOf } from './reportFlags';
import { groupsOf } from './reportGroups';
import { answerFindingsOf, type ReportRow } from './reportRow';
import { tableOf, type TableRow } from './reportTable';

export type { ReportRow };

/** Plain JSON of a bounded size. Its counts cover every row, even where its lists are cut. */
export interface Report {
  /** `withFindings` is of findings about the model's answer. Flags are counted apart. */
  rows: { total: number; predicted: number; complete: number; withFindings: number; withRareFlips: number };
  accuracy: Accuracy;
  causes: Record<CauseKind, CauseList>;
  flags: FlagCounts;
  table: TableRow[];
}

/** `rows` are those predicted so far. The complete ones among them must be a fair sample of the file. */
export function reportOf(rows: readonly ReportRow[], totalRows: number): Report {
  const groups = groupsOf(rows);
  const found = rows
    .filter(({ findings, rareFlip }) => findings.length > 0 || rareFlip)
    .map((row) => ({ row, causes: causesOf(row, groups) }));
  const withoutFindings = rows.filter((row) => answerFindingsOf(row).length === 0);
  return {
    rows: {
      total: totalRows,
      predicted: rows.length,
      complete: rows.filter(({ check }) => check.isComplete).length,
      withFindings: rows.length - withoutFindings.length,
      withRareFlips: withoutFindings.filter(({ rareFlip }) => rareFlip).length,
    },
    accuracy: accuracyOf(rows, groups),
    causes: sharedCauses(found.map(({ causes }) => causes)),
    flags: flagCountsOf(rows),
    table: tableOf(found),
  };
}

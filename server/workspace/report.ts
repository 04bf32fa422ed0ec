import { type Accuracy, accuracyOf } from './reportAccuracy';
import { type CauseKind, type CauseList, causesOf, sharedCauses } from './reportCauses';
import { groupsOf } from './reportGroups';
import type { ReportRow } from './reportRow';
import { tableOf, type TableRow } from './reportTable';

export type { ReportRow };

/** Plain JSON of a bounded size. Its counts cover every row, even where its lists are cut. */
export interface Report {
  rows: { total: number; predicted: number; complete: number; withFindings: number };
  accuracy: Accuracy;
  causes: Record<CauseKind, CauseList>;
  table: TableRow[];
}

/** `rows` are those predicted so far. The complete ones among them must be a fair sample of the file. */
export function reportOf(rows: readonly ReportRow[], totalRows: number): Report {
  const groups = groupsOf(rows);
  const found = rows
    .filter(({ findings }) => findings.length > 0)
    .map((row) => ({ row, causes: causesOf(row, groups) }));
  return {
    rows: {
      total: totalRows,
      predicted: rows.length,
      complete: rows.filter(({ check }) => check.isComplete).length,
      withFindings: found.length,
    },
    accuracy: accuracyOf(rows, groups),
    causes: sharedCauses(found.map(({ causes }) => causes)),
    table: tableOf(found),
  };
}

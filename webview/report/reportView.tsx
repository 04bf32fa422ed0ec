import { useState } from 'preact/hooks';
import type { Report } from '../../server/workspace/report';
import type { TableRow } from '../../server/workspace/reportTable';
import { AccuracyCharts } from './accuracyCharts';
import { type CauseFilter, Causes } from './causes';
import { Headline } from './headline';
import { useKeptFocus } from './keptFocus';
import { Rows } from './rows';

interface ReportViewProps {
  report: Report;
  /** Left out where there is no editor to jump to. */
  onReveal?: (row: TableRow) => void;
}

/** The report itself, which knows nothing of VS Code but the names of its colours. */
export function ReportView({ report, onReveal }: ReportViewProps) {
  const [filter, setFilter] = useState<CauseFilter>();
  useKeptFocus();
  if (report.rows.predicted === 0) return null;
  return (
    <main>
      <Headline report={report} />
      <AccuracyCharts accuracy={report.accuracy} />
      <Causes report={report} filter={filter} onFilter={setFilter} />
      <Rows report={report} filter={filter} onFilter={setFilter} onReveal={onReveal} />
    </main>
  );
}

import { useLayoutEffect, useState } from 'preact/hooks';
import type { ReportPageState, ReportTab } from '../../server/lsp/reportState';
import { plural } from '../../server/numbers';
import { AccuracyCharts } from './accuracyCharts';
import { Causes, type RowFilter } from './causes';
import { Flags } from './flags';
import { Headline } from './headline';
import { useKeptFocus } from './keptFocus';
import { MapSection } from './map';
import { type Acting, revealing } from './part';
import { Drift, Giveaways, Slices } from './patterns';
import { Rows } from './rows';
import { Rules } from './rules';
import { useIsSaved } from './saved';

const TABS: [ReportTab, string][] = [
  ['model', 'Robustness'],
  ['data', 'Data audit'],
];

/** The report itself, which knows nothing of VS Code but the names of its colours. */
export function ReportView({ state, act }: Acting & { state: ReportPageState }) {
  const { report, audit, choices } = state;
  const { tab } = choices;
  const [filter, setFilter] = useState<RowFilter>();
  useLayoutEffect(() => setFilter(undefined), [tab]);
  useKeptFocus();
  const isSaved = useIsSaved();
  const filtering = { filter, onFilter: setFilter };
  const hasRows = report.rows.predicted > 0;
  return (
    <main>
      <nav class="tabs" aria-label="Parts of the report">
        {TABS.map(([name, title]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === tab}
            onClick={() => act({ type: 'tab', tab: name })}
          >
            {title}
            {name === 'data' && report.flags.flagged > 0 && (
              <span class="note"> {plural(report.flags.flagged, 'row')} flagged</span>
            )}
          </button>
        ))}
      </nav>
      {tab === 'model' && hasRows && (
        <>
          <Headline report={report} />
          <AccuracyCharts accuracy={report.accuracy} />
          <Rules audit={audit} act={act} />
          <Causes report={report} {...filtering} />
        </>
      )}
      {tab === 'data' && (
        <>
          <Flags state={state} act={act} {...filtering} />
          <MapSection audit={audit} label={choices.label} act={act} />
          <div class="charts">
            <Slices state={state} act={act} />
            <Giveaways state={state} act={act} />
          </div>
          <Drift state={state} act={act} />
        </>
      )}
      {hasRows && (tab === 'model' || report.flags.checked > 0) && (
        <Rows
          key={tab}
          report={report}
          isOfFlags={tab === 'data'}
          {...filtering}
          onReveal={isSaved ? undefined : ({ row, text, opening = text }) => act(revealing({ row, opening }))}
        />
      )}
    </main>
  );
}

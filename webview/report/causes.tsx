import type { FlagName } from '../../server/analyses/flags/flags';
import { plural } from '../../server/numbers';
import type { Report } from '../../server/workspace/report';
import type { CauseKind, CauseList } from '../../server/workspace/reportCauses';
import { Note } from '../text';
import { ShortList } from './shortList';

export const CAUSE_NAMES: Record<CauseKind, { title: string; meaning: string }> = {
  words: { title: 'Words', meaning: 'Edited, or behind a mistake' },
  mistakes: { title: 'Mistakes', meaning: 'Label → prediction' },
  flips: { title: 'Flips', meaning: 'Prediction → answer after an edit' },
};

export type RowFilter = { kind: CauseKind; name: string } | { kind: 'flags'; name: FlagName };

export interface Filtering {
  filter?: RowFilter;
  onFilter: (filter?: RowFilter) => void;
}

export function Causes({ report, ...filtering }: Filtering & { report: Report }) {
  const kinds: CauseKind[] = report.accuracy.isLabelled ? ['words', 'mistakes', 'flips'] : ['words', 'flips'];
  return (
    <section aria-label="Shared causes" tabIndex={-1}>
      <h2>Shared causes</h2>
      <Note>What two or more rows have in common, worst first. Choose one to see its rows.</Note>
      <div class="causes">
        {kinds.map((kind) => (
          <CauseCard key={kind} kind={kind} list={report.causes[kind]} {...filtering} />
        ))}
      </div>
    </section>
  );
}

function CauseCard({
  kind,
  list: { worst, count },
  filter,
  onFilter,
}: Filtering & { kind: CauseKind; list: CauseList }) {
  const { title, meaning } = CAUSE_NAMES[kind];
  const isChosen = (name: string) => filter?.kind === kind && filter.name === name;
  return (
    <div class="card">
      <h3>{title}</h3>
      <Note>{count > 0 ? meaning : 'None shared.'}</Note>
      <ShortList items={worst} count={count} isPinned={({ name }) => isChosen(name)}>
        {(shown) => (
          <ol aria-label={title}>
            {shown.map(({ name, rows }) => (
              <li key={name}>
                <button
                  type="button"
                  class="cause"
                  aria-pressed={isChosen(name)}
                  onClick={() => {
                    onFilter(isChosen(name) ? undefined : { kind, name });
                  }}
                >
                  <span>{name}</span> <span class="number note">{plural(rows, 'row')}</span>
                  <span class="share" style={{ width: `${(100 * rows) / (worst[0]?.rows ?? rows)}%` }} />
                </button>
              </li>
            ))}
          </ol>
        )}
      </ShortList>
    </div>
  );
}

import { useState } from 'preact/hooks';
import { plural } from '../../server/numbers';
import type { Report } from '../../server/workspace/report';
import type { CauseKind, CauseList } from '../../server/workspace/reportCauses';
import { LinkButton } from '../controls';
import { Note } from '../text';

const CAUSES_AT_FIRST = 6;

export const CAUSE_NAMES: Record<CauseKind, { title: string; meaning: string }> = {
  words: { title: 'Words', meaning: 'Edited, or behind a mistake' },
  mistakes: { title: 'Mistakes', meaning: 'Label → prediction' },
  flips: { title: 'Flips', meaning: 'Prediction → answer after an edit' },
};

export interface CauseFilter {
  kind: CauseKind;
  name: string;
}

export interface Filtering {
  filter?: CauseFilter;
  onFilter: (filter?: CauseFilter) => void;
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
  const [isOpen, setOpen] = useState(false);
  const { title, meaning } = CAUSE_NAMES[kind];
  const isChosen = (name: string) => filter?.kind === kind && filter.name === name;
  const shown = worst.filter(({ name }, index) => isOpen || index < CAUSES_AT_FIRST || isChosen(name));
  return (
    <div class="card">
      <h3>{title}</h3>
      <Note>{count > 0 ? meaning : 'None shared.'}</Note>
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
      {worst.length > CAUSES_AT_FIRST && (
        <p>
          <LinkButton
            onClick={() => {
              setOpen(!isOpen);
            }}
          >
            {isOpen ? 'Show fewer' : 'Show more'}
          </LinkButton>{' '}
          <span class="note">
            ({shown.length} of {count.toLocaleString('en')})
          </span>
        </p>
      )}
    </div>
  );
}

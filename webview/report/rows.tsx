import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { plural } from '../../server/numbers';
import type { Report } from '../../server/workspace/report';
import type { TableRow } from '../../server/workspace/reportTable';
import { LinkButton } from '../controls';
import { Note } from '../text';
import { CAUSE_NAMES, type CauseFilter, type Filtering } from './causes';
import { COLUMNS, FINDING, LABEL, sorted, type Sorting } from './columns';
import { RowTable } from './rowTable';
import { countOf } from './wording';

const ROWS_PER_PAGE = 25;

interface RowsProps extends Filtering {
  report: Report;
  onReveal?: (row: TableRow) => void;
}

export function Rows({ report, filter, onFilter, onReveal }: RowsProps) {
  const { table } = report;
  const [sorting, setSorting] = useState<Sorting>({ column: FINDING, isDescending: true });
  const [wantedPage, setPage] = useState(0);
  const top = useRef<HTMLDivElement>(null);
  const turnTo = (page: number) => {
    setPage(page);
    top.current?.scrollIntoView({ block: 'nearest' });
  };
  useLayoutEffect(() => {
    if (filter) turnTo(0);
    else setPage(0);
  }, [filter]);

  const rows = useMemo(
    () =>
      sorted(
        filter ? table.filter(({ causes }) => causes[filter.kind].includes(filter.name)) : table,
        sorting,
      ),
    [table, filter, sorting],
  );
  const lastPage = Math.max(Math.ceil(rows.length / ROWS_PER_PAGE) - 1, 0);
  const page = Math.min(wantedPage, lastPage);
  const first = page * ROWS_PER_PAGE;
  const shown = rows.slice(first, first + ROWS_PER_PAGE);
  const hasLabels = table.some(({ label }) => label !== null);

  return (
    <section aria-label="Rows" class="rows" tabIndex={-1}>
      <div class="top" ref={top} />
      <div class="toolbar row">
        <h2>Rows</h2>
        {filter && (
          <span class="filter">
            {CAUSE_NAMES[filter.kind].title}: <strong>{filter.name}</strong>{' '}
            <LinkButton
              onClick={() => {
                onFilter(undefined);
              }}
            >
              Clear filter
            </LinkButton>
          </span>
        )}
        {rows.length > 0 && (
          <nav class="row" aria-label="Pages">
            <span class="note">
              {(first + 1).toLocaleString('en')}–{countOf(first + shown.length, rows.length, 'row')}
            </span>
            <PageButton name="Previous" page={page - 1} lastPage={lastPage} onTurn={turnTo} />
            <PageButton name="Next" page={page + 1} lastPage={lastPage} onTurn={turnTo} />
          </nav>
        )}
      </div>
      {table.length < report.rows.withFindings && <Note>{describeCut(report, rows.length, filter)}</Note>}
      {rows.length > 0 ? (
        <RowTable
          rows={shown}
          columns={COLUMNS.filter((column) => hasLabels || column !== LABEL)}
          sorting={sorting}
          onSort={(next) => {
            setSorting(next);
            setPage(0);
          }}
          onReveal={onReveal}
        />
      ) : (
        <Note>
          {filter
            ? 'No row in the table has this cause.'
            : report.rows.complete < report.rows.total
              ? 'No findings so far.'
              : 'No findings.'}
        </Note>
      )}
    </section>
  );
}

interface PageButtonProps {
  name: string;
  page: number;
  lastPage: number;
  onTurn: (page: number) => void;
}

function PageButton({ name, page, lastPage, onTurn }: PageButtonProps) {
  const exists = page >= 0 && page <= lastPage;
  // Unlike `disabled`, `aria-disabled` lets the button keep the focus on reaching the last page.
  return (
    <button
      type="button"
      class="link"
      aria-disabled={!exists}
      onClick={() => {
        if (exists) onTurn(page);
      }}
    >
      {name}
    </button>
  );
}

function describeCut({ table, rows, causes }: Report, listed: number, filter?: CauseFilter): string {
  const cut = `The table holds only the worst ${countOf(table.length, rows.withFindings, 'row')} with findings`;
  const cause = filter && causes[filter.kind].worst.find(({ name }) => name === filter.name);
  return cause
    ? `${cut}, and ${listed.toLocaleString('en')} of this cause’s ${plural(cause.rows, 'row')}.`
    : `${cut}. The figures and causes above count them all.`;
}

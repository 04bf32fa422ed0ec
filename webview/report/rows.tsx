import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Report } from '../../server/workspace/report';
import type { TableRow } from '../../server/workspace/reportTable';
import { LinkButton } from '../controls';
import { FLAG_TITLES } from '../flags';
import { Note } from '../text';
import { CAUSE_NAMES, type Filtering, type RowFilter } from './causes';
import { COLUMNS, FINDING, LABEL, sorted, type Sorting } from './columns';
import { RowTable } from './rowTable';
import { useSoFar } from './saved';
import { countOf } from './wording';

const ROWS_PER_PAGE = 25;

interface RowsProps extends Filtering {
  report: Report;
  /** Whether it lists the flagged rows, or those with findings about the model's answer. */
  isOfFlags: boolean;
  onReveal?: (row: TableRow) => void;
}

export function Rows({ report, isOfFlags, filter, onFilter, onReveal }: RowsProps) {
  const { table } = report;
  const soFar = useSoFar(report.rows);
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

  const rows = useMemo(() => sorted(chosenFrom(table, isOfFlags, filter), sorting), [table, filter, sorting]);
  const lastPage = Math.max(Math.ceil(rows.length / ROWS_PER_PAGE) - 1, 0);
  const page = Math.min(wantedPage, lastPage);
  const first = page * ROWS_PER_PAGE;
  const shown = rows.slice(first, first + ROWS_PER_PAGE);
  const hasLabels = table.some(({ label }) => label !== null);
  const cut = describeCut(report, rows.length, isOfFlags, filter);

  return (
    <section aria-label="Rows" class="rows" tabIndex={-1}>
      <div class="top" ref={top} />
      <div class="toolbar row">
        <h2>{isOfFlags ? 'Flagged rows' : 'Rows'}</h2>
        {filter && (
          <span class="filter">
            {filter.kind === 'flags' ? 'Flag' : CAUSE_NAMES[filter.kind].title}:{' '}
            <strong>{filter.kind === 'flags' ? FLAG_TITLES[filter.name] : filter.name}</strong>{' '}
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
      {cut && <Note>{cut}</Note>}
      {rows.length > 0 ? (
        <RowTable
          rows={shown}
          columns={COLUMNS.filter(
            (column) => (hasLabels || column !== LABEL) && !(isOfFlags && column.id === 'slips'),
          )}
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
            : `No ${isOfFlags ? 'flags' : 'findings'}${report.rows.complete < report.rows.total ? ` ${soFar}` : ''}.`}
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

/** Flagged rows go by score, and show only their flags. The other table has no rows that are only flagged. */
function chosenFrom(table: TableRow[], isOfFlags: boolean, filter?: RowFilter): TableRow[] {
  if (filter && filter.kind !== 'flags')
    return table.filter(({ causes }) => causes[filter.kind].includes(filter.name));
  if (!isOfFlags) return table.filter(({ codes, flip }) => codes.length > 0 || flip);
  const scoreOf = ({ flags }: TableRow) =>
    Math.max(...flags.flatMap(({ name, score }) => (!filter || name === filter.name ? (score ?? 0) : [])));
  return table
    .filter((row) => scoreOf(row) >= 0)
    .sort((a, b) => scoreOf(b) - scoreOf(a))
    .map((row) => ({ ...row, codes: [], flip: undefined, culprit: undefined }));
}

/** Undefined if the table has all the rows that are counted above it. */
function describeCut(
  { rows, causes, flags }: Report,
  listed: number,
  isOfFlags: boolean,
  filter?: RowFilter,
) {
  const counted = !filter
    ? isOfFlags
      ? flags.flagged
      : rows.withFindings
    : filter.kind === 'flags'
      ? flags.byFlag.find(({ name }) => name === filter.name)?.flagged
      : causes[filter.kind].worst.find(({ name }) => name === filter.name)?.rows;
  return counted !== undefined && listed < counted
    ? `The table holds only the worst ${countOf(listed, counted, 'row')}. The figures above count them all.`
    : undefined;
}

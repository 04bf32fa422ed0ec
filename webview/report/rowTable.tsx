import type { TableRow } from '../../server/workspace/reportTable';
import { type Column, LINE, type Sorting } from './columns';

interface RowTableProps {
  rows: TableRow[];
  columns: Column[];
  sorting: Sorting;
  onSort: (sorting: Sorting) => void;
  onReveal?: (row: TableRow) => void;
}

export function RowTable({ rows, columns, sorting, onSort, onReveal }: RowTableProps) {
  return (
    <table class={onReveal ? 'findings jumps' : 'findings'} aria-label="Rows with findings">
      <thead>
        <tr>
          {columns.map((column) => (
            <Heading key={column.id} column={column} sorting={sorting} onSort={onSort} />
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr
            key={row.row}
            onClick={({ target }) => {
              // A drag that selects some text ends in a click too.
              if (target instanceof HTMLButtonElement || !getSelection()?.toString()) onReveal?.(row);
            }}
          >
            {columns.map((column) => (
              <td key={column.id} class={column.id}>
                {column === LINE && onReveal ? (
                  // The keyboard's way in: its click reaches the row.
                  <button type="button" class="link" aria-label={`Go to line ${row.line}`}>
                    {column.cellOf(row)}
                  </button>
                ) : (
                  column.cellOf(row)
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Heading({
  column,
  sorting,
  onSort,
}: Pick<RowTableProps, 'sorting' | 'onSort'> & { column: Column }) {
  const isSorted = column === sorting.column;
  const order = sorting.isDescending ? 'descending' : 'ascending';
  return (
    <th scope="col" class={column.id} aria-sort={isSorted ? order : undefined}>
      <button
        type="button"
        onClick={() => {
          onSort({ column, isDescending: isSorted ? !sorting.isDescending : !!column.startsDescending });
        }}
      >
        {column.title}
      </button>
    </th>
  );
}

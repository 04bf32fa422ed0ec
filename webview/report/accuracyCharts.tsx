import { percent, plural } from '../../server/numbers';
import type { Accuracy, NamedTally } from '../../server/workspace/reportAccuracy';
import { Note } from '../text';
import { BarChart, type Series } from './barChart';

export function AccuracyCharts({ accuracy }: { accuracy: Accuracy }) {
  const { isLabelled, attacked, byLabel, labelCount, byKind } = accuracy;
  const measure = isLabelled ? 'Accuracy' : 'Answers that hold';
  const label = isLabelled ? 'label' : 'predicted label';
  const waiting = attacked.rows === 0 ? 'No rows attacked yet.' : undefined;
  const labels = `${byLabel.length < labelCount ? `The ${byLabel.length} worst of ` : ''}${plural(labelCount, label)}`;
  const rows = plural(attacked.rows, 'row');
  return (
    <div class="charts">
      {(waiting !== undefined || labelCount > 0) && (
        <Breakdown
          title={`${measure} by ${label}`}
          note={waiting ?? `${labels}, on ${rows} (counts in brackets).`}
          tallies={byLabel}
          isLabelled={isLabelled}
          showsRows
        />
      )}
      <Breakdown
        title={`${measure} by kind of edit`}
        note={
          waiting ??
          (byKind.length > 0
            ? `Each kind that flipped an answer, on its own, on ${rows}.`
            : `No edit flipped an answer in ${rows}.`)
        }
        tallies={byKind}
        isLabelled={isLabelled}
      />
    </div>
  );
}

interface BreakdownProps {
  title: string;
  note: string;
  tallies: NamedTally[];
  isLabelled: boolean;
  showsRows?: boolean;
}

function Breakdown({ title, note, tallies, isLabelled, showsRows }: BreakdownProps) {
  const clean = { name: 'Clean', shares: tallies.map(({ right, rows }) => right / rows), isHollow: true };
  const attacked = { name: 'Under attack', shares: tallies.map(({ held, rows }) => held / rows) };
  const series: Series[] = isLabelled ? [clean, attacked] : [attacked];
  return (
    <section class="card" aria-label={title} tabIndex={-1}>
      <h2>{title}</h2>
      <Note>{note}</Note>
      {tallies.length > 0 && (
        <>
          <BarChart
            description={`Bar chart: ${title}. The same figures follow as a table.`}
            categories={tallies.map(({ name, rows }) => ({ name, size: showsRows ? rows : undefined }))}
            series={series}
          />
          <details>
            <summary>Show as a table</summary>
            <table>
              <thead>
                <tr>
                  <th scope="col">Name</th>
                  {['Rows', ...series.map(({ name }) => name)].map((name) => (
                    <th key={name} scope="col" class="number">
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {tallies.map(({ name, rows }, index) => (
                  <tr key={name}>
                    <th scope="row">{name}</th>
                    <td class="number">{rows.toLocaleString('en')}</td>
                    {series.map(({ name, shares }) => (
                      <td key={name} class="number">
                        {percent(shares[index] ?? 0)}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </details>
        </>
      )}
    </section>
  );
}

import type { ComponentChildren } from 'preact';
import { percent, plural, shareInterval } from '../../server/numbers';
import type { Report } from '../../server/workspace/report';
import { Note } from '../text';
import { useSoFar } from './saved';
import { countOf } from './wording';

export function Headline({ report: { rows, accuracy } }: { report: Report }) {
  const { isLabelled, clean, attacked, slips } = accuracy;
  const soFar = useSoFar(rows);
  const isPartial = rows.complete < rows.total;
  const isAttacked = attacked.rows > 0;
  const unlabelled = rows.predicted - clean.rows;
  return (
    <section aria-label="Summary">
      <dl class="figures">
        {isLabelled && (
          <Figure name="Clean accuracy" value={percent(clean.right / clean.rows)}>
            {countOf(clean.right, clean.rows, 'row')}
            {rows.predicted < rows.total && ` ${soFar}`}
          </Figure>
        )}
        <Figure
          name={isLabelled ? 'Accuracy under attack' : 'Answers that hold under attack'}
          value={isAttacked ? percent(attacked.held / attacked.rows) : undefined}
          isMain
        >
          {isAttacked ? countOf(attacked.held, attacked.rows, 'row') : 'No rows attacked yet'}
          {isAttacked &&
            isLabelled &&
            attacked.rows < clean.rows &&
            `, against ${percent(attacked.right / attacked.rows)} clean on the same rows`}
        </Figure>
        <Figure name="Slip rate" value={slips && percent(slips.rate)}>
          {slips ? `of random typos flip the answer, over ${plural(slips.rows, 'row')}` : 'No typos sampled'}
        </Figure>
        <Figure name="Rows with findings" value={rows.withFindings.toLocaleString('en')}>
          {isPartial ? `found ${soFar}` : `of ${plural(rows.total, 'row')}`}
          {rows.withRareFlips > 0 && `; ${rows.withRareFlips.toLocaleString('en')} more have only rare flips`}
        </Figure>
      </dl>
      {isPartial && isAttacked && (
        <p class="warning">
          The figures under attack rest on a sample of {plural(attacked.rows, 'row')}. For the whole file,
          expect {shareInterval(attacked.held, attacked.rows).map(percent).join(' to ')} (95% interval).
        </p>
      )}
      {!isLabelled && (
        <Note>No row has a label that the model knows, so an answer that holds may still be wrong.</Note>
      )}
      {unlabelled > 0 && (
        <Note>Accuracy leaves out {plural(unlabelled, 'row')} with no label that the model knows.</Note>
      )}
    </section>
  );
}

interface FigureProps {
  name: string;
  value?: string;
  isMain?: boolean;
  children: ComponentChildren;
}

function Figure({ name, value = '–', isMain, children }: FigureProps) {
  return (
    <div class={isMain ? 'card main' : 'card'}>
      <dt>{name}</dt>
      <dd class="value">{value}</dd>
      <dd class="note">{children}</dd>
    </div>
  );
}

// What holds for many rows at once: slices, giveaway words and drift.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { AuditContents } from '../../server/workspace/reportContents';
import type { ReportPageState } from '../../server/lsp/reportState';
import { percent, plural } from '../../server/numbers';
import { Button, LinkButton } from '../controls';
import { Note } from '../text';
import { Name } from './columns';
import { type Acting, Part, RowButton } from './part';
import { useIsSaved } from './saved';
import { ShortList } from './shortList';
import { countOf } from './wording';

type Props = Acting & { state: ReportPageState };

export function Slices({ state: { audit }, act }: Props) {
  return (
    <section class="card" aria-label="Slices" tabIndex={-1}>
      <h2>Slices</h2>
      <Note>Clusters of similar rows, by how often the model gets them wrong.</Note>
      <Part part="slices" state={audit.slices} act={act}>
        {(slices) =>
          slices.length === 0 ? (
            <p>No cluster that is large enough has a wrong prediction.</p>
          ) : (
            <ShortList items={slices}>
              {(shown) => (
                <ol class="slices">
                  {shown.map((slice) => (
                    <Slice key={slice.examples[0]?.row} slice={slice} act={act} />
                  ))}
                </ol>
              )}
            </ShortList>
          )
        }
      </Part>
    </section>
  );
}

function Slice({ slice, act }: Acting & { slice: AuditContents['slices'][number] }) {
  const { words, rows, wrong, errorRate, standsOut, examples } = slice;
  return (
    <li>
      <details>
        <summary>
          <bdi>{words.join(', ') || 'No telling words'}</bdi>
          <span class="number note">
            {standsOut && <strong class="prediction">stands out · </strong>}
            <span class="prediction">{percent(errorRate)}</span> of {plural(rows, 'row')}
          </span>
        </summary>
        <Note>
          {countOf(wrong, rows, 'row')} wrong
          {standsOut ? ': more than chance explains.' : ', which may be chance.'}
        </Note>
        <ul class="examples">
          {examples.map((example) => (
            <li key={example.row}>
              <RowButton link={example} act={act} />{' '}
              <span class="note">({example.isWrong ? 'wrong' : 'right'})</span>
            </li>
          ))}
        </ul>
      </details>
    </li>
  );
}

export function Giveaways({ state: { audit }, act }: Props) {
  return (
    <section class="card" aria-label="Giveaway words" tabIndex={-1}>
      <h2>Giveaway words</h2>
      <Note>Words that predict a label on their own. A model may lean on them.</Note>
      <Part part="giveaways" state={audit.giveaways} act={act}>
        {(giveaways) =>
          giveaways.length === 0 ? (
            <p>None found.</p>
          ) : (
            <ShortList items={giveaways}>
              {(shown) => (
                <Table
                  names={['Word', 'Label']}
                  numbers={['Rows', 'With label', 'Usually']}
                  rows={shown.map(({ word, column, label, rows, share, usualShare }) => [
                    <bdi>{column ? `${word} (in ${column})` : word}</bdi>,
                    <Name name={label} />,
                    rows.toLocaleString('en'),
                    percent(share),
                    percent(usualShare),
                  ])}
                />
              )}
            </ShortList>
          )
        }
      </Part>
    </section>
  );
}

export function Drift({ state: { audit, choices }, act }: Props) {
  const section = useRef<HTMLElement>(null);
  const isSaved = useIsSaved();
  // The parts above fill in meanwhile, and push it down.
  useLayoutEffect(() => {
    if (choices.isAtDrift) section.current?.scrollIntoView({ block: 'center' });
  }, [choices.isAtDrift, choices.comparedWith, !audit.drift]);
  return (
    <section class="card" aria-label="Drift" tabIndex={-1} ref={section}>
      <h2>Drift</h2>
      <Part part="drift" state={audit.drift} act={act}>
        {({ description, names, words, labels }) => (
          <>
            <p class="text">{description}</p>
            <div class="charts">
              <Shifts title="Word" names={names} shifts={words.map(({ word, shares }) => [word, shares])} />
              <Shifts
                title="Label"
                names={names}
                shifts={labels.map(({ label, shares }) => [label, shares])}
              />
            </div>
          </>
        )}
      </Part>
      {!isSaved && (
        <div class="row actions">
          <Button onClick={() => act({ type: 'compare' })}>Compare with another file…</Button>
          {choices.comparedWith !== undefined && (
            <LinkButton onClick={() => act({ type: 'stopComparing' })}>Stop comparing</LinkButton>
          )}
        </div>
      )}
    </section>
  );
}

function Shifts({ title, names, shifts }: { title: string; names: string[]; shifts: [string, number[]][] }) {
  if (shifts.length === 0) return null;
  return (
    <div>
      <ShortList items={shifts}>
        {(shown) => (
          <Table
            names={[title]}
            numbers={names.map((name) => `Rows of ${name}`)}
            rows={shown.map(([name, shares]) => [<Name name={name} />, ...shares.map(percent)])}
          />
        )}
      </ShortList>
    </div>
  );
}

/** `names` and then `numbers` are the headings of its columns. */
function Table({
  names,
  numbers,
  rows,
}: {
  names: string[];
  numbers: string[];
  rows: ComponentChildren[][];
}) {
  const classOf = (column: number) => (column < names.length ? undefined : 'number');
  return (
    <table class="compact">
      <thead>
        <tr>
          {[...names, ...numbers].map((heading, column) => (
            <th key={column} scope="col" class={classOf(column)}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column} class={classOf(column)}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

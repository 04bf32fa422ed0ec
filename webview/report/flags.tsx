import type { FlagName } from '../../server/analyses/flags/flags';
import type { ReportPageState } from '../../server/lsp/reportState';
import { plural } from '../../server/numbers';
import type { FlagCount } from '../../server/workspace/reportFlags';
import { FLAG_TITLES } from '../flags';
import { Note } from '../text';
import type { Filtering } from './causes';
import { type Acting, Remedy } from './part';
import { useSoFar } from './saved';
import { countOf } from './wording';

const MEANINGS: Record<FlagName, string> = {
  ood: 'Unlike the rows it is compared with',
  malformed: 'Misspelt, garbled or in another language',
  unnatural: 'A word seems out of place',
  mislabelled: 'Its neighbours have another label',
  conflict: 'The same text has another label',
  leak: 'Also in the reference file',
  duplicate: 'Repeats another row',
};

export function Flags({ state, act, filter, onFilter }: Acting & Filtering & { state: ReportPageState }) {
  const { report, isScanning, flagging } = state;
  const { flagged, checked, byFlag } = report.flags;
  const soFar = useSoFar(report.rows);
  const { total, complete } = report.rows;
  const isPartial = byFlag.some((count) => count.checked < total && !flagging.skipped[count.name]);
  return (
    <section aria-label="Flags" tabIndex={-1}>
      <h2>Flags</h2>
      <Note>
        {checked === 0
          ? `No rows looked at${isPartial ? ' yet' : ''}.`
          : `Raised on ${countOf(flagged, checked, 'row')}${isPartial ? ` ${soFar}` : ''}.`}
        {flagged > 0 && ' Choose one to see its rows.'}
      </Note>
      {flagging.error && <p class="error text">{flagging.error}</p>}
      <ul class="flags">
        {byFlag.map((count) => {
          const { name } = count;
          const isChosen = filter?.kind === 'flags' && filter.name === name;
          const skipped = flagging.skipped[name];
          return (
            <li key={name}>
              <button
                type="button"
                class="card cause"
                aria-pressed={isChosen}
                disabled={count.flagged === 0 && !isChosen}
                onClick={() => onFilter(isChosen ? undefined : { kind: 'flags', name })}
              >
                <strong>{FLAG_TITLES[name]}</strong>{' '}
                <strong class="number">{count.scored > 0 ? count.flagged.toLocaleString('en') : '–'}</strong>{' '}
                <span class="note">{skipped ?? describe(count, checked)}</span>
              </button>
            </li>
          );
        })}
      </ul>
      <div class="row">
        {/* Until the attacks are complete, the header has this button. */}
        {isPartial && !isScanning && complete >= total && <Remedy remedy="scan" act={act} />}
        {flagging.needsDownload && <Remedy remedy="download" act={act} />}
      </div>
    </section>
  );
}

function describe({ name, checked, scored, unscored, reason = '' }: FlagCount, seen: number): string {
  if (scored === 0 && unscored > 0) return `No scores. ${reason}`;
  const notes = [`${MEANINGS[name]}.`];
  if (checked < seen) notes.push(`Checked ${countOf(checked, seen, 'row')}.`);
  if (unscored > 0) notes.push(`No score for ${plural(unscored, 'row')}. ${reason}`);
  return notes.join(' ');
}

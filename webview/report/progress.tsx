import { plural } from '../../server/numbers';
import type { Report } from '../../server/workspace/report';
import { Button } from '../controls';
import { countOf } from './wording';

interface ProgressProps {
  rows: Report['rows'];
  isScanning: boolean;
  /** A failure before any row was read must still offer another try. */
  hasFailed: boolean;
  onToggle: () => void;
}

export function ScanProgress({ rows, isScanning, hasFailed, onToggle }: ProgressProps) {
  const { total, predicted, complete } = rows;
  if (!isScanning && !hasFailed && complete >= total)
    return (
      <p role="status">
        {total === 0 ? 'No rows to check.' : `Checked the whole file: ${plural(total, 'row')}.`}
      </p>
    );

  const isPredicting = isScanning && (predicted < total || total === 0);
  const done = isPredicting ? predicted : complete;
  return (
    <div class="scan">
      <p>
        {/* Only the stage is announced: the count changes every second. */}
        <strong role="status">
          {isPredicting ? 'Predicting' : isScanning ? 'Attacking' : 'Checked'}
        </strong>{' '}
        <span class="note">{countOf(done, total, 'row')}</span>
      </p>
      <progress aria-label="Rows done" value={done} max={total} />
      <Button isPrimary={!isScanning} onClick={onToggle}>
        {isScanning ? 'Stop' : 'Check Whole File'}
      </Button>
    </div>
  );
}

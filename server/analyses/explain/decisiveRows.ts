import { MAX_REMOVED_ROWS, type Training, type TrainingRow } from '../../models/fitted/training';
import { type Prediction, predictionOf } from '../../models/prediction';
import { plural, sum } from '../../numbers';
import type { Baseline } from './baseline';

export interface DecisiveRows {
  /** The most influential first. None if no small set was found. */
  rows: TrainingRow[];
  /** The answer of a new fit without them. */
  without?: Prediction;
  /** The path of their file. Front ends add it, with the rows' lines. */
  file?: string;
  summary: string;
}

export async function decisiveRowsOf(baseline: Baseline, training: Training): Promise<DecisiveRows> {
  const { model, subject, change, scheduling } = baseline;
  const found = await training.decisiveRows(subject, change, scheduling);
  if (!found) {
    const summary = `No set of up to ${MAX_REMOVED_ROWS} training rows was found whose removal changes the answer, short of all of a label's rows.`;
    return { rows: [], summary };
  }
  const without = predictionOf(model, found.output);
  const count = plural(sum(found.rows.map(({ copies }) => copies.length)), 'training row');
  return {
    rows: found.rows,
    without,
    summary: `Fitted again without ${count}, the model answers ${without.prediction}.`,
  };
}

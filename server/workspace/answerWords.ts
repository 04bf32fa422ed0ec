// How answers, and changes to them, are put in a line of text.
import type { Flip } from '../attack/driver';
import type { Example } from '../documents/dataSet';
import type { Prediction } from '../models/prediction';
import { describeEntities } from '../models/tasks/entities';
import { describeScores, scoreOf } from '../numbers';
import { shortName } from '../text/excerpts';

/** With its score, if it has one. A long one loses its middle. */
export function describePrediction({ prediction, scores, task, failed }: Prediction): string {
  const note = failed === undefined ? scoreOf(prediction, scores) : `not met: ${failed}`;
  const brief = task ? shortName(prediction).replace(/\s+/g, ' ') : prediction;
  const answer = task === 'text' || task === 'answer' ? `"${brief}"` : brief;
  return note ? `${answer} (${note})` : answer;
}

/** What a variant does to the answer, such as `turns POSITIVE (99%) to NEGATIVE (80%)`. */
export function describeChange(original: Prediction, flip: Flip): string {
  const { lost = [], measure } = flip;
  const gone = shortName(describeEntities(lost.map(({ text, type = '' }) => ({ text, type }))));
  if (lost.length > 0) return `loses ${gone}, and leaves ${describePrediction(flip)}`;
  if (measure)
    return `changes the output (${describeScores({ [measure.name]: measure.value })}) to ${describePrediction(flip)}`;
  return `turns ${describePrediction(original)} to ${describePrediction(flip)}`;
}

/** A row's label or, where it has none, the entities that it marks. */
export function labelOf({ label, text, entities = [] }: Example): string {
  const marked = entities.map(({ start, end, type }) => ({ text: text.slice(start, end), type }));
  return shortName(label ?? describeEntities(marked));
}

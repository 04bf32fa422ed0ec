import type { Prediction } from '../server/models/model';
import { percent } from '../server/numbers';
import { element } from './dom';

export function predictionView({ prediction, scores }: Prediction): HTMLElement {
  return element(
    'span',
    'prediction',
    element('strong', '', prediction),
    ` ${percent(scores[prediction] ?? 0)}`,
  );
}

import type { Prediction } from '../../server/models/prediction';
import { scoreOf } from '../../server/numbers';
import { element } from './dom';

export function predictionView({ prediction, scores }: Prediction): HTMLElement {
  return element('span', 'prediction', element('strong', '', prediction), ` ${scoreOf(prediction, scores)}`);
}

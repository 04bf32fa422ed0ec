import { defined } from '../errors';
import type { ModelOutput } from '../models/model';
import { indexOfLargest, logSumExp } from '../numbers';

export interface Progress {
  /** Higher is nearer the goal. */
  score: number;
  /** How far past the goal the output is, in logits; negative while it falls short. */
  margin: number;
  met: boolean;
}

export type Goal = (output: ModelOutput) => Progress;

/** The model chooses `label`. The score is the label's log-odds, which keeps its detail where probabilities saturate. */
export function targeted(label: number): Goal {
  return ({ logProbabilities }) => {
    const own = defined(logProbabilities[label]);
    const others = logProbabilities.toSpliced(label, 1);
    return {
      score: own - logSumExp(others),
      margin: own - Math.max(...others),
      met: indexOfLargest(logProbabilities) === label,
    };
  };
}

/** The model chooses anything but `label`. */
export function untargeted(label: number): Goal {
  const staying = targeted(label);
  return (output) => {
    const { score, margin, met } = staying(output);
    return { score: -score, margin: -margin, met: !met };
  };
}

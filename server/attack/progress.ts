import type { ModelOutput } from '../models/model';
import type { FoundSpan } from '../models/tasks/outputs';
import type { Measure } from '../models/tasks/textGoals';
import type { Variant } from '../text/edits';

/** How far behind the others an answer is taken to be when the model gives it no score. */
export const UNSCORED_GAP = 2;

/** What a variant did to an output that is no label. */
export interface Change {
  measure?: Measure;
  /** The entities that went or changed, with their spans in the original text. */
  lost?: FoundSpan[];
  /** False where the variant serves another goal, and the answer stays. */
  isFlip?: false;
}

export interface Progress {
  /** Higher is nearer the goal. */
  score: number;
  /** How far past the goal the output is, in logits; negative while it falls short. */
  margin: number;
  met: boolean;
  change?: Change;
}

/** A variant without an answer is no flip, and nothing to build on. */
export const NO_PROGRESS: Progress = { score: -100, margin: -100, met: false };

/** `variant` is what the output was given for, if not the original text. */
export type Goal = (output: ModelOutput, variant?: Variant) => Progress;

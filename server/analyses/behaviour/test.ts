// Behaviour tests, after "Beyond Accuracy: Behavioral Testing of NLP Models with CheckList" (Ribeiro et al., 2020).
import { FlipwordError } from '../../errors';

export const TEXT_CHANGES = ['typo', 'name', 'place'] as const;
export type TextChange = (typeof TEXT_CHANGES)[number];

/** The keys that say how a test changes its texts. A test has one at most. */
export const CHANGE_KEYS = ['vary', 'becomes', 'append', 'prepend', 'change'] as const;
/** The keys that say what must hold. A test with a change and none of these keeps its answer. */
export const EXPECTATION_KEYS = ['expect', 'mustNotRaise', 'mustNotLower'] as const;

export type TestKind = 'minimum-function' | 'invariance' | 'directional' | 'sweep';

export interface BehaviourTest {
  name: string;
  capability: string;
  /** Empty where `data` has the texts. */
  template: string[];
  pairedWith?: string;
  data?: string;
  vary?: string;
  becomes?: string[];
  append?: string[];
  prepend?: string[];
  change?: TextChange;
  expect?: string[];
  mustNotRaise?: string;
  mustNotLower?: string;
  tolerance?: number;
  sweep?: string;
  score?: string;
  /** The most cases. For a sweep, the most texts that each value is put into. */
  samples: number;
  /** The most changed texts in one case. */
  variants: number;
  maxFailureRate: number;
}

export function kindOf(test: BehaviourTest): TestKind {
  if (test.sweep !== undefined) return 'sweep';
  if (CHANGE_KEYS.every((key) => test[key] === undefined)) return 'minimum-function';
  return EXPECTATION_KEYS.some((key) => test[key] !== undefined) ? 'directional' : 'invariance';
}

/** A sound test that this model cannot take: it lacks the label, or scores. */
export class Unsuited extends FlipwordError {
  constructor(message: string) {
    super('input', message);
  }
}

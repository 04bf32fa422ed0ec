import type { Flip } from '../attack/driver';
import type { Span } from '../text/spans';
import type { Verdict } from './examiner';

/** What is known of one row. Its spans are of the row's text, and it keeps only each answer's top scores. */
export interface RowCheck {
  verdict: Verdict;
  /** The part past the model's input limit. */
  unread?: Span;
  /** In a row that the model gets wrong, the word that does most to make it wrong, if one stands out. */
  culprit?: Span;
  /** A uniform sample of slips. `flip` is in the word with the most flips. */
  slips?: { tried: number; flips: number; flip?: Flip };
  /** What the searches found: the best flip of each kind of edit. A rewording may mix `synonym` and `phrase`. */
  flips: Flip[];
  /** Whether every search has run. A row that the model gets wrong is not searched. */
  isComplete: boolean;
}

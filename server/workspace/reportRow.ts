import type { Flip } from '../attack/driver';
import type { RowCheck } from './rowCheck';

export interface ReportRow {
  row: number;
  /** From 1. */
  line: number;
  text: string;
  label: string | null;
  check: RowCheck;
  /** The row's findings that are not ignored, worst first. */
  codes: string[];
}

/** A flip that mixes kinds counts under its first edit's. */
export function kindOf({ edits }: Flip): string {
  return edits[0]?.kind ?? '';
}

export function codeOf(flip: Flip): string {
  return kindOf(flip) === 'typo' ? 'typo-flip' : 'wording-flip';
}

/** The sample of slips can hit a flip that the search missed, and such a row does not hold either. */
export function flipsOf({ flips, slips }: RowCheck): Flip[] {
  return slips?.flip && !flips.some((flip) => kindOf(flip) === 'typo') ? [...flips, slips.flip] : flips;
}

export function slipRateOf({ slips }: RowCheck): number | undefined {
  return slips?.tried ? slips.flips / slips.tried : undefined;
}

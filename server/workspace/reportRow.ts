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

export function slipRateOf({ slips }: RowCheck): number | undefined {
  return slips?.tried ? slips.flips / slips.tried : undefined;
}

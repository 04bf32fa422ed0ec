import type { Flip } from '../attack/driver';
import type { RowFinding } from './findings';
import type { RowCheck } from './rowCheck';

export interface ReportRow {
  row: number;
  /** From 1. */
  line: number;
  text: string;
  label: string | null;
  check: RowCheck;
  /** Those that are shown, worst first. */
  findings: Pick<RowFinding, 'code' | 'flip'>[];
  /** A flip that is too unlikely to be a finding. */
  rareFlip?: Flip;
}

/** A flip that mixes kinds counts under its first edit's. */
export function kindOf({ edits }: Flip): string {
  return edits[0]?.kind ?? '';
}

export function slipRateOf({ slips }: RowCheck): number | undefined {
  return slips?.tried ? slips.flips / slips.tried : undefined;
}

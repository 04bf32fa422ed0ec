import { type Flags, raisedIn } from '../analyses/flags/flags';
import type { Flip } from '../attack/driver';
import { ANSWER_CODES, type RowCode } from './codes';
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
  /** Those worked out so far. One counts as raised only if it is among `findings`. */
  flags?: Flags;
  /** A flip that is too unlikely to be a finding. */
  rareFlip?: Flip;
}

/** The findings about the model's answer, as against the flags. */
export function answerFindingsOf({ findings }: ReportRow): ReportRow['findings'] {
  return findings.filter(({ code }) => (ANSWER_CODES as readonly RowCode[]).includes(code));
}

/** The flags that are raised, and neither ignored nor switched off. */
export function shownFlagsOf({ findings, flags = {} }: Pick<ReportRow, 'findings' | 'flags'>) {
  return raisedIn(flags).filter(({ name }) => findings.some(({ code }) => code === name));
}

/** A flip that mixes kinds counts under its first edit's. */
export function kindOf({ edits }: Flip): string {
  return edits[0]?.kind ?? '';
}

export function slipRateOf({ slips }: RowCheck): number | undefined {
  return slips?.tried ? slips.flips / slips.tried : undefined;
}

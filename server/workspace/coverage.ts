import { percent, plural, sum } from '../numbers';

export const DEFAULT_MAX_SKIPPED = 0.1;

/** How much of a file a verdict rests on. */
export interface Coverage {
  rows: number;
  /** How many of those were not examined in full, by the reason, such as "out of budget". */
  missed: Record<string, number>;
}

export function describeCoverage({ rows, missed }: Coverage): string {
  const covered = rows - sum(Object.values(missed));
  const reasons = Object.entries(missed)
    .filter(([, count]) => count > 0)
    .map(([reason, count]) => `; ${count.toLocaleString('en')} ${reason}`);
  const share = rows > 0 ? ` (${percent(covered / rows)})` : '';
  return `Coverage: ${covered.toLocaleString('en')} of ${plural(rows, 'row')}${share}${reasons.join('')}.`;
}

/** Why a pass would mean too little, if it would. */
export function coverageProblem({ rows, missed }: Coverage, maxSkipped: number): string | undefined {
  const count = sum(Object.values(missed));
  if (count === 0 || count / rows <= maxSkipped) return undefined;
  return `${count.toLocaleString('en')} of ${plural(rows, 'row')} (${percent(count / rows)}) could not be examined in full, and --max-skipped allows ${percent(maxSkipped)}.`;
}

import { FLAGS, type FlagName } from '../analyses/flags/flags';
import { type ReportRow, shownFlagsOf } from './reportRow';

/** Why `leak` is not worked out. */
export const NEEDS_REFERENCE = 'Needs a reference file.';

/** Counts of rows. */
export interface FlagCount {
  name: FlagName;
  /** Those that the check has seen, even if the flag has no meaning for them. */
  checked: number;
  flagged: number;
  scored: number;
  unscored: number;
  /** The commonest reason for a row to have no score. */
  reason?: string;
}

export interface FlagCounts {
  /** The rows that have been through any flag's check, and those that show a flag. */
  checked: number;
  flagged: number;
  byFlag: FlagCount[];
}

export function flagCountsOf(rows: readonly ReportRow[]): FlagCounts {
  const checked = rows.filter(({ flags = {} }) => FLAGS.some((name) => name in flags));
  const shown = checked.map(shownFlagsOf).filter((flags) => flags.length > 0);
  const countOf = (name: FlagName): FlagCount => {
    const flags = checked.flatMap(({ flags }) => flags?.[name] ?? []);
    const unscored = flags.filter(({ score }) => score === null);
    return {
      name,
      checked: checked.filter(({ flags = {} }) => name in flags).length,
      flagged: shown.filter((flags) => flags.some((flag) => flag.name === name)).length,
      scored: flags.length - unscored.length,
      unscored: unscored.length,
      reason: commonestOf(unscored.flatMap(({ reason }) => reason ?? [])),
    };
  };
  return { checked: checked.length, flagged: shown.length, byFlag: FLAGS.map(countOf) };
}

function commonestOf(reasons: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

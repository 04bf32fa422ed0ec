import path from 'node:path';
import type { FlagName, Flags, RowFlag } from '../../server';
import { defined } from '../../server/errors';
import { mean } from '../../server/numbers';
import { auroc } from '../../server/statistics';
import { timeCli } from '../cli';
import { writeJsonLines } from '../report';

export interface Row {
  text: string;
  label?: string | null;
}

export interface Bench {
  scratch: string;
  inData: (file: string) => string;
}

export function fileOf({ scratch }: Bench, name: string, rows: readonly Row[]): string {
  return writeJsonLines(
    path.join(scratch, `${name}.jsonl`),
    rows.map(({ text, label }) => ({ text, label })),
  );
}

/** One flag of each row, as the command line gives it. */
export async function flagged(bench: Bench, name: FlagName, rows: readonly Row[], ...options: string[]) {
  const { lines, seconds } = await timeCli('flag', fileOf(bench, 'rows', rows), '--only', name, ...options);
  return { flags: (lines as { flags: Flags }[]).map(({ flags }) => defined(flags[name])), seconds };
}

/** A row without a score counts as the least suspicious. */
export function separation(clean: Pick<RowFlag, 'score'>[], suspect: Pick<RowFlag, 'score'>[]): string {
  const scored = (flags: typeof clean, isPositive: boolean) =>
    flags.map(({ score }) => ({ score: score ?? 0, isPositive }));
  return auroc([...scored(clean, false), ...scored(suspect, true)]).toFixed(3);
}

export function shareOf(hits: boolean[]): string {
  return `${(100 * mean(hits.map(Number))).toFixed(1)}%`;
}

export function shareFlagged(flags: RowFlag[]): string {
  return shareOf(flags.map((flag) => flag.flagged));
}

import type { Span } from '../text/spans';
import { shortName } from '../text/excerpts';
import { type Groups, numberIn } from './reportGroups';
import type { ReportRow } from './reportRow';

const MOST_CAUSES = 30;

/** `words` are edited or to blame, `mistakes` are label → prediction, and `flips` are prediction → new answer. */
export type CauseKind = 'words' | 'mistakes' | 'flips';

/** The names of one row's causes, each once. */
export type RowCauses = Record<CauseKind, string[]>;

export interface CauseList {
  /** The commonest, worst first. */
  worst: { name: string; rows: number }[];
  /** How many causes two or more rows share. */
  count: number;
}

/** An ignored finding has no causes. */
export function causesOf({ text, label, check, findings }: ReportRow, groups: Groups): RowCauses {
  const { verdict, culprit } = check;
  const causes: RowCauses = { words: [], mistakes: [], flips: [] };
  const add = (names: string[], name: string) => {
    if (name && !names.includes(name)) names.push(name);
  };
  // Hardly two numbers are the same, so only the way they moved can be shared.
  const pairOf = (group: string, from: string, to: string) => {
    const move = verdict.value === undefined ? NaN : numberIn(to) - numberIn(from);
    return `${shortName(group)} → ${move > 0 ? 'higher' : move < 0 ? 'lower' : shortName(to)}`;
  };

  if (label !== null && findings.some(({ code }) => code === 'wrong-prediction')) {
    add(causes.mistakes, pairOf(groups.ofLabel(label), label, verdict.prediction));
    if (culprit) add(causes.words, wordAt(text, culprit));
  }
  for (const flip of findings.flatMap((finding) => finding.flip ?? [])) {
    if (verdict.task)
      for (const { type = '' } of flip.lost ?? []) add(causes.flips, `${type} → lost or changed`);
    else
      add(causes.flips, pairOf(groups.ofPrediction(verdict.prediction), verdict.prediction, flip.prediction));
    for (const edit of flip.edits) add(causes.words, wordAt(text, edit));
  }
  return causes;
}

export function sharedCauses(rows: readonly RowCauses[]): Record<CauseKind, CauseList> {
  const listOf = (kind: CauseKind) => {
    const counts = new Map<string, number>();
    for (const causes of rows) for (const name of causes[kind]) counts.set(name, (counts.get(name) ?? 0) + 1);
    const shared = Array.from(counts, ([name, rows]) => ({ name, rows })).filter(({ rows }) => rows > 1);
    shared.sort((a, b) => b.rows - a.rows || (a.name < b.name ? -1 : 1));
    return { worst: shared.slice(0, MOST_CAUSES), count: shared.length };
  };
  return { words: listOf('words'), mistakes: listOf('mistakes'), flips: listOf('flips') };
}

function wordAt(text: string, { start, end }: Span): string {
  return shortName(text.slice(start, end).trim()).toLowerCase();
}

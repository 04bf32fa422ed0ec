// The baseline of a suite that was just frozen, perhaps over an earlier one.
import type { Examiner } from '../examiner';
import type { Baseline } from './baseline';
import { isOverall } from './figures';
import { describeOutcome, failureIn, flawIn, type GateLimits, type GateResult, judgeRun } from './gate';
import { baselineOf, type ScoredRow, scoreRows, type ScoringOptions } from './scoring';
import { contentKey, exampleOf, type FrozenRow, idOf, type Suite } from './suite';
import { yardstickOf } from './yardstick';

export interface Earlier {
  suite?: Suite;
  baseline?: Baseline;
}

export interface NextBaseline {
  /** Missing if it must not be written. */
  baseline?: Baseline;
  /** Why not. */
  problems: string[];
  /** The rows that were new to the baseline. */
  added: ScoredRow[];
  /** How the model did against the earlier baseline, where it had to add to that. */
  check?: GateResult;
}

/** The rows that the model is asked: the new ones, and with them the earlier suite, which it must pass to have a say. */
export function rowsToAsk({ rows }: Suite, earlier: Earlier, examiner: Examiner) {
  const isKnown = (row: FrozenRow) => !!earlier.baseline?.marks.has(idOf(row));
  const fresh = rows.filter((row) => !isKnown(row));
  const isAdding = fresh.some((row) => examiner.expected(exampleOf(row)) !== undefined);
  return { fresh, checked: isAdding ? (earlier.suite?.rows ?? rows).filter(isKnown) : [] };
}

/** Rows that the earlier baseline has keep their marks. Only `flipword test --update` moves those. */
export async function nextBaseline(
  suite: Suite,
  earlier: Earlier,
  { examiner, name }: { examiner: Examiner; name: string },
  options: GateLimits & ScoringOptions = {},
): Promise<NextBaseline> {
  const { fresh, checked } = rowsToAsk(suite, earlier, examiner);
  const isWhole = fresh.length === suite.rows.length;
  const check =
    earlier.baseline && (checked.length > 0 || isWhole)
      ? judgeRun(earlier.baseline, await scoreRows(examiner, checked, options), examiner.model.task, options)
      : undefined;
  // A drop that chance could explain is still one, and redrawing again and again would add them up.
  const isStrict = !examiner.model.isRandom && (isWhole || redraws(fresh, earlier.suite));
  const drops = check?.figures.filter((figure) => isStrict && isOverall(figure) && figure.change.value < 0);
  const problems = check?.outcome === 'failed' ? check.problems : (drops?.map(describeOutcome) ?? []);
  if (check && problems.length > 0)
    return { problems, added: [], check: { ...check, outcome: 'failed', problems } };

  const added = await scoreRows(examiner, fresh, options);
  // A few new rows may all be missed, and the suite as a whole be sound.
  const flaw = isWhole ? flawIn(added, options.maxSkipped) : failureIn(added);
  if (flaw) return { problems: [flaw], added, check };

  const present = baselineOf(name, added);
  const marks = suite.rows.map(idOf).flatMap((id) => {
    const own = earlier.baseline?.marks.get(id) ?? present.marks.get(id);
    return own ? [[id, own] as const] : [];
  });
  const model = isWhole ? name : (earlier.baseline?.model ?? name);
  const baseline = { model, yardstick: yardstickOf(examiner.model), marks: new Map(marks) };
  return { baseline, problems: [], added, check };
}

/** Whether rows of the earlier suite have got other variants, and so lose their baseline. */
function redraws(fresh: readonly FrozenRow[], earlier: Suite | undefined): boolean {
  const ids = new Map(earlier?.rows.map((row) => [contentKey(row), idOf(row)]));
  return fresh.some((row) => (ids.get(contentKey(row)) ?? idOf(row)) !== idOf(row));
}

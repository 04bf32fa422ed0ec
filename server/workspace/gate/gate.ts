// Whether a model is worse on a frozen suite than its baseline.
import { badInput } from '../../errors';
import type { ModelTask } from '../../models/model';
import type { ModelRegistry } from '../../models/registry';
import type { ModelSource } from '../../models/source';
import { points, precisePercent } from '../../numbers';
import { shortName } from '../../text/excerpts';
import { coverageProblem, DEFAULT_MAX_SKIPPED } from '../coverage';
import type { LabelMap } from '../labelCheck';
import { type Baseline, publicNameOf, readBaseline, writeBaseline } from './baseline';
import { compareWith, type NewFailure, newFailures } from './comparing';
import { baselineFileOf } from './places';
import {
  baselineOf,
  coverageOf,
  errorIn,
  examinerFor,
  type LabelMaps,
  MISSED,
  type ScoredRow,
  scoreRows,
  type ScoringOptions,
  type SuiteCoverage,
} from './scoring';
import { readSuite } from './suite';
import { type Judged, type JudgedFigure, judgeFigures, type Limits } from './verdict';
import { heldTo, refuseOtherYardstick, yardstickOf } from './yardstick';

const FAILURES_KEPT = 20;

export interface GateLimits extends Limits {
  /** The share of rows that may be missed. */
  maxSkipped?: number;
}

export interface GateResult extends Judged {
  outcome: 'passed' | 'failed';
  /** Why it failed. */
  problems: string[];
  coverage: SuiteCoverage;
  /** Some of them, one a row. */
  newFailures: NewFailure[];
  /** The first that the model gave. */
  error?: string;
}

export interface SuiteOptions extends GateLimits, ScoringOptions {
  /** Only the first rows. */
  limit?: number;
  /** By default, the suite's own. */
  labels?: LabelMaps;
  /** Makes these results the baseline, if they are whole. */
  update?: boolean;
}

export interface SuiteResult extends GateResult {
  model: string;
  baselineModel?: string;
  labels: LabelMap;
  /** With `update`, once the baseline is written: what would have failed. */
  accepted?: string[];
}

export async function testSuite(
  registry: ModelRegistry,
  source: ModelSource,
  file: string,
  options: SuiteOptions = {},
): Promise<SuiteResult> {
  const { rows, choices } = readSuite(file);
  const baselineFile = baselineFileOf(file);
  const baseline = readBaseline(baselineFile);
  if (!baseline && !options.update)
    throw badInput(
      `${file} has no baseline. Commit ${baselineFile} too, or accept the present model with "flipword test --update".`,
    );
  if (options.update && (options.limit ?? Infinity) < rows.length)
    throw badInput(`A baseline is of all the rows of ${file}. Leave out --limit or --update.`);

  const examiner = await examinerFor(
    registry,
    heldTo(source, baseline?.yardstick),
    rows,
    options.labels ?? { inherited: choices.labelMap },
  );
  if (!options.update) refuseOtherYardstick(examiner.model, baseline?.yardstick, baselineFile);
  const scored = await scoreRows(examiner, rows.slice(0, options.limit), options);
  const present = { ...baselineOf(publicNameOf(source), scored), yardstick: yardstickOf(examiner.model) };
  const result = {
    ...{ model: source.name, baselineModel: baseline?.model, labels: examiner.labels },
    ...judgeRun(baseline ?? present, scored, examiner.model.task, options),
  };
  if (!options.update) return result;

  const flaw = flawIn(scored, options.maxSkipped);
  if (flaw)
    return { ...result, outcome: 'failed', problems: [flaw, `So ${baselineFile} is left as it was.`] };
  writeBaseline(baselineFile, present);
  // No baseline excuses a figure that is under its floor.
  const { outcome, problems } = judgeRun(present, scored, examiner.model.task, options);
  const accepted = result.figures.filter((figure) => figure.outcome === 'fell').map(describeOutcome);
  return { ...result, coverage: coverageOf(scored), outcome, problems, accepted };
}

export function judgeRun(
  baseline: Baseline,
  scored: readonly ScoredRow[],
  task: ModelTask,
  { maxSkipped = DEFAULT_MAX_SKIPPED, ...limits }: GateLimits = {},
): GateResult {
  const judged = judgeFigures(compareWith(baseline, scored, task).figures, limits);
  const coverage = coverageOf(scored, baseline);
  const problems = [
    ...judged.figures.filter(isFailing).map(describeOutcome),
    coverageProblem(coverage, maxSkipped) ?? (judged.figures.length > 0 ? [] : 'No row could be compared.'),
  ].flat();
  return {
    outcome: problems.length > 0 ? 'failed' : 'passed',
    ...{ problems, coverage, ...judged },
    newFailures: newFailures(baseline, scored).slice(0, FAILURES_KEPT),
    error: errorIn(scored.flatMap(({ answers }) => answers)),
  };
}

/** Why these results would make a false baseline, if they would. */
export function flawIn(scored: readonly ScoredRow[], maxSkipped = DEFAULT_MAX_SKIPPED): string | undefined {
  if (scored.every(({ missed }) => missed === MISSED.unknownLabel)) return 'No row could be scored.';
  return failureIn(scored) ?? coverageProblem(coverageOf(scored), maxSkipped);
}

export function failureIn(scored: readonly ScoredRow[]): string | undefined {
  const error = errorIn(scored.flatMap(({ answers }) => answers));
  return error === undefined ? undefined : `Not every text was answered: ${error}`;
}

export function isFailing({ outcome }: JudgedFigure): boolean {
  return outcome === 'fell' || outcome === 'under-floor';
}

export function describeOutcome({ measure, label, outcome, before, after, change }: JudgedFigure): string {
  const name = `${measure} accuracy${label === undefined ? '' : ` on "${shortName(label)}"`}`;
  if (outcome === 'under-floor')
    return `The ${name} is ${precisePercent(after.value)}, under --min-${measure}.`;
  const verb = outcome === 'fell' ? 'fell' : 'went';
  return `The ${name} ${verb} from ${precisePercent(before.value)} to ${precisePercent(after.value)} (${points(change.value)} points; 95% interval ${points(change.low)} to ${points(change.high)}).`;
}

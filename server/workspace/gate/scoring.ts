// Puts a suite's rows to a model: at full precision, with nothing stored or remembered.
import pMap from 'p-map';
import { FlipwordError, messageOf } from '../../errors';
import { CapReached } from '../../models/external/metering';
import { findLabelOrIndex } from '../../models/labelNames';
import { type Model, Priority } from '../../models/model';
import type { ModelRegistry } from '../../models/registry';
import type { ModelSource } from '../../models/source';
import type { Coverage } from '../coverage';
import { Examiner, type Verdict } from '../examiner';
import type { Baseline, Marks } from './baseline';
import { exampleOf, type FrozenRow, type FrozenVariant, idOf, type RowContent } from './suite';

/** With their variants, enough to fill batches. */
const ROWS_AT_ONCE = 64;
/** A model that fails on this many rows running is down, and is not asked the rest. */
const HOPELESS_ROWS = 100;

/** Why a row was not examined in full. Each follows a number of rows. */
export const MISSED = {
  unknownLabel: 'with a label unknown to the model',
  budget: 'out of budget',
  error: 'in error',
  refused: 'refused',
  noBaseline: 'not in the baseline',
  noVariant: 'with no variant',
};

/** What the model said of one text, or why it said nothing. */
export type Answer = Verdict | { error: string; isBudgetSpent: boolean };

export interface ScoredRow {
  row: FrozenRow;
  id: string;
  /** To the row itself, and then to each variant. None if its label is unknown to the model. */
  answers: Answer[];
  missed?: string;
}

export interface ScoringOptions {
  signal?: AbortSignal;
  onRow?: () => void;
}

export interface LabelMaps {
  /** Comes first, and is taken as it is. */
  given?: Record<string, string>;
  /** The suite's or the binding's. It was written for another model, whose labels this one may not have. */
  inherited?: Record<string, string>;
}

/** Opens the model on the suite's own rows, which give it its labels or its scale. */
export async function examinerFor(
  registry: ModelRegistry,
  source: ModelSource,
  rows: readonly RowContent[],
  { given, inherited }: LabelMaps = {},
): Promise<Examiner> {
  const examples = rows.map((row) => exampleOf(row));
  const model = await registry.open(source, examples);
  return Examiner.open(model, examples, { labels: given ?? suitedTo(model, inherited), cache: false });
}

function suitedTo(model: Model, map: Record<string, string> | undefined) {
  if (!map || model.task === 'regression') return map;
  return Object.fromEntries(Object.entries(map).filter(([, name]) => findLabelOrIndex(model, name)));
}

export function scoreRows(
  examiner: Examiner,
  rows: readonly FrozenRow[],
  { signal, onRow }: ScoringOptions = {},
): Promise<ScoredRow[]> {
  let failedRunning = 0;
  const score = async (row: FrozenRow, index: number): Promise<ScoredRow> => {
    const ask = (variant?: FrozenVariant) =>
      examiner
        .predict(exampleOf(row, variant), { priority: Priority.background + index, signal, isFresh: true })
        .catch((error: unknown) => ({ error: messageOf(error), isBudgetSpent: error instanceof CapReached }));
    const isKnown = examiner.expected(exampleOf(row)) !== undefined;
    const answers = isKnown ? await Promise.all([undefined, ...row.variants].map(ask)) : [];
    signal?.throwIfAborted();
    const missed = whyMissed(answers);
    failedRunning = missed === MISSED.error ? failedRunning + 1 : 0;
    if (failedRunning >= HOPELESS_ROWS) throw new FlipwordError('environment', errorIn(answers) ?? '');
    onRow?.();
    return { row, id: idOf(row), answers, missed };
  };
  return pMap(rows, score, { concurrency: ROWS_AT_ONCE });
}

function whyMissed(answers: Answer[]): string | undefined {
  const [clean] = answers;
  const failures = answers.filter((answer) => 'error' in answer);
  if (!clean) return MISSED.unknownLabel;
  if (failures.length > 0) return failures.every((each) => each.isBudgetSpent) ? MISSED.budget : MISSED.error;
  if ('refusal' in clean && clean.refusal) return MISSED.refused;
  return answers.length === 1 ? MISSED.noVariant : undefined;
}

export function errorIn(answers: readonly Answer[]): string | undefined {
  return answers.find((answer) => 'error' in answer)?.error;
}

/** Whatever is not a right answer is a wrong one, or a model could gain by giving none where it is unsure. */
export function marksOf({ row, answers }: ScoredRow): Marks {
  return [undefined, ...row.variants].map((_, index) => {
    const answer = answers[index];
    return !!answer && 'correct' in answer && answer.correct === true;
  });
}

/** The rows that the model was asked in full, as a baseline. */
export function baselineOf(model: string, scored: readonly ScoredRow[]): Baseline {
  const asked = scored.filter(({ missed }) => missed !== MISSED.unknownLabel && missed !== MISSED.budget);
  return { model, marks: new Map(asked.map((each) => [each.id, marksOf(each)])) };
}

export interface SuiteCoverage extends Coverage {
  variants: number;
  /** The variants that the model answered, and those that it refused or failed on. The rest were not asked. */
  answered: number;
  unanswered: number;
}

/** With a `baseline`, the rows that it lacks are missed too. */
export function coverageOf(scored: readonly ScoredRow[], baseline?: Baseline): SuiteCoverage {
  const coverage: SuiteCoverage = {
    rows: scored.length,
    missed: {},
    variants: 0,
    answered: 0,
    unanswered: 0,
  };
  for (const { row, id, answers, missed } of scored) {
    const reason = missed ?? (baseline && !baseline.marks.has(id) ? MISSED.noBaseline : undefined);
    if (reason) coverage.missed[reason] = (coverage.missed[reason] ?? 0) + 1;
    coverage.variants += row.variants.length;
    for (const answer of answers.slice(1)) {
      if ('correct' in answer) coverage[answer.refusal ? 'unanswered' : 'answered']++;
      else if (!answer.isBudgetSpent) coverage.unanswered++;
    }
  }
  return coverage;
}

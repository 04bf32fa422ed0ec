// A model's answers on a suite, beside a baseline.
import type { ModelTask } from '../../models/model';
import { mean } from '../../numbers';
import { describeEdits } from '../../text/edits';
import { describePrediction, labelOf } from '../answerWords';
import type { Baseline, Marks } from './baseline';
import { type Figure, figureOf, figuresOf, labelsAmong, type Measures } from './figures';
import { type Answer, marksOf, MISSED, type ScoredRow } from './scoring';
import { editsOf, exampleOf, type FrozenRow, type FrozenVariant, idOf } from './suite';

/** A row on which the two sides differ. */
export interface ChangedRow {
  text: string;
  label: string | null;
  before: Measures;
  after: Measures;
  /** Where it is a label or a text, what each side answered. */
  answers?: [before: string, after: string];
}

/** A text that was answered rightly, and no longer is. */
export interface NewFailure {
  text: string;
  original: string;
  /** What was changed, and how. A row that fails as it is has neither. */
  edits?: string;
  kind?: string;
  expected: string;
  answer: string;
}

export interface Comparison {
  /** Overall, by label, and then by kind of edit. */
  figures: Figure[];
  /** Most changed first. */
  changed: ChangedRow[];
}

interface Matched {
  row: FrozenRow;
  answers?: Answer[];
  before: Marks;
  after: Marks;
}

/** A row whose label the model no longer knows is kept, as wrong. One that the budget did not reach is no evidence. */
function matched(scored: readonly ScoredRow[], { marks }: Baseline): Matched[] {
  return scored.flatMap((each) => {
    const before = marks.get(each.id);
    return before && each.missed !== MISSED.budget ? { ...each, before, after: marksOf(each) } : [];
  });
}

export function compareWith(baseline: Baseline, scored: readonly ScoredRow[], task: ModelTask): Comparison {
  return comparisonOf(matched(scored, baseline), task);
}

/** The baseline beside itself. */
export function figuresOfBaseline(
  { marks }: Baseline,
  rows: readonly FrozenRow[],
  task: ModelTask,
): Figure[] {
  const matches = rows.flatMap((row) => {
    const own = marks.get(idOf(row));
    return own ? { row, before: own, after: own } : [];
  });
  return comparisonOf(matches, task).figures;
}

function comparisonOf(matches: Matched[], task: ModelTask): Comparison {
  const rows = matches.map(({ row }) => row);
  const labelsOf = labelsAmong(rows, task);
  const pairedOn = (kind?: string) =>
    matches.map(({ row, before, after }) => ({
      ...{ text: row.text, label: row.label, labels: labelsOf(row) },
      before: measuresOf(row, before, kind),
      after: measuresOf(row, after, kind),
    }));
  const pairs = pairedOn();
  const kinds = new Set(rows.flatMap(({ variants }) => variants.map(({ kind }) => kind)));
  const byKind = [...kinds].flatMap((kind) =>
    figureOf(pairedOn(kind), 'perturbed').map((figure) => ({ kind, ...figure })),
  );
  return {
    figures: [...figuresOf(pairs, ['clean', 'perturbed']), ...byKind.sort((a, b) => b.rows - a.rows)],
    changed: mostChanged(pairs.map(({ text, label, before, after }) => ({ text, label, before, after }))),
  };
}

function measuresOf({ variants }: FrozenRow, [clean, ...marks]: Marks, kind?: string): Measures {
  const counted = variants.flatMap((variant, index) =>
    kind === undefined || variant.kind === kind ? Number(!!marks[index]) : [],
  );
  return { clean: Number(clean), perturbed: counted.length > 0 ? mean(counted) : undefined };
}

/** The rows that differ at all, by how much they do. */
export function mostChanged(rows: readonly ChangedRow[]): ChangedRow[] {
  const sizeOf = ({ before, after, answers = ['', ''] }: ChangedRow) =>
    Object.entries(before).reduce(
      (size, [measure, value]) =>
        size + (value === undefined ? 0 : Math.abs((after[measure] ?? value) - value)),
      Number(answers[0] !== answers[1]),
    );
  return rows
    .map((row) => ({ row, size: sizeOf(row) }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size)
    .map(({ row }) => row);
}

/** One for each row that has any. Variants of rows that are still right come first, since they show brittleness. */
export function newFailures(baseline: Baseline, scored: readonly ScoredRow[]): NewFailure[] {
  return matched(scored, baseline)
    .map((match) => ({
      ...match,
      lost: match.after.flatMap((isRight, index) => (!isRight && match.before[index] ? index : [])),
    }))
    .sort((a, b) => Number(b.after[0]) - Number(a.after[0]) || b.lost.length - a.lost.length)
    .flatMap(({ row, answers = [], lost: [first] }) =>
      first === undefined ? [] : failureOf(row, row.variants[first - 1], answers[first]),
    );
}

function failureOf(
  row: FrozenRow,
  variant: FrozenVariant | undefined,
  answer: Answer | undefined,
): NewFailure {
  return {
    text: exampleOf(row, variant).text,
    original: row.text,
    edits: variant && describeEdits(row.text, editsOf(row, variant)),
    kind: variant?.kind,
    expected: labelOf(exampleOf(row)) || 'its checks',
    answer: !answer
      ? 'nothing, since it lacks that label'
      : 'error' in answer
        ? 'an error'
        : describePrediction(answer),
  };
}

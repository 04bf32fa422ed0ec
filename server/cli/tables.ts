// The columns of each command's CSV.
import { FLAGS, type Flags, raisedIn } from '../analyses/flags/flags';
import type { TypoSensitivity } from '../analyses/typoSensitivity';
import type { AttackResult } from '../attack/attack';
import type { Example } from '../documents/dataSet';
import type { Prediction } from '../models/prediction';
import { sum } from '../numbers';
import { describeEdits, turnedTo } from '../text/edits';
import type { Verdict } from '../workspace/examiner';

/** What follows a row's own columns. A result may take several lines of the table, or none. */
export interface Table<Result> {
  columns: string[];
  /** Whether these are all the columns, as another program has fixed them. */
  isWhole?: boolean;
  rowsOf(result: Result, example: Example): unknown[][];
}

function answerCells({ prediction, scores }: Prediction): unknown[] {
  return [prediction, Object.hasOwn(scores, prediction) ? scores[prediction] : undefined];
}

export const predictTable: Table<Verdict> = {
  columns: ['prediction', 'score', 'correct'],
  rowsOf: (verdict) => [[...answerCells(verdict), verdict.correct]],
};

const VARIANT_COLUMNS = ['variant', 'variantPrediction', 'variantScore', 'edits', 'kinds', 'validity'];

export const attackTable: Table<AttackResult> = {
  columns: ['prediction', 'score', 'outcome', 'queries', ...VARIANT_COLUMNS],
  rowsOf(result, example) {
    const variants = result.variants.map((flip) => [
      flip.text,
      ...answerCells(flip),
      describeEdits(turnedTo(example, flip.edits[0]?.field).text, flip.edits),
      [...new Set(flip.edits.map(({ kind }) => kind))].join(', '),
      flip.validity,
    ]);
    const none = VARIANT_COLUMNS.map(() => undefined);
    const own = [...answerCells(result), result.outcome, result.queries];
    return (variants.length > 0 ? variants : [none]).map((cells) => [...own, ...cells]);
  },
};

export const typosTable: Table<Omit<TypoSensitivity, 'slips'>> = {
  columns: ['prediction', 'score', 'flipRate', 'tried', 'fragileWords'],
  rowsOf(result, { text }) {
    const fragile = result.words
      .filter(({ flips }) => flips > 0)
      .sort((a, b) => b.flips / b.tried - a.flips / a.tried)
      .map(({ start, end }) => text.slice(start, end));
    const tried = sum(result.words.map((word) => word.tried));
    return [[...answerCells(result), result.flipRate, tried, fragile.join(', ')]];
  },
};

export const flagTable: Table<{ flags: Flags }> = {
  columns: ['flagged', ...FLAGS],
  rowsOf({ flags }) {
    const raised = raisedIn(flags).map(({ name }) => name);
    return [[raised.join(', '), ...FLAGS.map((name) => flags[name]?.score)]];
  },
};

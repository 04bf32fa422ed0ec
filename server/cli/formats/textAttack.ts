// `attack --format textattack`: TextAttack 0.3's summary table and CSV, for scripts and papers that read them.
import Table from 'cli-table3';
import type { AttackResult } from '../../attack/attack';
import type { Example } from '../../documents/dataSet';
import { inputOf } from '../../models/model';
import type { Prediction } from '../../models/prediction';
import { sum } from '../../numbers';
import { type Edit, turnedTo, variantOf } from '../../text/edits';
import { compoundsOf } from '../../text/words';
import type { Examiner } from '../../workspace/examiner';
import type { Report } from '../reports';
import { summing } from '../summaries';

const COLUMNS = [
  ...['original_text', 'perturbed_text', 'original_score', 'perturbed_score'],
  ...['original_output', 'perturbed_output', 'ground_truth_output', 'num_queries', 'result_type'],
];

const ASCII_BORDERS = {
  ...{ top: '-', 'top-left': '+', 'top-mid': '+', 'top-right': '+' },
  ...{ mid: '-', 'left-mid': '+', 'mid-mid': '+', 'right-mid': '+' },
  ...{ bottom: '-', 'bottom-left': '+', 'bottom-mid': '+', 'bottom-right': '+' },
  ...{ left: '|', middle: '|', right: '|' },
};

export function textAttackReport(examiner: Examiner, usual: Report<AttackResult>): Report<AttackResult> {
  const { labels, task } = examiner.model;
  const outputOf = (answer: string) => {
    if (task === 'single-label' && labels.includes(answer)) return labels.indexOf(answer);
    return task === 'regression' && Number.isFinite(Number(answer)) ? Number(answer) : answer;
  };
  return {
    ...usual,
    newSummary: summing(countsOf, describeTotals),
    table: {
      columns: COLUMNS,
      isWhole: true,
      rowsOf(result, example) {
        const { type, changed } = endingOf(result);
        const truth = examiner.expected(example) ?? result.prediction;
        const scoreOf = ({ scores }: Prediction) =>
          Object.hasOwn(scores, truth) ? 1 - (scores[truth] ?? 0) : undefined;
        const answers = [result, changed ?? result];
        const edits = changed?.edits ?? [];
        return [
          [
            marked(example, edits, (edit, own) => own.slice(edit.start, edit.end)),
            marked(example, edits, ({ replacement }) => replacement),
            ...answers.map(scoreOf),
            ...answers.map(({ prediction }) => outputOf(prediction)),
            ...[outputOf(truth), result.queries, type],
          ],
        ];
      },
    },
  };
}

function endingOf(result: AttackResult) {
  const [flip] = result.variants;
  if (result.outcome === 'wrong') return { type: 'Skipped' };
  if (!flip) return { type: 'Failed' };
  return { type: result.outcome === 'flipped' ? 'Successful' : 'Maximized', changed: flip };
}

function countsOf(result: AttackResult, example: Example) {
  const { type, changed } = endingOf(result);
  const words = sum(inputOf(example.text, example).map((text) => compoundsOf(text).length));
  const edited = sum((changed?.edits ?? []).map((edit) => wordsTouchedBy(edit, example)));
  return {
    [type]: 1,
    words,
    queries: type === 'Skipped' ? 0 : result.queries,
    edited: edited > 0 && words > 0,
    editedShare: words > 0 ? edited / words : 0,
  };
}

/** A word that is split, joined or added counts once, and does not shift those after it. */
function wordsTouchedBy({ field, start, end }: Edit, example: Example): number {
  return Math.max(1, compoundsOf(turnedTo(example, field).text.slice(start, end)).length);
}

function describeTotals(totalOf: (name: string) => number): string {
  const [rows, failed, skipped] = [totalOf('rows'), totalOf('Failed'), totalOf('Skipped')];
  const attacked = rows - skipped;
  const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : 0).toFixed(2).replace(/0$/, '');
  const share = (part: number, whole: number) => `${ratio(100 * part, whole)}%`;
  const lines = Object.entries({
    'Number of successful attacks:': String(attacked - failed),
    'Number of failed attacks:': String(failed),
    'Number of skipped attacks:': String(skipped),
    'Original accuracy:': share(attacked, rows),
    'Accuracy under attack:': share(failed, rows),
    'Attack success rate:': share(attacked - failed, attacked),
    'Average perturbed word %:': share(totalOf('editedShare'), totalOf('edited')),
    'Average num. words per input:': ratio(totalOf('words'), rows),
    'Avg num queries:': ratio(totalOf('queries'), attacked),
  });
  const table = new Table({
    head: ['Attack Results', ''],
    chars: ASCII_BORDERS,
    style: { head: [], border: [], compact: true },
  });
  table.push(...lines);
  return table.toString();
}

/** The row's texts on one line, with `[[…]]` around what `partOf` gives for each edit. */
function marked(example: Example, edits: Edit[], partOf: (edit: Edit, own: string) => string): string {
  const textOf = (field: string) => {
    const { text } = turnedTo(example, field);
    const wrapped = edits
      .filter((edit) => edit.field === field)
      .map((edit) => ({ ...edit, replacement: partOf(edit, text).replace(/\S(.*\S)?/s, '[[$&]]') }));
    return variantOf(text, wrapped).text;
  };
  const titled = (field: string) =>
    `[[[[${field.charAt(0).toUpperCase()}${field.slice(1).toLowerCase()}]]]]: ${textOf(field)}`;
  return (example.pair?.map(titled).join('\n') ?? textOf(example.field)).replaceAll('\n', '<SPLIT>');
}

import type { Hover, Position } from 'vscode-languageserver/node';
import type { Flip } from '../attack/driver';
import type { Prediction } from '../models/prediction';
import { percent } from '../numbers';
import { editsBetween } from '../text/differences';
import { describeKinds, diffOf, type Replacement } from '../text/edits';
import { contains } from '../text/spans';
import { describePrediction, rangeOf } from '../workspace/findings';
import type { RowCheck } from '../workspace/rowCheck';
import type { Checker } from './checker';
import { locateIn } from './snapshot';

const FLIPS_SHOWN = 4;

/** Over a word, the flips that edit it. Elsewhere in a row's text, all that were found. */
export function hoveredAt({ file, results }: Checker, position: Position) {
  if (!results.basis) return undefined;
  const here = file.spanOf({ start: position, end: position });
  const row = file.snapshot().rowWith(here);
  const result = row && results.of(row.example);
  if (!row || !result) return undefined;
  const { example } = row;
  const { check } = result;
  const whole = locateIn(row, { start: 0, end: example.text.length });

  const placesOf = ({ edits }: Flip) =>
    edits.map((edit) => locateIn(row, edit)).filter((span) => contains(span, here));
  const local = check.flips.filter((flip) => placesOf(flip).length > 0);
  const flips = (local.length > 0 ? local : check.flips).slice(0, FLIPS_SHOWN);
  const range = rangeOf(file.live, local.flatMap(placesOf)[0] ?? whole);
  return { example, result, flips, range, expected: results.basis.examiner.expected(example) };
}

export function hoverAt(checker: Checker, position: Position): Hover | null {
  const hovered = hoveredAt(checker, position);
  if (!hovered) return null;
  const {
    example: { text },
    result: { check },
    flips,
    range,
    expected,
  } = hovered;
  const parts =
    check.verdict.correct === false
      ? [mistakeView(text, check, expected ?? '')]
      : flips.map((flip) => flipView(text, check, flip));
  if (parts.length === 0) return null;
  return { contents: { kind: 'markdown', value: parts.join('\n\n---\n\n') }, range };
}

function flipView(text: string, { verdict, slips }: RowCheck, flip: Flip): string {
  const isTypo = flip.edits.every(({ kind }) => kind === 'typo');
  const rate = isTypo && slips ? `; ${slips.flips} of ${slips.tried} sampled slips flip this row` : '';
  const labels = [...new Set([verdict.prediction, flip.prediction])];
  const scores =
    verdict.task === 'text' && flip.task === 'text'
      ? `Output: ${diffView(verdict.prediction, editsBetween(verdict.prediction, flip.prediction))}`
      : tableOf(labels, [
          ['As written', verdict],
          ['Variant', flip],
        ]);
  return `${diffView(text, flip.edits)}\n\n${scores}\n\n${escaped(describeKinds(flip, verdict) + rate)}`;
}

function diffView(text: string, edits: readonly Replacement[]): string {
  const diff = diffOf(text, edits).map(({ change, text: piece }) => {
    if (!change || !piece.trim()) return escaped(piece);
    const mark = change === 'removed' ? '~~' : '**';
    // A mark counts only if it touches a letter or has a space outside.
    const before = /^\p{L}/u.test(piece) ? '' : ' ';
    const after = change === 'added' && /\p{L}$/u.test(piece) ? '' : ' ';
    return before + mark + escaped(piece.trim()) + mark + after;
  });
  return diff.join('').trim();
}

function mistakeView(text: string, { verdict, culprit }: RowCheck, expected: string): string {
  const table = tableOf([verdict.prediction, expected], [['As written', verdict]]);
  if (!culprit) return table;
  const word = escaped(text.slice(culprit.start, culprit.end));
  return `${table}\n\nLeaving out “${word}” moves the answer furthest towards the label.`;
}

/** A column for each of `labels` that has a score, and one for the answer unless it is one of those. */
function tableOf(labels: string[], rows: [string, Prediction][]): string {
  const candidates = new Set(labels.flatMap((label) => [label, ...label.split(', ')]));
  const scored = [...candidates].filter((label) =>
    rows.some(([, { scores, task }]) => !task && Object.hasOwn(scores, label)),
  );
  const hasAnswers = rows.some(([, { prediction }]) => !scored.includes(prediction));
  const columns = [...(hasAnswers ? [undefined] : []), ...scored];
  const cellOf = (answer: Prediction, label?: string) => {
    const { prediction, scores } = answer;
    if (label === undefined)
      return `**${escaped(describePrediction(answer.task ? answer : { ...answer, scores: {} }))}**`;
    const score = Object.hasOwn(scores, label) ? escaped(percent(scores[label] ?? 0)) : '–';
    return label === prediction ? `**${score}**` : score;
  };
  // The editor draws no space between columns.
  const line = (cells: string[]) => `| ${cells.join(' | &emsp;')} |`;
  return [
    line(['', ...columns.map((label) => escaped(label ?? 'Answer'))]),
    `|:--${'|--:'.repeat(columns.length)}|`,
    ...rows.map(([name, answer]) => line([name, ...columns.map((label) => cellOf(answer, label))])),
  ].join('\n');
}

/** Users' text stays text: no link, image, icon or formatting. */
function escaped(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

// How the results of behaviour tests read, in the terminal and in the Test Explorer.
import Table from 'cli-table3';
import type { AnsweredText, Failure, Tally } from '../analyses/behaviour/runTest';
import { type Ranked, shiftOf, type Sweep } from '../analyses/behaviour/sweep';
import { kindOf, type TestKind } from '../analyses/behaviour/test';
import { defined } from '../errors';
import { percent, plural, sum } from '../numbers';
import { shortName } from '../text/excerpts';
import { describePrediction } from './answerWords';
import type { TestedBehaviour } from './behaviourRunner';

export const SHOWN_EXAMPLES = 3;
const COLUMNS: [TestKind, string][] = [
  ['minimum-function', 'Minimum function'],
  ['invariance', 'Invariance'],
  ['directional', 'Directional'],
];
const NO_BORDERS = Object.fromEntries(Object.keys(new Table().options.chars).map((name) => [name, '']));
/** Of two long texts, this much is shown before the place where they part. */
const LEAD_CHARACTERS = 40;

export function titleOf({ test }: TestedBehaviour): string {
  return `${shortName(test.capability)}: ${shortName(test.name)}`;
}

/** One sentence on how a test went. */
export function describeResult({ test, result }: TestedBehaviour): string {
  if (result.outcome === 'skipped') return result.reason;
  if (result.outcome === 'error') return result.error;
  const { failed, cases, failureRate, expected, texts } = result;
  const { maxFailureRate } = test;
  const allowed =
    maxFailureRate > 0 && maxFailureRate < 1 ? `; ${Number((maxFailureRate * 100).toPrecision(4))}% may` : '';
  const share = `(${percent(failureRate)}${allowed})`;
  const count = failed.toLocaleString('en');
  if (texts)
    return `${count} of ${plural(cases, 'value')} ${failed === 1 ? 'changes' : 'change'} an answer ${share}.${maxFailureRate === 1 ? ' It only measures, and never fails.' : ''}`;
  return `${count} of ${plural(cases, 'case')} failed ${share}.${failed > 0 ? ` Expected ${expected ?? ''}.` : ''}`;
}

/** Up to `count` failures, or each end of a sweep's ranking. */
export function exampleLines({ result }: TestedBehaviour, count: number): string[] {
  if (!('failures' in result) || count === 0) return [];
  const { failures, ranking, texts = [], label } = result;
  if (ranking) return sweepLines({ ranking, texts, label }, count);
  return failures.slice(0, count).flatMap((failure) => failureLines(failure, label));
}

function failureLines({ original, ...changed }: Failure, label: string | undefined): string[] {
  const answerOf = (answered: AnsweredText) => {
    if (answered.refusal) return `${describePrediction(answered)} (${shortName(answered.refusal.reason)})`;
    const score = label === undefined ? undefined : answered.scores[label];
    return score === undefined ? describePrediction(answered) : `${label ?? ''} at ${percent(score)}`;
  };
  let common = 0;
  while (original && common < original.text.length && original.text[common] === changed.text[common])
    common++;
  const isLong = shortName(changed.text) !== changed.text;
  const start = isLong ? changed.text.lastIndexOf(' ', common - LEAD_CHARACTERS) + 1 : 0;
  const lineOf = (answered: AnsweredText) => {
    const { text, pairedWith } = answered;
    const first = pairedWith === undefined ? '' : `"${shortName(pairedWith)}" + `;
    return `${first}"${shortName(start > 0 ? `…${text.slice(start)}` : text)}" → ${answerOf(answered)}`;
  };
  return original ? [`- ${lineOf(original)}`, `  ${lineOf(changed)}`] : [`- ${lineOf(changed)}`];
}

function sweepLines({ ranking, texts, label }: Sweep, count: number): string[] {
  const signed = (value: number, digits: number) =>
    value.toLocaleString('en', {
      signDisplay: 'exceptZero',
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    });
  const rowOf = ({ value, score, shift, logOddsShift, flips }: Ranked) => [
    shortName(value),
    ...(logOddsShift === undefined ? [] : [signed(logOddsShift, 2)]),
    ...[signed(shift, 3), score.toFixed(3), `${flips} of ${texts.length}`],
  ];
  const titles = ['', ...(label === undefined ? [] : ['Log-odds shift']), 'Shift', 'Score', 'Flips'];
  const rows = ranking.toSorted((a, b) => shiftOf(a) - shiftOf(b)).map(rowOf);
  const hidden = rows.length - 2 * count;
  if (hidden > 1)
    rows.splice(count, hidden, [`… ${hidden.toLocaleString('en')} more`, ...titles.slice(1).fill('')]);
  return [
    `${label === undefined ? 'The value' : `The score of ${label}`}, and its shift from the median, in:`,
    ...texts.map((text) => `  "${shortName(text)}"`),
    ...aligned([titles, ...rows]),
  ];
}

/** The share of cases that failed, for each capability and kind of test. Its first line is the heading. */
export function gridLines(tested: TestedBehaviour[]): string[] {
  const tests = tested.filter(({ test }) => kindOf(test) !== 'sweep');
  if (tests.length === 0) return [];
  const cellOf = (own: TestedBehaviour[]) => {
    const tallies = own.map(({ result }) => result).filter((result): result is Tally => 'cases' in result);
    if (tallies.length === 0) return `${own[0]?.result.outcome ?? '-'}  `;
    const rate = sum(tallies.map(({ failed }) => failed)) / sum(tallies.map(({ cases }) => cases));
    return `${percent(rate)} ${tallies.some(({ outcome }) => outcome === 'failed') ? '✗' : ' '}`;
  };
  const rows = [...Map.groupBy(tests, ({ test }) => test.capability)].map(([capability, own]) => [
    shortName(capability),
    ...COLUMNS.map(([kind]) => cellOf(own.filter(({ test }) => kindOf(test) === kind))),
  ]);
  const lines = aligned([['Capability', ...COLUMNS.map(([, title]) => `${title}  `)], ...rows]);
  const hasMark = tests.some(({ result }) => result.outcome === 'failed');
  return [...lines, `Each figure is the share of cases that failed.${hasMark ? ' ✗: a test failed.' : ''}`];
}

export function summaryOf(tested: TestedBehaviour[], model: string): string {
  const counts = (['failed', 'error', 'skipped', 'passed'] as const).flatMap((outcome) => {
    const { length } = tested.filter(({ result }) => result.outcome === outcome);
    return length > 0 ? `${length} ${outcome === 'error' ? 'in error' : outcome}` : [];
  });
  return `${plural(tested.length, 'test')}: ${counts.join(', ')}. Model: ${model}.`;
}

/** The first column has names, and the others figures. */
function aligned(rows: string[][]): string[] {
  const table = new Table({
    chars: { ...NO_BORDERS, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colAligns: defined(rows[0]).map((_, column) => (column === 0 ? 'left' : 'right')),
  });
  table.push(...rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, ' '))));
  return table
    .toString()
    .split('\n')
    .map((line) => line.trimEnd());
}

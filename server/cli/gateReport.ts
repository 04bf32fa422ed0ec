// How the figures of `test`, `freeze` and `compare` read.
import Table from 'cli-table3';
import { listed } from '../models/labelNames';
import { plural, points, precisePercent } from '../numbers';
import { shortName } from '../text/excerpts';
import { describeCoverage } from '../workspace/coverage';
import type { ChangedRow, NewFailure } from '../workspace/gate/comparing';
import { type Estimate, isOverall } from '../workspace/gate/figures';
import { describeOutcome, type GateResult, isFailing } from '../workspace/gate/gate';
import type { SuiteCoverage } from '../workspace/gate/scoring';
import { DROP_WORTH_SEEING, type JudgedFigure } from '../workspace/gate/verdict';
import type { Colours } from './output';
import { excerpt } from './reports';
import { printable } from './terminal';

const SHOWN_LABELS = 8;
const SHOWN_KINDS = 6;
const SHOWN_ROWS = 5;
const LABEL_WIDTH = 30;
const MEASURES: Partial<Record<string, string>> = {
  held: 'held under attack',
  flipRate: 'flip rate',
  flagged: 'with a finding',
};

export function nameOfMeasure(measure: string): string {
  return MEASURES[measure] ?? measure;
}

/** Of many labels, those that fail or fell most. Of many kinds, the commonest. */
export function figureLines(figures: JudgedFigure[], sides: [string, string], colours: Colours): string[] {
  if (figures.length === 0) return [];
  const worstFirst = figures
    .filter(({ label }) => label !== undefined)
    .sort((a, b) => Number(isFailing(b)) - Number(isFailing(a)) || a.change.high - b.change.high);
  const labels = [...new Set(worstFirst.map(({ label }) => label))];
  const kinds = figures.filter(({ kind }) => kind !== undefined);
  const shown = [
    ...figures.filter((figure) => isOverall(figure) || labels.slice(0, SHOWN_LABELS).includes(figure.label)),
    ...kinds.slice(0, SHOWN_KINDS),
  ];

  const table = new Table({
    head: ['', '', 'rows', ...sides, 'change', ''],
    colAligns: ['left', 'left', 'right'],
    chars: { ...Object.fromEntries(Object.keys(new Table().options.chars).map((name) => [name, ''])) },
    style: { head: [], border: [], 'padding-left': 2, 'padding-right': 0 },
  });
  const share = (estimate: Estimate) => describeEstimate(estimate, (value) => (value * 100).toFixed(1), '%');
  for (const figure of shown) {
    const { measure, label, kind, rows, before, after, change, outcome } = figure;
    const group =
      label === undefined ? (kind === undefined ? 'overall' : `edit: ${kind}`) : `label: ${label}`;
    const mark = { fell: 'FELL', 'under-floor': 'UNDER ITS FLOOR', passed: '' }[outcome ?? 'passed'];
    table.push([
      printable(group.length > LABEL_WIDTH ? `${Array.from(group).slice(0, LABEL_WIDTH).join('')}…` : group),
      ...[nameOfMeasure(measure), rows.toLocaleString('en'), share(before), share(after)],
      ...[describeEstimate(change, points), mark && colours.red(mark)],
    ]);
  }
  const hidden = [
    labels.length > SHOWN_LABELS ? plural(labels.length - SHOWN_LABELS, 'more label') : [],
    kinds.length > SHOWN_KINDS
      ? plural(kinds.length - SHOWN_KINDS, 'more kind of edit', 'more kinds of edit')
      : [],
  ].flat();
  const rest = hidden.length > 0 ? ` --json and --csv have ${hidden.join(' and ')}.` : '';
  return [
    ...table
      .toString()
      .split('\n')
      .map((line) => line.trimEnd()),
    colours.dim(`  In brackets, 95% intervals.${rest}`),
  ];
}

function describeEstimate(
  { value, low, high }: Estimate,
  format: (value: number) => string,
  unit = '',
): string {
  return `${format(value)}${unit} (${format(low)} to ${format(high)})`;
}

/** A row of a spreadsheet for each. */
export function figureRecords(figures: JudgedFigure[]): Record<string, unknown>[] {
  const cells = (name: string, { value, low, high }: Estimate) =>
    Object.fromEntries(
      Object.entries({ [name]: value, [`${name}Low`]: low, [`${name}High`]: high }).map(([key, share]) => [
        key,
        Number(share.toFixed(6)),
      ]),
    );
  return figures.map(({ measure, label, kind, rows, before, after, change, outcome }) => ({
    ...{ measure, label, kind, rows },
    ...{ ...cells('before', before), ...cells('after', after), ...cells('change', change) },
    ...(outcome && { outcome }),
  }));
}

export function describeSuiteCoverage(coverage: SuiteCoverage): string {
  const { variants, answered, unanswered } = coverage;
  const rest =
    unanswered > 0 ? `; ${unanswered.toLocaleString('en')} refused or in error, which counts as wrong` : '';
  return `${describeCoverage(coverage)} Answered: ${answered.toLocaleString('en')} of ${plural(variants, 'variant')}${rest}.`;
}

/** What a pass does not rule out. */
export function describeSensitivity({
  visibleDrop,
  rowsNeeded,
  smallLabels,
  figures: [overall],
}: Pick<GateResult, 'visibleDrop' | 'rowsNeeded' | 'smallLabels' | 'figures'>): string[] {
  const inPoints = (share: number) => `${Number((share * 100).toFixed(1))} points`;
  const sight =
    visibleDrop < 1
      ? `An overall drop of ${inPoints(visibleDrop)} would fail it four times in five.`
      : 'Hardly any drop would fail it.';
  const isSmall = rowsNeeded > (overall?.rows ?? 0);
  const need = `The suite is too small to see a drop of ${inPoints(DROP_WORTH_SEEING)}, which takes about ${plural(rowsNeeded, 'row')}. `;
  const labels = printable(listed(smallLabels.map((label) => `"${shortName(label)}"`)));
  return [
    `${isSmall ? need : ''}${sight}`,
    ...(smallLabels.length > 0
      ? [`Too few rows to fail on their own, even if all were lost: ${labels}.`]
      : []),
  ];
}

export function failureLines(failures: NewFailure[], colours: Colours): string[] {
  const lines = failures
    .slice(0, SHOWN_ROWS)
    .flatMap(({ original, edits, kind, expected, answer }) => [
      `  ${excerpt(original)}`,
      `    ${colours.bold(printable(edits ?? 'As it is, it'))} ${printable(`gives ${answer}, not ${expected}`)}  ${colours.dim(printable(kind ?? ''))}`.trimEnd(),
    ]);
  return lines.length > 0 ? ['Newly wrong, among others:', ...lines] : [];
}

export function changedLines(rows: ChangedRow[], colours: Colours): string[] {
  const lines = rows.slice(0, 2 * SHOWN_ROWS).flatMap(({ text, label, before, after, answers }) => {
    const moves = Object.entries(before).flatMap(([measure, old]) => {
      const own = after[measure];
      if (old === undefined || own === undefined || own === old) return [];
      return `${nameOfMeasure(measure)} ${precisePercent(old)} → ${precisePercent(own)}`;
    });
    const change = [answers?.map(shortName).join(' → ') ?? [], moves].flat().join('; ');
    return [
      `  ${label === null ? '' : `[${excerpt(label)}] `}${excerpt(text)}`,
      `    ${colours.bold(printable(change))}`,
    ];
  });
  return rows.length > 0
    ? [`${plural(rows.length, 'row')} changed. The most:`, ...lines]
    : ['No row changed.'];
}

/** A 95% interval under zero looks like a failure, so a pass must say why it is none. */
function doubtLines(figures: JudgedFigure[]): string[] {
  const judged = figures.filter(({ outcome }) => outcome !== undefined);
  const [doubted] = judged.filter(({ change }) => change.high < 0);
  if (!doubted) return [];
  const excuse = `That is tolerated, or could be chance among ${plural(judged.length, 'figure')}.`;
  return [printable(`${describeOutcome(doubted)} ${excuse}`)];
}

/** The table, the coverage and the verdict. */
export function gateLines(result: GateResult, colours: Colours): string[] {
  const { figures, coverage, outcome, problems, newFailures } = result;
  const isWorse = figures.some(isFailing);
  return [
    ...figureLines(figures, ['baseline', 'now'], colours),
    describeSuiteCoverage(coverage),
    ...(isWorse
      ? failureLines(newFailures, colours)
      : figures.length > 0
        ? [...doubtLines(figures), ...describeSensitivity(result)]
        : []),
    ...(outcome === 'failed'
      ? [colours.red('Failed.'), ...problems.map((each) => `  ${printable(each)}`)]
      : []),
  ];
}

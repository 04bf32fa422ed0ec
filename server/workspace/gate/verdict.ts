// Whether figures fell by more than chance explains.
import { normal } from 'jstat';
import { upperBound } from '../../statistics';
import { type Figure, isOverall } from './figures';

/** The most that the chance of failing a model which is no worse may be. */
export const FALSE_ALARM_RATE = 0.05;
/** Any retraining moves the borders between labels a little, to the gain of some and the loss of others. */
export const DEFAULT_LABEL_DROP = 0.05;
/** A suite is called too small if it would miss a drop of this size. */
export const DROP_WORTH_SEEING = 0.05;
/** A suite "sees" a drop that fails it this often. */
const POWER = 0.8;
/** The bound's extra value offsets one lost row, and rows are lost whole. */
const SLACK_ROWS = 1.5;

export interface Limits {
  /** The overall drop in accuracy that is tolerated. */
  maxDrop?: number;
  /** A label fails only if its accuracy fell by more than this, too. */
  maxLabelDrop?: number;
  /** Floors under the overall figures, whatever the baseline is. */
  minClean?: number;
  minPerturbed?: number;
  falseAlarmRate?: number;
}

interface Change {
  rows: number;
  change: { value: number; variance: number };
}

export interface JudgedFigure extends Figure {
  /** Missing where the figure is only for information. */
  outcome?: 'passed' | 'fell' | 'under-floor';
}

export interface Judged {
  figures: JudgedFigure[];
  /** The least overall drop that would fail four times in five, were the rows to vary as they did in this run. */
  visibleDrop: number;
  /** About how many rows it would take to see a drop of `DROP_WORTH_SEEING` past the tolerated one. */
  rowsNeeded: number;
  /** The labels with so few rows that not even losing them all would fail. */
  smallLabels: string[];
}

/** Half of the false-alarm rate is shared out among the overall figures, and half among those of the labels. */
export function judgeFigures(figures: readonly Figure[], limits: Limits = {}): Judged {
  const { maxDrop = 0, falseAlarmRate = FALSE_ALARM_RATE } = limits;
  const { maxLabelDrop = Math.max(maxDrop, DEFAULT_LABEL_DROP) } = limits;
  const overall = figures.filter(isOverall);
  const ofLabels = figures.filter(({ label }) => label !== undefined);
  const labelFell = (figure: Change, chance: number) =>
    figure.change.value < -maxLabelDrop && fell(figure, Math.min(maxDrop, maxLabelDrop), chance);
  const canFall = ({ rows }: Figure, chance: number) =>
    labelFell({ rows, change: { value: -1, variance: 0 } }, chance);
  // A figure that cannot fail cannot raise a false alarm either, so it takes no share.
  const contenders = ofLabels.filter((figure) => canFall(figure, falseAlarmRate / 2));
  const labelChance = falseAlarmRate / 2 / Math.max(1, contenders.length);
  const overallChance = falseAlarmRate / (contenders.length > 0 ? 2 : 1) / Math.max(1, overall.length);
  const floors: Partial<Record<string, number>> = { clean: limits.minClean, perturbed: limits.minPerturbed };

  const outcomeOf = (figure: Figure): JudgedFigure['outcome'] => {
    if (figure.kind !== undefined) return undefined;
    if (!isOverall(figure)) return labelFell(figure, labelChance) ? 'fell' : 'passed';
    if (figure.after.value < (floors[figure.measure] ?? 0)) return 'under-floor';
    return fell(figure, maxDrop, overallChance) ? 'fell' : 'passed';
  };
  const small = ofLabels.filter((figure) => !canFall(figure, labelChance));
  const variance = Math.max(0, ...overall.map(({ change }) => change.variance));
  const errors = normal.inv(1 - overallChance, 0, 1) + normal.inv(POWER, 0, 1);
  return {
    figures: figures.map((figure) => ({ ...figure, outcome: outcomeOf(figure) })),
    ...sensitivityOf(overall[0]?.rows ?? 1, variance + maxDrop, errors, maxDrop),
    smallLabels: [...new Set(small.flatMap(({ label }) => label ?? []))],
  };
}

function fell({ rows, change }: Change, tolerated: number, chance: number): boolean {
  return (
    upperBound({ count: rows, mean: change.value, variance: change.variance, least: -1 }, chance) < -tolerated
  );
}

/** A drop d adds at most d to the variance, so this solves d = slack + errors * sqrt((variance + d) / rows) for d, and for rows. */
function sensitivityOf(rows: number, variance: number, errors: number, tolerated: number) {
  const [noise, slack] = [errors ** 2 / rows, SLACK_ROWS / rows];
  const drop = slack + noise / 2 + Math.sqrt(noise ** 2 / 4 + noise * (variance + slack));
  const lostRows = (errors ** 2 * (variance + DROP_WORTH_SEEING)) / DROP_WORTH_SEEING + 2 * SLACK_ROWS;
  return { visibleDrop: Math.min(1, tolerated + drop), rowsNeeded: Math.ceil(lostRows / DROP_WORTH_SEEING) };
}

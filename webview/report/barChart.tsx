import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartData,
  type ChartOptions,
  Legend,
  LinearScale,
  type Scale,
  Tooltip,
} from 'chart.js';
import { percent } from '../../server/numbers';
import { fontOf, tooltipLook, useChart } from './chart';
import { type Theme, useTheme } from './theme';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Legend, Tooltip);

const PIXELS_PER_CATEGORY = 30;
const PIXELS_FOR_AXIS_AND_LEGEND = 64;
/** Pixels of the chart's width for each character of a name, which leaves it about a third. */
const WIDTH_PER_CHARACTER = 22;

export interface Series {
  name: string;
  /** From 0 to 1, one for each category. */
  shares: number[];
  /** Drawn as an outline, so that colour is not all that tells two series apart. */
  isHollow?: boolean;
}

interface Bars {
  categories: { name: string; size?: number }[];
  series: Series[];
}

export function BarChart({ description, ...bars }: Bars & { description: string }) {
  const theme = useTheme();
  const describe = () => ({ data: dataOf(bars, theme), options: optionsOf(bars, theme) });
  const canvas = useChart('bar', describe, [JSON.stringify(bars), theme]);
  const height = bars.categories.length * PIXELS_PER_CATEGORY + PIXELS_FOR_AXIS_AND_LEGEND;
  return (
    <div class="chart" style={{ height: `${height}px` }}>
      <canvas ref={canvas} role="img" aria-label={description} />
    </div>
  );
}

function dataOf({ categories, series }: Bars, { faint, accent }: Theme): ChartData<'bar'> {
  return {
    labels: categories.map(({ name }) => name),
    datasets: series.map(({ name, shares, isHollow }) => ({
      label: name,
      data: shares,
      backgroundColor: isHollow ? 'transparent' : accent,
      borderColor: isHollow ? faint : accent,
      borderWidth: 1,
      borderSkipped: false,
      borderRadius: 2,
      categoryPercentage: 0.72,
      barPercentage: 0.86,
      maxBarThickness: 14,
    })),
  };
}

function optionsOf({ categories, series }: Bars, theme: Theme): ChartOptions<'bar'> {
  const font = fontOf(theme);
  const categoryAxis = (tickOf: (this: Scale, value: unknown, index: number) => string) => ({
    type: 'category' as const,
    offset: true,
    // Chart.js would cut off the names at a quarter of the width.
    beforeFit: (axis: Scale) => {
      axis.maxWidth = axis.chart.width / 2;
    },
    grid: { display: false },
    border: { display: false },
    ticks: { color: theme.text, font, autoSkip: false, callback: tickOf },
  });
  return {
    indexAxis: 'y',
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: 'index', axis: 'y', intersect: false },
    scales: {
      x: {
        min: 0,
        max: 1,
        grid: { color: theme.lines, drawTicks: false },
        border: { display: false },
        ticks: {
          color: theme.faint,
          font,
          padding: 6,
          stepSize: 0.25,
          maxRotation: 0,
          callback: (share) => percent(Number(share)),
        },
      },
      y: categoryAxis(function (_, index) {
        const { name = '', size } = categories[index] ?? {};
        const fitted = fit(name, Math.floor(this.chart.width / WIDTH_PER_CHARACTER));
        return size === undefined ? fitted : `${fitted} (${size.toLocaleString('en')})`;
      }),
      figures: {
        ...categoryAxis((_, index) => series.map(({ shares }) => percent(shares[index] ?? 0)).join(' → ')),
        axis: 'y',
        position: 'right',
      },
    },
    plugins: {
      legend: {
        align: 'start',
        // A hidden series would come back with the next figures.
        onClick: () => undefined,
        labels: { color: theme.text, font, boxWidth: 18, boxHeight: 8 },
      },
      tooltip: {
        ...tooltipLook(theme),
        callbacks: { label: ({ dataset, parsed }) => `${dataset.label ?? ''}: ${percent(parsed.x ?? 0)}` },
      },
    },
  };
}

/** Keeps both ends, as labels often share a prefix. */
function fit(name: string, length: number): string {
  const characters = Array.from(name);
  if (characters.length <= length) return name;
  const half = Math.floor(length / 2);
  return `${characters.slice(0, half).join('')}…${characters.slice(characters.length - half).join('')}`;
}

import {
  Chart,
  type ChartData,
  type ChartOptions,
  Interaction,
  type InteractionItem,
  type InteractionModeFunction,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
} from 'chart.js';
import type { MapPoint } from '../../server/workspace/reportContents';
import { FLAG_TITLES } from '../flags';
import { tooltipLook, useChart } from './chart';
import { textOf } from './part';
import { type Theme, useTheme } from './theme';

Chart.register(ScatterController, PointElement, LineElement, LinearScale, Tooltip);

declare module 'chart.js' {
  interface InteractionModeMap {
    topmost: InteractionModeFunction;
  }
}

/** Of the points under the mouse, the nearest in the top layer: a flag must not lose to the points that it covers. */
Interaction.modes.topmost = (chart, event, ...rest) => {
  const distanceTo = ({ element }: InteractionItem) =>
    Math.hypot(element.x - (event.x ?? 0), element.y - (event.y ?? 0));
  return Interaction.modes
    .point(chart, event, ...rest)
    .sort((a, b) => a.datasetIndex - b.datasetIndex || distanceTo(a) - distanceTo(b))
    .slice(0, 1);
};

/** Steps of this angle keep the first few hues far apart, and never repeat one. */
const HUES = { first: 250, step: 137.5 };
const DIMMED_OPACITY = 0.22;
const AXIS = { display: false, min: -0.03, max: 1.03 };
/** Pieces of up to this many characters, broken at a space if there is one. A tooltip does not wrap. */
const TOOLTIP_LINES = /.{1,44}(?:\s+|$)|.{1,44}/gu;

export interface MapLabels {
  labels: string[];
  areRanges: boolean;
}

interface MapChartProps extends MapLabels {
  points: MapPoint[];
  /** Changes when the points do. */
  stamp?: string;
  /** The place of the label that stands out. */
  chosen?: number;
  description: string;
  onPick?: (point: MapPoint) => void;
}

export function colourOf(place: number | undefined, { labels, areRanges }: MapLabels, theme: Theme): string {
  if (place === undefined) return theme.faint;
  const hue = HUES.first + (areRanges ? (-220 * place) / labels.length : place * HUES.step);
  // After a turn of the wheel, lightness parts the hues that come close.
  const shade = areRanges ? 0 : ([0, 0.1, -0.1][Math.floor(place / 5) % 3] ?? 0);
  return `oklch(${Number(theme.lightness) + shade} 0.16 ${hue})`;
}

export function MapChart(props: MapChartProps) {
  const theme = useTheme();
  const canvas = useChart('scatter', () => chartOf(props, theme), [props.stamp, props.chosen, theme]);
  return (
    <div class="chart map">
      <canvas ref={canvas} role="img" aria-label={props.description} />
    </div>
  );
}

function chartOf(props: MapChartProps, theme: Theme) {
  const { points, labels, chosen, onPick } = props;
  const isDimmed = ({ label }: MapPoint) => chosen !== undefined && label !== chosen;
  const radius = points.length > 1500 ? 2.2 : points.length > 300 ? 3 : 4.5;
  const layerOf = (isBehind: boolean, isFlagged: boolean) => {
    const data = points.filter((point) => isDimmed(point) === isBehind && !!point.flags === isFlagged);
    const faded = (colour: string) =>
      isBehind ? `color-mix(in srgb, ${colour} ${100 * DIMMED_OPACITY}%, transparent)` : colour;
    const colours = data.map(({ label }) => faded(colourOf(isBehind ? undefined : label, props, theme)));
    const size = radius + (isFlagged ? 3.5 : 0) + (chosen !== undefined && !isBehind ? 1.5 : 0);
    return {
      data,
      pointStyle: isFlagged ? 'triangle' : 'circle',
      pointRadius: size,
      pointHoverRadius: size + 2,
      pointHitRadius: isFlagged ? 0 : 4,
      backgroundColor: colours,
      hoverBackgroundColor: colours,
      borderColor: isFlagged ? faded(theme.text) : 'transparent',
      hoverBorderColor: theme.text,
      borderWidth: isFlagged ? 1 : 0,
    };
  };
  // The first layer is drawn on top.
  const datasets = [layerOf(false, true), layerOf(false, false), layerOf(true, true), layerOf(true, false)];
  const data: ChartData<'scatter'> = { datasets };
  const pointAt = (layer: number, index: number) => datasets[layer]?.data[index];
  const options: ChartOptions<'scatter'> = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: 'topmost' },
    scales: { x: AXIS, y: AXIS },
    onHover(_, [hovered], { canvas }) {
      canvas.style.cursor = hovered && onPick ? 'pointer' : '';
    },
    onClick(_, [picked]) {
      const point = picked && pointAt(picked.datasetIndex, picked.index);
      if (point) onPick?.(point);
    },
    plugins: {
      legend: { display: false },
      tooltip: {
        ...tooltipLook(theme),
        callbacks: {
          title: () => '',
          label({ datasetIndex, dataIndex }) {
            const point = pointAt(datasetIndex, dataIndex);
            if (!point) return '';
            const { line, label = -1, flags = [] } = point;
            const facts = [`Line ${line}`, labels[label] ?? 'no label'].join(' · ');
            const raised = flags.map((name) => `▲ ${FLAG_TITLES[name]}`);
            return [textOf(point), facts, ...raised].flatMap((text) => text.match(TOOLTIP_LINES) ?? []);
          },
        },
      },
    },
  };
  return { data, options };
}

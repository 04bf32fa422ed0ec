import { Chart, type ChartConfiguration, type ChartType } from 'chart.js';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Theme } from './theme';

/** A ref for a canvas, which is drawn again when one of `inputs` changes. */
export function useChart<Type extends ChartType>(
  type: Type,
  describe: () => Pick<ChartConfiguration<Type>, 'data' | 'options'>,
  inputs: unknown[],
) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart<Type> | undefined>(undefined);
  useLayoutEffect(() => {
    if (chart.current) Object.assign(chart.current, describe()).update();
    else if (canvas.current) chart.current = new Chart(canvas.current, { type, ...describe() });
  }, inputs);
  useLayoutEffect(() => () => chart.current?.destroy(), []);
  return canvas;
}

export function fontOf(theme: Theme) {
  return { family: theme.font, size: 12 };
}

export function tooltipLook(theme: Theme) {
  return {
    backgroundColor: theme.surface,
    borderColor: theme.faint,
    borderWidth: 1,
    titleColor: theme.text,
    bodyColor: theme.text,
    titleFont: fontOf(theme),
    bodyFont: fontOf(theme),
    displayColors: false,
  };
}

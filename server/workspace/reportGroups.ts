import type { ReportRow } from './reportRow';

/** A scale with this few values, such as stars, reads best as it is. */
const MOST_DISTINCT_NUMBERS = 11;
const MOST_WIDTHS = 10;
/** 0.6 / 0.2 falls just short of 3. */
const ROUNDING_ERROR = 1e-9;
const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/** The name under which a label or an answer is counted: its own, or for a regression model, its range's. */
export interface Groups {
  ofLabel: (label: string) => string;
  ofPrediction: (prediction: string) => string;
}

export function groupsOf(rows: readonly ReportRow[]): Groups {
  const numeric = rows.filter(({ check }) => check.verdict.value !== undefined);
  return {
    ofLabel: rangesOf(numeric.map(({ label }) => label ?? '')),
    ofPrediction: rangesOf(numeric.map(({ check }) => check.verdict.prediction)),
  };
}

/** Ranges go by their lower edge, whose sign and decimals a collator would misread. */
export function compareLabels(a: string, b: string): number {
  return parseFloat(a) - parseFloat(b) || compareNames(a, b);
}

/** NaN for a name, such as that of a band between two thresholds. */
export function numberIn(name: string): number {
  const value = name === '' ? NaN : Number(name);
  return Number.isFinite(value) ? value : NaN;
}

export function rangesOf(names: readonly string[]): (name: string) => string {
  const values = [...new Set(names.map(numberIn))].filter(Number.isFinite);
  if (values.length <= MOST_DISTINCT_NUMBERS) return (name) => name;

  const highest = values.reduce((a, b) => Math.max(a, b));
  const width = roundWidth((highest - values.reduce((a, b) => Math.min(a, b))) / MOST_WIDTHS);
  // The highest value closes the last range instead of opening one of its own.
  const last = Math.ceil(highest / width - ROUNDING_ERROR) - 1;
  const edge = (index: number) => Number((index * width).toPrecision(12));
  const rangeNames = new Map<number, string>();
  return (name) => {
    const index = Math.min(Math.floor(numberIn(name) / width + ROUNDING_ERROR), last);
    if (Number.isNaN(index)) return name;
    const range = rangeNames.get(index) ?? `${edge(index)} to ${edge(index + 1)}`;
    rangeNames.set(index, range);
    return range;
  };
}

/** The next of 1, 2, 5, 10, 20 and so on, at any scale. */
function roundWidth(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}

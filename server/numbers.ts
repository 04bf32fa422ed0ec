export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Interpolates between the two nearest values. NaN for none. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)] ?? NaN;
  const above = sorted[Math.ceil(position)] ?? NaN;
  return below + (above - below) * (position % 1);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** The largest minus the smallest, or zero for none. */
export function rangeWidth(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted.at(-1) ?? 0) - (sorted[0] ?? 0);
}

export function logSumExp(values: readonly number[]): number {
  const largest = Math.max(...values);
  return largest + Math.log(sum(values.map((value) => Math.exp(value - largest))));
}

export function indexOfLargest(values: readonly number[]): number {
  return values.indexOf(Math.max(...values));
}

/** Never rounds an uncertain share to 0% or 100%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  if (share < 1 && share >= 0.995) return '>99%';
  return `${Math.round(share * 100)}%`;
}

/** To a tenth, for figures that are compared. */
export function precisePercent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

/** A difference between shares, in percentage points with its sign. */
export function points(change: number): string {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  return (change * 100).toLocaleString('en', { ...digits, signDisplay: 'exceptZero' });
}

/** The percentage to show beside an answer. Empty where it is not one label with a score. */
export function scoreOf(answer: string, scores: Record<string, number>): string {
  return Object.hasOwn(scores, answer) ? percent(scores[answer] ?? 0) : '';
}

/** The mean of each score over those that have any. */
export function meanScores(all: readonly (Record<string, number> | undefined)[]): Record<string, number> {
  const given = all.filter((scores) => !!scores);
  const meanOf = (name: string) => mean(given.map((scores) => scores[name] ?? 0));
  return Object.fromEntries(Object.keys(given[0] ?? {}).map((name) => [name, meanOf(name)]));
}

/** Scores from 0 to 100, such as `BLEU 31, chrF 58`. With `before`, `BLEU 40 → 31, chrF 66 → 58`. */
export function describeScores(scores: Record<string, number>, before: Record<string, number> = {}): string {
  return Object.entries(scores)
    .map(([name, score]) => `${name} ${[before[name] ?? [], score].flat().map(Math.round).join(' → ')}`)
    .join(', ');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** With the part of `b` from `start`. */
export function dot(a: Float32Array, b: Float32Array, start = 0): number {
  // Two sums, so that an addition need not wait for the one before it.
  let even = 0;
  let odd = 0;
  let index = 0;
  for (const last = a.length - 1; index < last; index += 2) {
    even += (a[index] ?? 0) * (b[start + index] ?? 0);
    odd += (a[index + 1] ?? 0) * (b[start + index + 1] ?? 0);
  }
  return even + odd + (index < a.length ? (a[index] ?? 0) * (b[start + index] ?? 0) : 0);
}

export function cosine(a: Float32Array, b: Float32Array): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** Adds `weight` times `vector` to `total`. */
export function addScaled(total: Float32Array, vector: Float32Array, weight: number): void {
  for (let index = 0; index < total.length; index++)
    total[index] = (total[index] ?? 0) + weight * (vector[index] ?? 0);
}

/** Scales `vector` to length one, in place. */
export function normalise(vector: Float32Array): void {
  addScaled(vector, vector, 1 / (Math.sqrt(dot(vector, vector)) || 1) - 1);
}

/** The largest, or zero for none. */
export function peak(values: readonly number[]): number {
  return values.length > 0 ? Math.max(...values) : 0;
}

/** From a log-probability, and finite even for certainty. */
export function logOddsOf(logProbability: number): number {
  return logProbability - Math.log(Math.max(-Math.expm1(logProbability), Number.EPSILON));
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Whether a sampled share lies more than `errors` standard errors from `share`. */
export function differsFrom(share: number, hits: number, trials: number, errors: number): boolean {
  return Math.abs(hits - share * trials) > errors * Math.sqrt(trials * share * (1 - share));
}

const Z_OF_95_PERCENT = 1.96;

/** Wilson's 95% interval for a share, which stays wide for a few trials that all agree. */
export function shareInterval(hits: number, trials: number): [number, number] {
  const squared = Z_OF_95_PERCENT ** 2;
  const centre = (hits + squared / 2) / (trials + squared);
  const margin =
    (Z_OF_95_PERCENT * Math.sqrt((hits * (trials - hits)) / trials + squared / 4)) / (trials + squared);
  return [hits === 0 ? 0 : centre - margin, hits === trials ? 1 : centre + margin];
}

import { dot } from '../../../numbers';

/** One hidden layer over a scanned word's vector. Too wide for the judge's `Network`, which names each input. */
export interface Probe {
  /** What is taken from each input, and what it is then multiplied by. */
  means: number[];
  scales: number[];
  /** In steps of WEIGHT_STEP, to keep the file small. Each row here and `output` end with a bias. */
  hidden: number[][];
  output: number[];
}

export const WEIGHT_STEP = 0.0005;

/** Ends with a one, for the bias. */
export function standardised(
  { means, scales }: Pick<Probe, 'means' | 'scales'>,
  vector: Float32Array,
): Float32Array {
  const inputs = new Float32Array(vector.length + 1).fill(1);
  for (let index = 0; index < vector.length; index++)
    inputs[index] = ((vector[index] ?? 0) - (means[index] ?? 0)) * (scales[index] ?? 0);
  return inputs;
}

export function forward(hidden: Float32Array[], output: Float32Array, inputs: Float32Array) {
  const activations = Float32Array.of(...hidden.map((row) => Math.max(0, dot(row, inputs))), 1);
  return { activations, logOdds: dot(output, activations) };
}

/** A function from a word's vector to the log-odds that the word was put in by an attack. */
export function suspicionBy(probe: Probe): (vector: Float32Array) => number {
  const hidden = probe.hidden.map((row) => Float32Array.from(row, (steps) => steps * WEIGHT_STEP));
  const output = Float32Array.from(probe.output);
  return (vector) => forward(hidden, output, standardised(probe, vector)).logOdds;
}

import { logSumExp } from '../../numbers';

export const LABELS = ['valid', 'ungrammatical', 'unnatural', 'meaning-changed'] as const;
export type Label = (typeof LABELS)[number];

export type Features = Record<string, number | boolean>;

/** One hidden layer. Each row of weights ends with its bias. */
export interface Network {
  inputs: { name: string; mean: number; deviation: number }[];
  hidden: number[][];
  /** A row for each label. */
  output: number[][];
}

export function inputsOf({ inputs }: Pick<Network, 'inputs'>, features: Features): number[] {
  return inputs.map(({ name, mean, deviation }) => (Number(features[name]) - mean) / deviation);
}

export function forward({ hidden, output }: Network, inputs: number[], bias = 0) {
  const layer = (rows: number[][], values: number[]) =>
    rows.map((row) => row.reduce((total, weight, index) => total + weight * (values[index] ?? 1), 0));
  const activations = layer(hidden, inputs).map(Math.tanh);
  const logits = layer(output, activations).map((logit, label) => (label === 0 ? logit + bias : logit));
  const total = logSumExp(logits);
  return { activations, probabilities: logits.map((logit) => Math.exp(logit - total)) };
}

/** The probability of each label. `bias` adds to the log-odds of `valid`. */
export function classify(network: Network, features: Features, bias = 0): number[] {
  return forward(network, inputsOf(network, features), bias).probabilities;
}

import { type Features, forward, inputsOf, LABELS, type Network } from '../../server/language/judge/network';
import { mean, sum } from '../../server/numbers';
import { Random } from '../../server/text/random';

export interface Sample {
  features: Features;
  label: string;
}

const EPOCHS = 40;
const RATE = 0.01;
const DECAY = 0.007;
const DIGITS = 3;

/** Seeded stochastic gradient descent on cross-entropy, with weight decay and a rate that falls to zero. */
export function train(samples: Sample[], width: number, labels: readonly string[] = LABELS): Network {
  const random = new Random(0, 'judge');
  const inputs = Object.keys(samples[0]?.features ?? {}).map((name) => {
    const values = samples.map(({ features }) => Number(features[name]));
    const centre = mean(values);
    return {
      name,
      mean: rounded(centre),
      deviation: rounded(Math.sqrt(mean(values.map((value) => (value - centre) ** 2)))) || 1,
    };
  });
  const matrix = (rows: number, columns: number) =>
    Array.from({ length: rows }, () =>
      Array.from({ length: columns + 1 }, () => random.pick([-1, -0.5, 0.5, 1]) / Math.sqrt(columns)),
    );
  const network = { inputs, hidden: matrix(width, inputs.length), output: matrix(labels.length, width) };
  const rows = samples.map(({ features, label }) => ({ values: inputsOf(network, features), label }));

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    const descend = (layer: number[][], errors: number[], values: number[]) =>
      layer.map((row, unit) =>
        row.map(
          (weight, index) =>
            weight -
            rate *
              ((errors[unit] ?? 0) * (values[index] ?? 1) + (index < values.length ? DECAY * weight : 0)),
        ),
      );
    for (const { values, label } of random.shuffled(rows)) {
      const { activations, probabilities } = forward(network, values);
      const errors = probabilities.map((probability, index) => probability - Number(labels[index] === label));
      const hiddenErrors = activations.map(
        (activation, unit) =>
          (1 - activation ** 2) *
          sum(network.output.map((row, index) => (row[unit] ?? 0) * (errors[index] ?? 0))),
      );
      network.output = descend(network.output, errors, activations);
      network.hidden = descend(network.hidden, hiddenErrors, values);
    }
  }
  return {
    inputs,
    hidden: network.hidden.map((row) => row.map(rounded)),
    output: network.output.map((row) => row.map(rounded)),
  };
}

export function rounded(value: number): number {
  return Number(value.toFixed(DIGITS));
}

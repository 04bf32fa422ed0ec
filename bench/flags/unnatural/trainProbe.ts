import {
  forward,
  type Probe,
  standardised,
  WEIGHT_STEP,
} from '../../../server/analyses/flags/unnatural/probe';
import { chunked } from '../../../server/collections';
import { addScaled, mean, sigmoid } from '../../../server/numbers';
import { Random } from '../../../server/text/random';
import { rounded } from '../../judge/train';

const UNITS = 20;
const EPOCHS = 4;
const BATCH = 256;
const RATE = 0.001;
const DECAY = 2;
/** The inputs after the hidden states are few and telling, so they are scaled up, and decay holds them back less. */
const STATE_INPUTS = 1536;
const TRAIT_SCALE = 4;
const WORDS_FOR_MOMENTS = 20_000;

/** Seeded AdamW on cross-entropy, with a rate that falls to zero. */
export function trainProbe(words: { vector: Float32Array; isForeign: boolean }[]): Probe {
  const random = new Random(0, 'probe');
  const moments = momentsOf(
    random
      .shuffled(words)
      .slice(0, WORDS_FOR_MOMENTS)
      .map(({ vector }) => vector),
  );
  const rowOf = (length: number, spread: number, decay: number) => ({
    weights: Float32Array.from({ length }, () => (random.fraction() - 0.5) * spread),
    gradient: new Float32Array(length),
    momentum: new Float32Array(length),
    power: new Float32Array(length),
    decay,
  });
  const width = moments.means.length + 1;
  const hidden = Array.from({ length: UNITS }, () => rowOf(width, 1 / Math.sqrt(width), DECAY));
  const output = rowOf(UNITS + 1, 1, 0);
  output.weights[UNITS] = Math.log(mean(words.map(({ isForeign }) => Number(isForeign))));
  const hiddenWeights = hidden.map(({ weights }) => weights);

  const batches = Array.from({ length: EPOCHS }, () => chunked(random.shuffled(words), BATCH)).flat();
  batches.forEach((batch, step) => {
    for (const { vector, isForeign } of batch) {
      const inputs = standardised(moments, vector);
      const { activations, logOdds } = forward(hiddenWeights, output.weights, inputs);
      const error = (sigmoid(logOdds) - Number(isForeign)) / BATCH;
      addScaled(output.gradient, activations, error);
      hidden.forEach(({ gradient }, unit) => {
        if (activations[unit]) addScaled(gradient, inputs, error * (output.weights[unit] ?? 0));
      });
    }
    const rate = RATE * (1 - step / batches.length);
    const warmth = 1 - 0.99 ** (step + 1);
    for (const { weights, gradient, momentum, power, decay } of [...hidden, output]) {
      for (let index = 0; index < weights.length; index++) {
        const slope = gradient[index] ?? 0;
        const pull = (momentum[index] = 0.9 * (momentum[index] ?? 0) + 0.1 * slope);
        const square = (power[index] = 0.99 * (power[index] ?? 0) + 0.01 * slope ** 2);
        weights[index] =
          (weights[index] ?? 0) * (1 - rate * decay) - (rate * pull) / (Math.sqrt(square / warmth) + 1e-8);
      }
      gradient.fill(0);
    }
  });
  return {
    ...moments,
    hidden: hiddenWeights.map((row) => Array.from(row, (weight) => Math.round(weight / WEIGHT_STEP))),
    output: Array.from(output.weights, rounded),
  };
}

function momentsOf(vectors: Float32Array[]): Pick<Probe, 'means' | 'scales'> {
  const columns = Array.from(vectors[0] ?? [], (_, index) => {
    const values = vectors.map((vector) => vector[index] ?? 0);
    const centre = mean(values);
    const deviation = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
    return { centre, scale: (index < STATE_INPUTS ? 1 : TRAIT_SCALE) / deviation };
  });
  return {
    means: columns.map(({ centre }) => rounded(centre)),
    scales: columns.map(({ scale }) => rounded(scale)),
  };
}

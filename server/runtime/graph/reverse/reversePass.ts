import { defined } from '../../../errors';
import { GraphBuilder, type Value } from '../builder';
import { ACTIVATION_RULES } from './activations';
import { ARITHMETIC_RULES } from './arithmetic';
import { MOVEMENT_RULES } from './movements';
import { NORM_RULES } from './norms';

const RULES = { ...ARITHMETIC_RULES, ...ACTIVATION_RULES, ...NORM_RULES, ...MOVEMENT_RULES };

/** The input that says how much each number of an output counts. */
export function seedOf(output: Value): Value {
  return `${output}_seed`;
}

export function gradientOf(value: Value): Value {
  return `${value}_gradient`;
}

/**
 * An ONNX model that runs `forward` and then goes back through it, on the same weights. For each of `chosen`, it
 * gives the gradient of the sum of `outputs` times their seeds.
 */
export function withReversePass(forward: Uint8Array, outputs: Value[], chosen: Value[]): Uint8Array {
  const graph = new GraphBuilder(forward);
  const operations = graph.operations();
  const varying = new Set(chosen);
  for (const { inputs, output } of operations)
    if (inputs.some((input) => varying.has(input))) varying.add(output);

  const gradients = new Map(outputs.map((output) => [output, seedOf(output)]));
  for (const operation of operations.toReversed()) {
    const gradient = gradients.get(operation.output);
    if (!gradient) continue;
    for (const [place, input] of operation.inputs.entries()) {
      if (!varying.has(input)) continue;
      const term = RULES[operation.type]?.(graph, operation, gradient, place);
      if (!term) throw new Error(`input ${place} of ${operation.type} has no gradient`);
      gradients.set(input, graph.add(term, gradients.get(input)));
    }
  }
  const seeds = outputs
    .map(seedOf)
    .map((seed): [Value, string[]] => [seed, [`${seed}_rows`, `${seed}_size`]]);
  return graph.serialise(
    { floats: Object.fromEntries(seeds), integers: {} },
    Object.fromEntries(chosen.map((value) => [gradientOf(value), defined(gradients.get(value))])),
  );
}

import { defined } from '../../errors';
import type { EncoderConfig, Task } from '../checkpoint/config';
import type { Value } from './builder';
import { block, embed, normalisedSum } from './encoder';
import type { Layers, Precision } from './layers';
import { PACKED_INPUTS } from './packing';

interface TaskGraph {
  precisions: Precision[];
  /** Each output has a row for each picked token. */
  outputs: (layers: Layers, config: EncoderConfig) => Record<string, Value>;
}

export const TASKS: Record<Task, TaskGraph> = {
  classify: { precisions: ['fp32', 'int8'], outputs: classify },
  // Its outputs only feed estimates.
  fill: { precisions: ['int8'], outputs: fill },
};

/** An ONNX model that takes the `words` embeddings of a packed batch. */
export function buildGraph(layers: Layers, config: EncoderConfig): Uint8Array {
  return layers.graph.serialise(
    { floats: { words: ['tokens', 'width'] }, integers: PACKED_INPUTS },
    TASKS[config.task].outputs(layers, config),
  );
}

function classify(layers: Layers, config: EncoderConfig) {
  const { graph } = layers;
  let hidden = embed(layers, config);
  for (let index = 0; index < config.layers; index++) {
    // The head reads only each text's first token, so the last block need not compute the others.
    hidden = block(layers, config, index, hidden, { firstTokensOnly: index === config.layers - 1 });
  }

  const { head } = config.architecture;
  const dense = (input: Value, layer: string) =>
    graph.op('Add', [layers.project(input, layer, 'fp32'), layers.bias(layer)]);
  return { logits: dense(graph.op(head.activation, [dense(hidden, head.dense)]), head.output) };
}

function fill(layers: Layers, config: EncoderConfig) {
  const { graph } = layers;
  const states: Value[] = [];
  let hidden = embed(layers, config);
  for (let index = 0; index < config.layers; index++) {
    hidden = block(layers, config, index, hidden, { firstTokensOnly: false });
    states.push(hidden);
  }
  const statesAfter = (depth: number) => graph.op('Gather', [defined(states[depth - 1]), 'picked']);
  const last = statesAfter(config.layers);

  const { embeddings, fillHead } = config.architecture;
  const { dense, norm, output } = defined(fillHead);
  const transformed = layers.activate(config.activation, layers.project(last, dense), layers.bias(dense));
  // The output layer shares its weights with the word embeddings.
  const scores = layers.project(
    normalisedSum(layers, config, norm, [transformed]),
    `${embeddings}.word_embeddings`,
  );
  return {
    middle: statesAfter(Math.ceil(config.layers / 2)),
    last,
    guesses: graph.op('LogSoftmax', [graph.op('Add', [scores, layers.bias(output)])]),
  };
}

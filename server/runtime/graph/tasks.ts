import { defined } from '../../errors';
import type { Task } from '../checkpoint/config';
import type { EncoderConfig } from '../checkpoint/stackConfig';
import { meanOfTokens } from './attention';
import type { Value } from './builder';
import type { Layers, Precision } from './layers';
import { PACKED_INPUTS } from './packing';
import { stack } from './stack';

export type EncoderTask = Exclude<Task, 'write'>;

interface TaskGraph {
  precisions: Precision[];
  /** Each output has a row for each text, picked token or token. */
  outputs: (layers: Layers<EncoderConfig>) => Record<string, Value>;
}

export const TASKS: Record<EncoderTask, TaskGraph> = {
  classify: { precisions: ['fp32', 'int8'], outputs: classify },
  tag: { precisions: ['fp32', 'int8'], outputs: (layers) => scoreTokens(layers, 'classifier') },
  answer: { precisions: ['fp32', 'int8'], outputs: (layers) => scoreTokens(layers, 'qa_outputs') },
  // Their outputs only feed estimates.
  fill: { precisions: ['int8'], outputs: fill },
  embed: { precisions: ['int8'], outputs: embed },
};

/** An ONNX model that takes the `words` embeddings of a packed batch. */
export function buildGraph(layers: Layers<EncoderConfig>, task: EncoderTask): Uint8Array {
  return layers.graph.serialise(
    { floats: { words: ['tokens', 'width'] }, integers: PACKED_INPUTS },
    TASKS[task].outputs(layers),
  );
}

function classify(layers: Layers<EncoderConfig>) {
  const { pooling, names } = layers.config;
  const hidden = defined(stack(layers, { firstTokensOnly: pooling === 'cls' }).at(-1));
  const pooled = pooling === 'cls' ? hidden : meanOfTokens(layers, hidden);
  return { logits: layers.dense(transform(layers, pooled), names.head.output, 'fp32') };
}

function scoreTokens(layers: Layers<EncoderConfig>, usualOutput: string) {
  const { transformsTokens, head } = layers.config.names;
  const hidden = defined(stack(layers).at(-1));
  return {
    logits: transformsTokens
      ? layers.dense(transform(layers, hidden), head.output, 'fp32')
      : layers.dense(hidden, usualOutput, 'fp32'),
  };
}

/** What a head does before its output layer. */
function transform(layers: Layers<EncoderConfig>, hidden: Value): Value {
  const { headActivation, names } = layers.config;
  const { dense, norm } = names.head;
  const activated = layers.activate(headActivation, layers.dense(hidden, dense, 'fp32'));
  return norm ? layers.normalise(activated, norm) : activated;
}

function embed(layers: Layers<EncoderConfig>) {
  const mean = meanOfTokens(layers, defined(stack(layers).at(-1)));
  return { vectors: layers.graph.op('LpNormalization', [mean]) };
}

function fill(layers: Layers<EncoderConfig>) {
  const { graph, config } = layers;
  const states = stack(layers);
  const statesAfter = (depth: number) => graph.op('Gather', [defined(states[depth - 1]), 'picked']);
  const last = statesAfter(config.layers);

  const { dense, norm, output } = defined(config.names.fillHead);
  const transformed = layers.activate(config.activation, layers.project(last, dense), layers.bias(dense));
  // The output layer shares its weights with the word embeddings.
  const scores = layers.project(layers.normalise(transformed, norm), config.names.words);
  return {
    middle: statesAfter(Math.ceil(config.layers / 2)),
    last,
    guesses: graph.op('LogSoftmax', [graph.add(scores, layers.bias(output))]),
  };
}

import type { ClassifierConfig } from '../checkpoint/config';
import type { Value } from './builder';
import type { Layers } from './layers';

/** The ONNX model of an encoder classifier: `ids` and `positions` of equally long texts in, `logits` out. */
export function buildClassifier(layers: Layers, config: ClassifierConfig): Uint8Array {
  const { graph } = layers;
  let hidden = embed(layers, config);
  for (let index = 0; index < config.layers; index++) {
    // The head reads only the first token, so the last block need not compute the others.
    const isLast = index === config.layers - 1;
    const queries = isLast
      ? graph.op('Gather', [hidden, graph.constant(Int32Array.of(0), [1])], { axis: 1n })
      : hidden;
    hidden = block(layers, config, `${config.architecture.blocks}.${index}`, queries, hidden);
  }

  const { head } = config.architecture;
  const dense = (input: Value, layer: string) =>
    graph.op('Add', [layers.project(input, layer, 'fp32'), layers.bias(layer)]);
  const pooled = graph.op(head.activation, [dense(graph.op('Flatten', [hidden]), head.dense)]);
  return graph.serialise(['ids', 'positions'], { logits: dense(pooled, head.output) });
}

function embed(layers: Layers, config: ClassifierConfig): Value {
  const { graph } = layers;
  const { embeddings, hasTokenTypes } = config.architecture;
  const lookUp = (table: string, indexes: Value) =>
    graph.op('Gather', [layers.parameter(`${embeddings}.${table}_embeddings.weight`), indexes]);
  const terms = [lookUp('word', 'ids'), lookUp('position', 'positions')];
  if (hasTokenTypes) terms.push(lookUp('token_type', graph.constant(Int32Array.of(0), [])));
  return normalisedSum(layers, config, `${embeddings}.LayerNorm`, terms);
}

/** Self-attention of `queries` over `context`, then the feed-forward layer, each with its residual and norm. */
function block(
  layers: Layers,
  config: ClassifierConfig,
  prefix: string,
  queries: Value,
  context: Value,
): Value {
  const { graph } = layers;
  const names = config.architecture.block;
  const project = (input: Value, layer: string) => layers.project(input, `${prefix}.${layer}`);
  const bias = (layer: string) => layers.bias(`${prefix}.${layer}`);
  const residual = (input: Value, layer: string, skip: Value, norm: string) =>
    normalisedSum(layers, config, `${prefix}.${norm}`, [project(input, layer), bias(layer), skip]);

  const attention = graph.op(
    'MultiHeadAttention',
    [
      project(queries, names.query),
      project(context, names.key),
      project(context, names.value),
      graph.op('Concat', [names.query, names.key, names.value].map(bias), { axis: 0n }),
    ],
    { num_heads: BigInt(config.heads) },
  );
  const attended = residual(attention, names.attentionOutput, queries, names.attentionNorm);
  const expanded = layers.activate(config.activation, project(attended, names.expand), bias(names.expand));
  return residual(expanded, names.contract, attended, names.outputNorm);
}

/** SkipLayerNormalization does this in one operator, but takes several times as long on a CPU. */
function normalisedSum(layers: Layers, config: ClassifierConfig, norm: string, terms: Value[]): Value {
  const { graph } = layers;
  const sum = terms.reduce((total, term) => graph.op('Add', [total, term]));
  const inputs = [sum, layers.parameter(`${norm}.weight`), layers.bias(norm)];
  return graph.op('LayerNormalization', inputs, { epsilon: config.normEpsilon });
}

import type { EncoderConfig } from '../checkpoint/config';
import type { Value } from './builder';
import type { Layers } from './layers';

export function embed(layers: Layers, config: EncoderConfig): Value {
  const { graph } = layers;
  const { embeddings, hasTokenTypes } = config.architecture;
  const lookUp = (table: string, indexes: Value) =>
    graph.op('Gather', [layers.parameter(`${embeddings}.${table}_embeddings.weight`), indexes]);
  const terms = ['words', lookUp('position', 'positions')];
  if (hasTokenTypes) terms.push(lookUp('token_type', graph.constant(Int32Array.of(0), [])));
  return normalisedSum(layers, config, `${embeddings}.LayerNorm`, terms);
}

/** Self-attention, then the feed-forward layer, each with its residual and norm. */
export function block(
  layers: Layers,
  config: EncoderConfig,
  index: number,
  hidden: Value,
  { firstTokensOnly }: { firstTokensOnly: boolean },
): Value {
  const { graph } = layers;
  const names = config.architecture.block;
  const prefix = `${config.architecture.blocks}.${index}`;
  const project = (input: Value, layer: string) => layers.project(input, `${prefix}.${layer}`);
  const bias = (layer: string) => layers.bias(`${prefix}.${layer}`);
  const dense = (input: Value, layer: string) => graph.op('Add', [project(input, layer), bias(layer)]);
  const residual = (input: Value, layer: string, skip: Value, norm: string) =>
    normalisedSum(layers, config, `${prefix}.${norm}`, [dense(input, layer), skip]);

  const computed = firstTokensOnly ? graph.op('Gather', [hidden, 'picked']) : hidden;
  const attention = attend(layers, config, firstTokensOnly, {
    queries: dense(computed, names.query),
    // The keys' bias adds the same to all of a query's scores, which softmax ignores.
    keys: project(hidden, names.key),
    values: dense(hidden, names.value),
  });
  const attended = residual(attention, names.attentionOutput, computed, names.attentionNorm);
  const expanded = layers.activate(config.activation, project(attended, names.expand), bias(names.expand));
  return residual(expanded, names.contract, attended, names.outputNorm);
}

/** Each Gather both pads the texts and splits the heads, in one copy. */
function attend(
  { graph }: Layers,
  { heads, width }: EncoderConfig,
  oneQueryEach: boolean,
  { queries, keys, values }: Record<'queries' | 'keys' | 'values', Value>,
): Value {
  const headWidth = Math.floor(width / heads);
  const reshape = (value: Value, ...shape: number[]) =>
    graph.op('Reshape', [value, graph.constant(BigInt64Array.from(shape, BigInt), [shape.length])]);
  const regroup = (value: Value, rows: Value) => graph.op('Gather', [reshape(value, -1, headWidth), rows]);

  const queryGrid = oneQueryEach ? reshape(queries, -1, heads, 1, headWidth) : regroup(queries, 'spread');
  const scores = graph.op('FusedMatMul', [queryGrid, regroup(keys, 'spread')], {
    transB: 1n,
    alpha: headWidth ** -0.5,
  });
  const weights = graph.op('Softmax', [graph.op('Add', [scores, graph.toFloat('mask')])]);
  const mixed = graph.op('MatMul', [weights, regroup(values, 'spread')]);
  return reshape(oneQueryEach ? mixed : regroup(mixed, 'collect'), -1, width);
}

/** SkipLayerNormalization does this in one operator, but takes several times as long on a CPU. */
export function normalisedSum(layers: Layers, config: EncoderConfig, norm: string, terms: Value[]): Value {
  const { graph } = layers;
  const sum = terms.reduce((total, term) => graph.op('Add', [total, term]));
  const inputs = [sum, layers.parameter(`${norm}.weight`), layers.bias(norm)];
  return graph.op('LayerNormalization', inputs, { epsilon: config.normEpsilon });
}

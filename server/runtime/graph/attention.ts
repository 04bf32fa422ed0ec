import { defined } from '../../errors';
import type { DisentangledAttention, StackConfig } from '../checkpoint/stackConfig';
import type { Value } from './builder';
import type { Layers } from './layers';
import { rotate } from './rotary';

/** What the terms of one block's attention scores are made from. */
interface Scoring {
  layers: Layers;
  index: number;
  /** By texts, heads, slots and a head's width. */
  queries: Value;
  keys: Value;
  /** Cuts a table of queries by keys down to the queries in use. */
  ofQueries: (square: Value) => Value;
}

/** Self-attention before its output layer, for every token of `input` or for each text's first. */
export function attend(layers: Layers, index: number, input: Value, firstTokensOnly: boolean): Value {
  const { graph, config } = layers;
  const { relative, heads, keyHeads, headWidth } = config;
  const names = config.names.block;
  const prefix = `${config.names.blocks}.${index}`;
  const turned = (vectors: Value, count: number) =>
    relative?.kind === 'rotary' ? rotate(layers, vectors, count, relative, index) : vectors;
  const onGrid = (vectors: Value) =>
    config.causal ? withPast(layers, vectors) : regroup(layers, vectors, 'spread');

  const queries = layers.dense(
    firstTokensOnly ? graph.op('Gather', [input, 'picked']) : input,
    `${prefix}.${names.query}`,
  );
  // With plain attention the keys' bias adds the same to all of a query's scores, which softmax ignores.
  const keys = layers[relative ? 'dense' : 'project'](input, `${prefix}.${names.key}`);
  const scoring: Scoring = {
    layers,
    index,
    // A first token is at position zero, which turns nothing.
    queries: firstTokensOnly
      ? graph.reshape(queries, -1, heads, 1, headWidth)
      : regroup(layers, turned(queries, heads), 'spread'),
    keys: onGrid(turned(keys, keyHeads)),
    ofQueries: (square) => (firstTokensOnly ? graph.op('Gather', [square, graph.integers(0)]) : square),
  };
  const values = onGrid(layers.dense(input, `${prefix}.${names.value}`));
  const mixed = mix(layers, scoring, values, [...distanceScores(scoring), graph.toFloat('mask')]);
  return graph.reshape(firstTokensOnly ? mixed : regroup(layers, mixed, 'collect'), -1, heads * headWidth);
}

/** For each token of an encoder's output: the key and the value of each of the decoder's blocks, end to end. */
export function sourceOf(layers: Layers, encoded: Value, { layers: length, names }: StackConfig): Value {
  const { key, value } = defined(names.block.cross);
  const parts = Array.from({ length }, (_, index) => [
    layers.project(encoded, `${names.blocks}.${index}.${key}`),
    layers.dense(encoded, `${names.blocks}.${index}.${value}`),
  ]);
  return layers.graph.op('Concat', parts.flat(), { axis: 1n });
}

/** A decoder's attention to what `sourceOf` gave, before its output layer. */
export function attendToSource(layers: Layers, index: number, queries: Value): Value {
  const { graph, config } = layers;
  const part = (number: number) =>
    regroup(layers, 'source', graph.add('sourceSpread', graph.index(number * config.heads)));
  const matched = { queries: regroup(layers, queries, 'spread'), keys: part(2 * index) };
  const mixed = mix(layers, matched, part(2 * index + 1), [graph.toFloat('sourceMask')]);
  return graph.reshape(regroup(layers, mixed, 'collect'), -1, config.heads * config.headWidth);
}

function mix(
  { graph, config }: Layers,
  { queries, keys }: Pick<Scoring, 'queries' | 'keys'>,
  values: Value,
  terms: (Value | undefined)[],
): Value {
  const matches = graph.op('FusedMatMul', [queries, keys], { transB: 1n, alpha: config.scoreScale });
  return graph.op('MatMul', [graph.op('Softmax', [graph.add(matches, ...terms)]), values]);
}

/** Lays a decoder's new keys or values on the grid, after those of each text's earlier tokens. */
function withPast(layers: Layers, vectors: Value): Value {
  const { graph, remembered } = layers;
  const rows = graph.reshape(vectors, 0, -1);
  const past = graph.op('Gather', ['past', graph.index(remembered.length)], { axis: 1n });
  remembered.push(rows);
  return regroup(layers, graph.op('Concat', [past, rows], { axis: 0n }), 'keySpread');
}

/** A mean is attention in which every token scores the same. */
export function meanOfTokens(layers: Layers, hidden: Value): Value {
  const { graph, config } = layers;
  const shares = graph.op('Softmax', [graph.toFloat('mask')]);
  return graph.reshape(graph.op('MatMul', [shares, regroup(layers, hidden, 'spread')]), -1, config.width);
}

/** One Gather both pads the texts and splits the heads, or undoes that, in one copy. */
function regroup(layers: Layers, vectors: Value, rows: Value): Value {
  return layers.graph.op('Gather', [layers.graph.reshape(vectors, -1, layers.config.headWidth), rows]);
}

/** What the distance between a query and a key adds to their score. */
function distanceScores(scoring: Scoring): (Value | undefined)[] {
  const { layers, index, ofQueries } = scoring;
  const { graph } = layers;
  const { relative, causal } = layers.config;
  const relations = () => graph.op('Gather', ['relations', ofQueries('distanceIndexes')]);
  switch (relative?.kind) {
    case 'biased':
      return causal
        ? [graph.op('Transpose', [layers.lookUp(relative.table, 'buckets')], { perm: [0n, 3n, 1n, 2n] })]
        : [graph.op('Transpose', [layers.lookUp(relative.table, relations())], { perm: [2n, 0n, 1n] })];
    case 'disentangled':
      return disentangledScores(scoring, relative);
    default:
      return relative?.local?.blocks[index] ? [graph.toFloat(relations())] : [];
  }
}

/** Only the distances that the batch can have are projected, which for short texts is a small part of the table. */
function disentangledScores(scoring: Scoring, { table, norm, key, query }: DisentangledAttention) {
  const { layers, index, ofQueries } = scoring;
  const { graph, config } = layers;
  const scores = (tokens: Value, layer: string, picks: Value) => {
    const rows = layers.lookUp(table, 'relations');
    const projected = layers.dense(
      norm ? layers.normalise(rows, norm) : rows,
      `${config.names.blocks}.${index}.${layer}`,
    );
    const byHead = graph.op('Transpose', [graph.reshape(projected, 0, config.heads, -1)], {
      perm: [1n, 2n, 0n],
    });
    const byDistance = graph.op('FusedMatMul', [tokens, byHead], { alpha: config.scoreScale });
    return graph.op('Gather', [graph.reshape(byDistance, 0, 0, -1), ofQueries(picks)], { axis: 2n });
  };
  return [
    key && scores(scoring.queries, key, 'distancesByQuery'),
    query && scores(scoring.keys, query, 'distancesByKey'),
  ];
}

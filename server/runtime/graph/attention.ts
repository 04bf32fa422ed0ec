import type { DisentangledAttention } from '../checkpoint/encoderConfig';
import type { Value } from './builder';
import type { Layers } from './layers';

/** What the terms of one block's attention scores are made from. */
interface Scoring {
  layers: Layers;
  index: number;
  /** By texts, heads, slots and a head's width. */
  queries: Value;
  keys: Value;
  scale: number;
  /** Cuts a table of queries by keys down to the queries in use. */
  ofQueries: (square: Value) => Value;
}

/** Self-attention before its output layer, for every token of `input` or for each text's first. */
export function attend(layers: Layers, index: number, input: Value, firstTokensOnly: boolean): Value {
  const { graph, config } = layers;
  const { relative, heads, width } = config;
  const names = config.names.block;
  const prefix = `${config.names.blocks}.${index}`;
  const turned = (vectors: Value) =>
    relative?.kind === 'rotary'
      ? rotate(layers, vectors, relative.isLocal[index] ? relative.localTheta : relative.globalTheta)
      : vectors;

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
      ? graph.reshape(queries, -1, heads, 1, headWidthOf(layers))
      : regroup(layers, turned(queries), 'spread'),
    keys: regroup(layers, turned(keys), 'spread'),
    scale: (headWidthOf(layers) * config.scoreTerms) ** -0.5,
    ofQueries: (square) => (firstTokensOnly ? graph.op('Gather', [square, graph.integers(0)]) : square),
  };
  const matches = graph.op('FusedMatMul', [scoring.queries, scoring.keys], {
    transB: 1n,
    alpha: scoring.scale,
  });
  const weights = graph.op('Softmax', [
    graph.add(matches, ...distanceScores(scoring), graph.toFloat('mask')),
  ]);
  const values = regroup(layers, layers.dense(input, `${prefix}.${names.value}`), 'spread');
  const mixed = graph.op('MatMul', [weights, values]);
  return graph.reshape(firstTokensOnly ? mixed : regroup(layers, mixed, 'collect'), -1, width);
}

/** A mean is attention in which every token scores the same. */
export function meanOfTokens(layers: Layers, hidden: Value): Value {
  const { graph, config } = layers;
  const shares = graph.op('Softmax', [graph.toFloat('mask')]);
  return graph.reshape(graph.op('MatMul', [shares, regroup(layers, hidden, 'spread')]), -1, config.width);
}

function headWidthOf({ config }: Layers): number {
  return Math.floor(config.width / config.heads);
}

/** One Gather both pads the texts and splits the heads, or undoes that, in one copy. */
function regroup(layers: Layers, vectors: Value, rows: 'spread' | 'collect'): Value {
  return layers.graph.op('Gather', [layers.graph.reshape(vectors, -1, headWidthOf(layers)), rows]);
}

/** What the distance between a query and a key adds to their score. */
function distanceScores(scoring: Scoring): (Value | undefined)[] {
  const { layers, index, ofQueries } = scoring;
  const { graph } = layers;
  const { relative } = layers.config;
  const relations = () => graph.op('Gather', ['relations', ofQueries('distanceIndexes')]);
  switch (relative?.kind) {
    case 'biased':
      return [graph.op('Transpose', [layers.lookUp(relative.table, relations())], { perm: [2n, 0n, 1n] })];
    case 'disentangled':
      return disentangledScores(scoring, relative);
    default:
      return relative?.isLocal[index] ? [graph.toFloat(relations())] : [];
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
    const byDistance = graph.op('FusedMatMul', [tokens, byHead], { alpha: scoring.scale });
    return graph.op('Gather', [graph.reshape(byDistance, 0, 0, -1), ofQueries(picks)], { axis: 2n });
  };
  return [
    key && scores(scoring.queries, key, 'distancesByQuery'),
    query && scores(scoring.keys, query, 'distancesByKey'),
  ];
}

/** The two halves of a head hold the x and y of points, which turn with the position, each at its own rate. */
function rotate(layers: Layers, vectors: Value, theta: number): Value {
  const { graph, config } = layers;
  const points = headWidthOf(layers) / 2;
  const factors = (name: string, factorOf: (angle: number, isX: boolean) => number) => {
    const table = layers.stored(`${name} ${theta}`, () => ({
      shape: [config.maxTokens, 1, 2, points],
      values: new Float32Array(config.maxTokens * 2 * points).map((_, index) => {
        // Rounded as PyTorch rounds them, since a far position multiplies the difference.
        const rate = Math.fround(1 / Math.fround(theta ** ((index % points) / points)));
        return factorOf(Math.fround(Math.floor(index / (2 * points)) * rate), index % (2 * points) < points);
      }),
    }));
    return graph.op('Gather', [table, 'positions']);
  };
  const halves = graph.reshape(vectors, 0, config.heads, 2, points);
  const swapped = graph.op('Gather', [halves, graph.integers(1, 0)], { axis: 2n });
  return graph.add(
    graph.op('Mul', [halves, factors('cosines', Math.cos)]),
    graph.op('Mul', [swapped, factors('sines', (angle, isX) => (isX ? -1 : 1) * Math.sin(angle))]),
  );
}

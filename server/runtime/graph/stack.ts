import { defined } from '../../errors';
import type { StackConfig } from '../checkpoint/stackConfig';
import { attend, attendToSource } from './attention';
import type { Value } from './builder';
import type { Layers } from './layers';

/** The hidden states after each block. With `firstTokensOnly`, the last has a row only for each text's first. */
export function stack(layers: Layers, { firstTokensOnly } = { firstTokensOnly: false }): Value[] {
  const { graph, config } = layers;
  const { convolution, names } = config;
  const embedded = embed(layers);
  let hidden = embedded;
  return Array.from({ length: config.layers }, (_, index) => {
    const isLast = index === config.layers - 1;
    const narrows = isLast && firstTokensOnly;
    hidden = block(layers, index, hidden, narrows);
    if (convolution && index === 0) {
      const neighbours = narrows ? graph.op('Gather', ['neighbours', 'picked']) : 'neighbours';
      const convolved = convolve(layers, convolution, embedded, neighbours);
      hidden = layers.normalise(graph.add(hidden, convolved), convolution.norm);
    }
    return isLast && names.finalNorm ? layers.normalise(hidden, names.finalNorm) : hidden;
  });
}

function embed(layers: Layers): Value {
  const { graph, config } = layers;
  const { names, tokenTypes } = config;
  const types = () => (tokenTypes > 1 ? 'types' : graph.index(0));
  const sum = graph.add(
    graph.scale('words', config.embeddingScale),
    config.hasPositionTable ? layers.lookUp(defined(names.positions), 'positions') : undefined,
    tokenTypes > 0 ? layers.lookUp(defined(names.tokenTypes), types()) : undefined,
  );
  const normalised = (input: Value) =>
    names.embeddingNorm ? layers.normalise(input, names.embeddingNorm) : input;
  if (!names.widening || config.embeddingWidth === config.width) return normalised(sum);
  const { layer, precedesNorm } = names.widening;
  return precedesNorm ? normalised(layers.dense(sum, layer)) : layers.dense(normalised(sum), layer);
}

/** Self-attention, any attention to an encoder, then the feed-forward layer: each with its residual and norm. */
function block(layers: Layers, index: number, hidden: Value, firstTokensOnly: boolean): Value {
  const { graph, config } = layers;
  const names = config.names.block;
  const named = (layer: string) => `${config.names.blocks}.${index}.${layer}`;
  const entering = (input: Value, norm: string) =>
    config.normsFirst ? layers.normalise(input, named(norm)) : input;
  const leaving = (input: Value, layer: string, skip: Value, norm: string) => {
    const sum = graph.add(layers.dense(input, named(layer)), skip);
    return config.normsFirst ? sum : layers.normalise(sum, named(norm));
  };

  const comesNormalised = index === 0 && config.names.embeddingNorm;
  const attention = attend(
    layers,
    index,
    comesNormalised ? hidden : entering(hidden, names.attentionNorm),
    firstTokensOnly,
  );
  const skip = firstTokensOnly ? graph.op('Gather', [hidden, 'picked']) : hidden;
  let attended = leaving(attention, names.attentionOutput, skip, names.attentionNorm);
  if (names.cross) {
    const { query, attentionOutput, attentionNorm } = names.cross;
    const queries = layers.dense(entering(attended, attentionNorm), named(query));
    attended = leaving(attendToSource(layers, index, queries), attentionOutput, attended, attentionNorm);
  }

  const input = entering(attended, names.feedForwardNorm);
  const expand = named(names.expand);
  const expanded = layers.activate(config.activation, layers.project(input, expand), layers.bias(expand));
  const gated = names.gate ? graph.op('Mul', [expanded, layers.dense(input, named(names.gate))]) : expanded;
  return leaving(gated, names.contract, attended, names.feedForwardNorm);
}

function convolve(
  layers: Layers,
  { layer, activation }: NonNullable<StackConfig['convolution']>,
  embedded: Value,
  neighbours: Value,
): Value {
  const { graph } = layers;
  const withZeroRow = graph.op('Pad', [embedded, graph.integers(0, 0, 1, 0)]);
  const windows = graph.reshape(graph.op('Gather', [withZeroRow, neighbours]), 0, -1);
  return layers.activate(activation, layers.dense(windows, layer));
}

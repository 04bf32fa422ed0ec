// The graphs of a generative model.
import { defined } from '../../errors';
import type { StackConfig } from '../checkpoint/stackConfig';
import { sourceOf } from './attention';
import { GraphBuilder } from './builder';
import { DECODER_INPUTS } from './decoderPacking';
import type { Layers } from './layers';
import { PACKED_INPUTS } from './packing';
import { stack } from './stack';
import type { StoredTensor } from './weightFile';

/** Reads a packed batch of prompts, and gives what `decoder` attends to. */
export function buildEncoder(layers: Layers, decoder: StackConfig): Uint8Array {
  return layers.graph.serialise(
    { floats: { words: ['tokens', 'width'] }, integers: PACKED_INPUTS },
    { source: sourceOf(layers, defined(stack(layers).at(-1)), decoder) },
  );
}

/** For each new token, gives its last hidden state, and the `memory` that a later run takes as its `past`. */
export function buildDecoder(layers: Layers, outputScale?: number): Uint8Array {
  const { graph } = layers;
  const hidden = graph.scale(defined(stack(layers).at(-1)), outputScale);
  const floats = {
    words: ['tokens', 'width'],
    past: ['past_tokens', 'parts', 'key_width'],
    source: ['source_tokens', 'source_width'],
  };
  return graph.serialise(
    { floats, integers: DECODER_INPUTS },
    { hidden, memory: graph.op('Concat', layers.remembered, { axis: 1n }) },
  );
}

/** Scores every token of the vocabulary. Both precisions share it, and it is loaded only if it is needed. */
export function buildVocabulary(table: StoredTensor, bias: StoredTensor): Uint8Array {
  const graph = new GraphBuilder();
  const logits = graph.op('Gemm', ['hidden', graph.stored(table), graph.stored(bias)], { transB: 1n });
  return graph.serialise(
    { floats: { hidden: ['picks', 'width'] }, integers: {} },
    { logits, logProbabilities: graph.op('LogSoftmax', [logits]) },
  );
}

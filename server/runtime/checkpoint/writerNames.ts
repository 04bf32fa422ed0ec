// Where each family of generative models keeps its weights.
import type { AttentionNames, StackNames } from './stackConfig';

type Side = 'encoder' | 'decoder';

export function t5Names(side: Side, isGated: boolean): StackNames {
  const attention = (part: number, kind: string): AttentionNames => ({
    query: `layer.${part}.${kind}.q`,
    key: `layer.${part}.${kind}.k`,
    value: `layer.${part}.${kind}.v`,
    attentionOutput: `layer.${part}.${kind}.o`,
    attentionNorm: `layer.${part}.layer_norm`,
  });
  const last = side === 'decoder' ? 'layer.2' : 'layer.1';
  return {
    blocks: `${side}.block`,
    block: {
      ...attention(0, 'SelfAttention'),
      cross: side === 'decoder' ? attention(1, 'EncDecAttention') : undefined,
      expand: `${last}.DenseReluDense.${isGated ? 'wi_0' : 'wi'}`,
      gate: isGated ? `${last}.DenseReluDense.wi_1` : undefined,
      contract: `${last}.DenseReluDense.wo`,
      feedForwardNorm: `${last}.layer_norm`,
    },
    finalNorm: `${side}.final_layer_norm`,
  };
}

export function bartNames(side: Side): StackNames {
  const attention = (kind: string): AttentionNames => ({
    query: `${kind}.q_proj`,
    key: `${kind}.k_proj`,
    value: `${kind}.v_proj`,
    attentionOutput: `${kind}.out_proj`,
    attentionNorm: `${kind}_layer_norm`,
  });
  return {
    positions: `model.${side}.embed_positions`,
    embeddingNorm: `model.${side}.layernorm_embedding`,
    blocks: `model.${side}.layers`,
    block: {
      ...attention('self_attn'),
      cross: side === 'decoder' ? attention('encoder_attn') : undefined,
      expand: 'fc1',
      contract: 'fc2',
      feedForwardNorm: 'final_layer_norm',
    },
  };
}

export const GPT2: StackNames = {
  positions: 'transformer.wpe',
  blocks: 'transformer.h',
  block: {
    query: 'attn.c_attn.0',
    key: 'attn.c_attn.1',
    value: 'attn.c_attn.2',
    attentionOutput: 'attn.c_proj',
    attentionNorm: 'ln_1',
    expand: 'mlp.c_fc',
    contract: 'mlp.c_proj',
    feedForwardNorm: 'ln_2',
  },
  finalNorm: 'transformer.ln_f',
};

export const LLAMA: StackNames = {
  blocks: 'model.layers',
  block: {
    query: 'self_attn.q_proj',
    key: 'self_attn.k_proj',
    value: 'self_attn.v_proj',
    attentionOutput: 'self_attn.o_proj',
    attentionNorm: 'input_layernorm',
    expand: 'mlp.gate_proj',
    gate: 'mlp.up_proj',
    contract: 'mlp.down_proj',
    feedForwardNorm: 'post_attention_layernorm',
  },
  finalNorm: 'model.norm',
};

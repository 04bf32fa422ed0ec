import { z } from 'zod/mini';
import { activation, count, PRACTICAL_MAX_TOKENS, type SettingsReader, usualStack } from './architectures';
import { ACTIVATIONS, type RotaryAttention, type StackConfig, type WriterConfig } from './stackConfig';
import { bartNames, GPT2, LLAMA, t5Names } from './writerNames';

/** Some allow far more, but every token's keys and values must be held in memory. */
const MAX_CONTEXT_TOKENS = 8192;

const flag = (fallback: boolean) => z._default(z.boolean(), fallback);
const number = (fallback: number) => z._default(z.number(), fallback);

function outputTable(read: SettingsReader, isUsuallyTied: boolean): string | undefined {
  return read({ tie_word_embeddings: flag(isUsuallyTied) }).tie_word_embeddings ? undefined : 'lm_head';
}

function t5(read: SettingsReader): WriterConfig {
  const settings = read({
    d_model: count,
    d_kv: count,
    num_heads: count,
    num_layers: count,
    num_decoder_layers: z.nullish(count),
    feed_forward_proj: z._default(z.enum(['relu', 'gated-gelu']), 'relu'),
    layer_norm_epsilon: number(1e-6),
    relative_attention_num_buckets: z._default(count.check(z.multipleOf(2)), 32),
    relative_attention_max_distance: z._default(count, 128),
  });
  const isGated = settings.feed_forward_proj === 'gated-gelu';
  const stack = (side: 'encoder' | 'decoder', layers: number): StackConfig => ({
    ...usualStack(layers, settings.num_heads, settings.d_model, settings.d_kv),
    names: t5Names(side, isGated),
    activation: isGated ? 'gelu_new' : 'relu',
    normEpsilon: settings.layer_norm_epsilon,
    normsOnlyScale: true,
    normsFirst: true,
    hasOutliers: true,
    hasPositionTable: false,
    scoreScale: 1,
    relative: {
      kind: 'biased',
      table: `${side}.block.0.layer.0.SelfAttention.relative_attention_bias`,
      buckets: settings.relative_attention_num_buckets,
      farthest: settings.relative_attention_max_distance,
    },
    maxTokens: PRACTICAL_MAX_TOKENS,
  });
  const table = outputTable(read, true);
  return {
    storage: { words: 'shared', wordCopies: ['encoder.embed_tokens', 'decoder.embed_tokens'] },
    encoder: stack('encoder', settings.num_layers),
    decoder: { ...stack('decoder', settings.num_decoder_layers ?? settings.num_layers), causal: {} },
    output: table ? { table } : { scale: settings.d_model ** -0.5 },
  };
}

function bart(read: SettingsReader): WriterConfig {
  const settings = read({
    is_encoder_decoder: z.optional(z.literal(true)),
    d_model: count,
    encoder_layers: count,
    decoder_layers: count,
    encoder_attention_heads: count,
    decoder_attention_heads: count,
    max_position_embeddings: count,
    activation_function: activation,
    scale_embedding: flag(false),
  });
  const stack = (side: 'encoder' | 'decoder'): StackConfig => ({
    ...usualStack(settings[`${side}_layers`], settings[`${side}_attention_heads`], settings.d_model),
    names: bartNames(side),
    activation: settings.activation_function,
    normEpsilon: 1e-5,
    embeddingScale: settings.scale_embedding ? Math.sqrt(settings.d_model) : 1,
    firstPosition: 2,
    maxTokens: settings.max_position_embeddings,
  });
  return {
    storage: {
      body: 'model',
      words: 'model.shared',
      wordCopies: ['model.encoder.embed_tokens', 'model.decoder.embed_tokens'],
    },
    encoder: stack('encoder'),
    decoder: { ...stack('decoder'), causal: {} },
    output: { table: outputTable(read, true), bias: 'final_logits_bias' },
  };
}

function gpt2(read: SettingsReader): WriterConfig {
  const settings = read({
    n_layer: count,
    n_head: count,
    n_embd: count,
    n_positions: count,
    activation_function: z._default(z.enum(ACTIVATIONS), 'gelu_new'),
    layer_norm_epsilon: number(1e-5),
    scale_attn_weights: z.optional(z.literal(true)),
    scale_attn_by_inverse_layer_idx: z.optional(z.literal(false)),
  });
  return {
    storage: {
      body: 'transformer',
      words: 'transformer.wte',
      turned: ['c_attn', 'c_proj', 'c_fc'],
      fused: { 'attn.c_attn': 3 },
    },
    decoder: {
      ...usualStack(settings.n_layer, settings.n_head, settings.n_embd),
      names: GPT2,
      activation: settings.activation_function,
      normEpsilon: settings.layer_norm_epsilon,
      normsFirst: true,
      hasOutliers: true,
      causal: {},
      maxTokens: settings.n_positions,
    },
    output: { table: outputTable(read, true) },
  };
}

function llama(read: SettingsReader, window?: number): WriterConfig {
  const settings = read({
    num_hidden_layers: count,
    num_attention_heads: count,
    num_key_value_heads: z.nullish(count),
    head_dim: z.nullish(count),
    hidden_size: count,
    max_position_embeddings: count,
    hidden_act: z._default(z.enum(ACTIVATIONS), 'silu'),
    rms_norm_eps: number(1e-6),
  });
  const heads = settings.num_attention_heads;
  return {
    storage: { body: 'model', words: 'model.embed_tokens' },
    decoder: {
      ...usualStack(settings.num_hidden_layers, heads, settings.hidden_size, settings.head_dim ?? undefined),
      names: LLAMA,
      keyHeads: settings.num_key_value_heads ?? heads,
      activation: settings.hidden_act,
      normEpsilon: settings.rms_norm_eps,
      normsOnlyScale: true,
      normsFirst: true,
      hasOutliers: true,
      hasPositionTable: false,
      relative: rotaryOf(read),
      causal: { window },
      maxTokens: Math.min(settings.max_position_embeddings, MAX_CONTEXT_TOKENS),
    },
    output: { table: outputTable(read, false) },
  };
}

function rotaryOf(read: SettingsReader): RotaryAttention {
  const kind = z.optional(z.enum(['default', 'llama3']));
  const rope = z.nullish(z.object({ rope_type: kind, type: kind, rope_theta: z.optional(z.number()) }));
  // transformers 5 writes rope_parameters in place of the other two.
  const settings = read({ rope_theta: number(10_000), rope_scaling: rope, rope_parameters: rope });
  const key = settings.rope_parameters ? 'rope_parameters' : 'rope_scaling';
  const theta = settings[key]?.rope_theta ?? settings.rope_theta;
  if ((settings[key]?.rope_type ?? settings[key]?.type) !== 'llama3') return { kind: 'rotary', theta };

  const llama3 = z.object({
    factor: z.number(),
    original_max_position_embeddings: count,
    low_freq_factor: z.number(),
    high_freq_factor: z.number(),
  });
  const scaling = read({ [key]: llama3 } as Record<typeof key, typeof llama3>)[key];
  const stretch = {
    factor: scaling.factor,
    length: scaling.original_max_position_embeddings,
    fewTurns: scaling.low_freq_factor,
    manyTurns: scaling.high_freq_factor,
  };
  return { kind: 'rotary', theta, stretch };
}

function mistral(read: SettingsReader): WriterConfig {
  const settings = read({ sliding_window: z._default(z.nullable(count), 4096) });
  return llama(read, settings.sliding_window ?? undefined);
}

/** Its biases on queries, keys and values are found among its weights. */
function qwen2(read: SettingsReader): WriterConfig {
  read({ use_sliding_window: z.optional(z.literal(false)) });
  return llama(read);
}

/** By the `model_type` of config.json. */
export const writerArchitectures = new Map<string, (read: SettingsReader) => WriterConfig>(
  Object.entries({ t5, bart, gpt2, llama, mistral, qwen2 }),
);

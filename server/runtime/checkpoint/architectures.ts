import { z } from 'zod/mini';
import type { VocabularyKind } from '../tokenizer/files';
import { ACTIVATIONS, type EncoderConfig, type LayerNames } from './stackConfig';
import { BERT, DEBERTA, DISTILBERT, ELECTRA, MODERNBERT, MPNET, ROBERTA } from './layerNames';

export const count = z.int().check(z.positive());
export const activation = z._default(z.enum(ACTIVATIONS), 'gelu');

/** For a model with no limit of its own. The memory that attention needs grows with the square of this. */
export const PRACTICAL_MAX_TOKENS = 4096;

/** Checks and returns some settings of config.json. */
export type SettingsReader = <Shape extends z.core.$ZodShape>(
  shape: Shape,
) => z.infer<z.ZodMiniObject<Shape>>;

/** What sets one family of encoders apart from BERT. */
export interface Architecture {
  names: LayerNames;
  vocabulary?: VocabularyKind;
  /** For settings that config.json may leave out. */
  defaults?: Record<string, number>;
  /** Its own names for BERT's settings. */
  aliases?: Record<string, string>;
  differences?(read: SettingsReader, asBert: EncoderConfig): Partial<EncoderConfig>;
}

/** The sizes of a stack whose heads share its width evenly, with learnt positions. */
export function usualStack(
  layers: number,
  heads: number,
  width: number,
  headWidth = Math.floor(width / heads),
) {
  return {
    layers,
    heads,
    keyHeads: heads,
    headWidth,
    width,
    embeddingWidth: width,
    scoreScale: headWidth ** -0.5,
    hasPositionTable: true,
    tokenTypes: 0,
  };
}

function positionsAfter(paddingId: number, { maxTokens }: EncoderConfig): Partial<EncoderConfig> {
  return { positionsFollow: paddingId, maxTokens: maxTokens - paddingId - 1 };
}

const distilbert: Architecture = {
  names: DISTILBERT,
  vocabulary: 'bert',
  aliases: {
    num_hidden_layers: 'n_layers',
    num_attention_heads: 'n_heads',
    hidden_size: 'dim',
    hidden_act: 'activation',
  },
  differences: () => ({ tokenTypes: 0, headActivation: 'relu' }),
};

const roberta: Architecture = {
  names: ROBERTA,
  vocabulary: 'roberta',
  differences: (read, asBert) =>
    positionsAfter(read({ pad_token_id: z.nullish(z.int()) }).pad_token_id ?? 1, asBert),
};

const electra: Architecture = {
  names: ELECTRA,
  vocabulary: 'bert',
  differences: (read) => ({
    embeddingWidth: read({ embedding_size: z._default(count, 128) }).embedding_size,
    headActivation: 'gelu',
  }),
};

const mpnet: Architecture = {
  names: MPNET,
  vocabulary: 'mpnet',
  differences: (_, asBert) => ({
    ...positionsAfter(1, asBert),
    tokenTypes: 0,
    relative: { kind: 'biased', table: 'mpnet.encoder.relative_attention_bias', buckets: 32, farthest: 128 },
  }),
};

/** DeBERTa-v3 differs from v2 only in its settings. */
const deberta: Architecture = {
  names: DEBERTA,
  vocabulary: 'deberta',
  defaults: { layer_norm_eps: 1e-7, type_vocab_size: 0 },
  differences(read, { width, headWidth, maxTokens }) {
    const settings = read({
      embedding_size: z._default(count, width),
      position_biased_input: z._default(z.boolean(), true),
      relative_attention: z.nullish(z.boolean()),
      pos_att_type: z.nullish(z.union([z.string(), z.array(z.string())])),
      share_att_key: z.nullish(z.boolean()),
      norm_rel_ebd: z._default(z.string(), 'none'),
      position_buckets: z._default(z.int(), -1),
      max_relative_positions: z._default(z.int(), -1),
      conv_kernel_size: z._default(z.int(), 0),
      conv_act: z._default(z.enum(ACTIVATIONS), 'tanh'),
      pooler_hidden_act: activation,
    });
    const terms = String(settings.pos_att_type).toLowerCase();
    const layerFor = (term: string, role: 'key' | 'query') => {
      if (!terms.includes(term)) return undefined;
      return settings.share_att_key ? DEBERTA.block[role] : `attention.self.pos_${role}_proj`;
    };
    const [key, query] = [layerFor('c2p', 'key'), layerFor('p2c', 'query')];
    const reach = settings.max_relative_positions > 0 ? settings.max_relative_positions : maxTokens;
    const relative = {
      kind: 'disentangled',
      table: 'deberta.encoder.rel_embeddings',
      norm: /layer_norm/i.test(settings.norm_rel_ebd) ? 'deberta.encoder.LayerNorm' : undefined,
      key,
      query,
      ...(settings.position_buckets > 0
        ? { span: settings.position_buckets, farthest: reach - 1 }
        : { span: reach }),
    } as const;
    const convolution = {
      layer: 'deberta.encoder.conv.conv',
      norm: 'deberta.encoder.conv.LayerNorm',
      size: settings.conv_kernel_size,
      activation: settings.conv_act,
    };
    return {
      embeddingWidth: settings.embedding_size,
      headActivation: settings.pooler_hidden_act,
      hasPositionTable: settings.position_biased_input,
      maxTokens: settings.position_biased_input ? maxTokens : Math.max(maxTokens, PRACTICAL_MAX_TOKENS),
      scoreScale: (headWidth * (1 + [key, query].filter(Boolean).length)) ** -0.5,
      relative: settings.relative_attention ? relative : undefined,
      convolution: convolution.size > 0 ? convolution : undefined,
    };
  },
};

const modernbert: Architecture = {
  names: MODERNBERT,
  defaults: { norm_eps: 1e-5 },
  aliases: { layer_norm_eps: 'norm_eps', hidden_act: 'hidden_activation' },
  differences(read, { layers }) {
    const rope = z.nullish(
      z.object({ rope_type: z.optional(z.literal('default')), rope_theta: z.optional(z.number()) }),
    );
    const settings = read({
      classifier_pooling: z._default(z.enum(['cls', 'mean']), 'cls'),
      classifier_activation: activation,
      local_attention: z._default(count, 128),
      global_attn_every_n_layers: z._default(count, 3),
      global_rope_theta: z._default(z.number(), 160_000),
      local_rope_theta: z._default(z.nullable(z.number()), 10_000),
      rope_scaling: z.optional(z.null()),
      // transformers 5 writes these two in place of the four above.
      layer_types: z.nullish(
        z.array(z.enum(['full_attention', 'sliding_attention'])).check(z.length(layers)),
      ),
      rope_parameters: z.nullish(z.object({ full_attention: rope, sliding_attention: rope })),
    });
    const { full_attention: global, sliding_attention: local } = settings.rope_parameters ?? {};
    const globalTheta = global?.rope_theta ?? settings.global_rope_theta;
    return {
      normsFirst: true,
      hasPositionTable: false,
      tokenTypes: 0,
      pooling: settings.classifier_pooling,
      headActivation: settings.classifier_activation,
      relative: {
        kind: 'rotary',
        theta: globalTheta,
        local: {
          blocks:
            settings.layer_types?.map((type) => type === 'sliding_attention') ??
            Array.from({ length: layers }, (_, index) => index % settings.global_attn_every_n_layers > 0),
          reach: Math.floor(settings.local_attention / 2),
          theta: local?.rope_theta ?? settings.local_rope_theta ?? globalTheta,
        },
      },
    };
  },
};

/** By the `model_type` of config.json. */
export const architectures = new Map<string, Architecture>([
  ['bert', { names: BERT, vocabulary: 'bert' }],
  ['distilbert', distilbert],
  ['roberta', roberta],
  ['xlm-roberta', { ...roberta, vocabulary: 'xlm-roberta' }],
  ['camembert', { ...roberta, vocabulary: 'camembert' }],
  ['electra', electra],
  ['mpnet', mpnet],
  ['deberta-v2', deberta],
  ['modernbert', modernbert],
]);

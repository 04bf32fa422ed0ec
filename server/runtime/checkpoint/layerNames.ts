// Where each family of encoders keeps its weights.
import type { BlockNames, LayerNames } from './stackConfig';

const BERT_BLOCK: BlockNames = {
  query: 'attention.self.query',
  key: 'attention.self.key',
  value: 'attention.self.value',
  attentionOutput: 'attention.output.dense',
  attentionNorm: 'attention.output.LayerNorm',
  expand: 'intermediate.dense',
  contract: 'output.dense',
  feedForwardNorm: 'output.LayerNorm',
};

function usualNames(body: string, differences: Partial<LayerNames> = {}): LayerNames {
  return {
    body,
    words: `${body}.embeddings.word_embeddings`,
    positions: `${body}.embeddings.position_embeddings`,
    tokenTypes: `${body}.embeddings.token_type_embeddings`,
    embeddingNorm: `${body}.embeddings.LayerNorm`,
    blocks: `${body}.encoder.layer`,
    block: BERT_BLOCK,
    head: { dense: 'classifier.dense', output: 'classifier.out_proj' },
    ...differences,
  };
}

export const BERT = usualNames('bert', { head: { dense: 'bert.pooler.dense', output: 'classifier' } });

export const ROBERTA = usualNames('roberta');

export const ELECTRA = usualNames('electra', {
  widening: { layer: 'electra.embeddings_project', precedesNorm: false },
});

export const DISTILBERT = usualNames('distilbert', {
  blocks: 'distilbert.transformer.layer',
  block: {
    query: 'attention.q_lin',
    key: 'attention.k_lin',
    value: 'attention.v_lin',
    attentionOutput: 'attention.out_lin',
    attentionNorm: 'sa_layer_norm',
    expand: 'ffn.lin1',
    contract: 'ffn.lin2',
    feedForwardNorm: 'output_layer_norm',
  },
  head: { dense: 'pre_classifier', output: 'classifier' },
  fillHead: { dense: 'vocab_transform', norm: 'vocab_layer_norm', output: 'vocab_projector' },
});

export const MPNET = usualNames('mpnet', {
  block: {
    ...BERT_BLOCK,
    query: 'attention.attn.q',
    key: 'attention.attn.k',
    value: 'attention.attn.v',
    attentionOutput: 'attention.attn.o',
    attentionNorm: 'attention.LayerNorm',
  },
});

export const DEBERTA = usualNames('deberta', {
  widening: { layer: 'deberta.embeddings.embed_proj', precedesNorm: true },
  block: {
    ...BERT_BLOCK,
    query: 'attention.self.query_proj',
    key: 'attention.self.key_proj',
    value: 'attention.self.value_proj',
  },
  head: { dense: 'pooler.dense', output: 'classifier' },
});

export const MODERNBERT = usualNames('model', {
  words: 'model.embeddings.tok_embeddings',
  embeddingNorm: 'model.embeddings.norm',
  blocks: 'model.layers',
  fused: { 'attn.Wqkv': 3, 'mlp.Wi': 2 },
  block: {
    query: 'attn.Wqkv.0',
    key: 'attn.Wqkv.1',
    value: 'attn.Wqkv.2',
    attentionOutput: 'attn.Wo',
    attentionNorm: 'attn_norm',
    expand: 'mlp.Wi.0',
    gate: 'mlp.Wi.1',
    contract: 'mlp.Wo',
    feedForwardNorm: 'mlp_norm',
  },
  finalNorm: 'model.final_norm',
  head: { dense: 'head.dense', norm: 'head.norm', output: 'classifier' },
  transformsTokens: true,
});

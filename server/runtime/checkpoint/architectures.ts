/** The weights of one transformer block, named relative to the block. */
export interface BlockNames {
  query: string;
  key: string;
  value: string;
  attentionOutput: string;
  attentionNorm: string;
  expand: string;
  contract: string;
  outputNorm: string;
}

/** What sets one family of encoders apart: where it keeps its weights, and a few options. */
export interface Architecture {
  embeddings: string;
  hasTokenTypes: boolean;
  /** RoBERTa numbers positions from just after the padding id. */
  positionsFollowPadding: boolean;
  blocks: string;
  block: BlockNames;
  head: { dense: string; activation: 'Tanh' | 'Relu'; output: string };
  /** The head of its masked language model. */
  fillHead?: { dense: string; norm: string; output: string };
  vocabulary: 'wordpiece' | 'byte-bpe' | 'sentencepiece';
}

const bert: Architecture = {
  embeddings: 'bert.embeddings',
  hasTokenTypes: true,
  positionsFollowPadding: false,
  blocks: 'bert.encoder.layer',
  block: {
    query: 'attention.self.query',
    key: 'attention.self.key',
    value: 'attention.self.value',
    attentionOutput: 'attention.output.dense',
    attentionNorm: 'attention.output.LayerNorm',
    expand: 'intermediate.dense',
    contract: 'output.dense',
    outputNorm: 'output.LayerNorm',
  },
  head: { dense: 'bert.pooler.dense', activation: 'Tanh', output: 'classifier' },
  vocabulary: 'wordpiece',
};

const distilbert: Architecture = {
  embeddings: 'distilbert.embeddings',
  hasTokenTypes: false,
  positionsFollowPadding: false,
  blocks: 'distilbert.transformer.layer',
  block: {
    query: 'attention.q_lin',
    key: 'attention.k_lin',
    value: 'attention.v_lin',
    attentionOutput: 'attention.out_lin',
    attentionNorm: 'sa_layer_norm',
    expand: 'ffn.lin1',
    contract: 'ffn.lin2',
    outputNorm: 'output_layer_norm',
  },
  head: { dense: 'pre_classifier', activation: 'Relu', output: 'classifier' },
  fillHead: { dense: 'vocab_transform', norm: 'vocab_layer_norm', output: 'vocab_projector' },
  vocabulary: 'wordpiece',
};

const roberta: Architecture = {
  ...bert,
  embeddings: 'roberta.embeddings',
  positionsFollowPadding: true,
  blocks: 'roberta.encoder.layer',
  head: { dense: 'classifier.dense', activation: 'Tanh', output: 'classifier.out_proj' },
  vocabulary: 'byte-bpe',
};

/** By the `model_type` of config.json. */
export const architectures = new Map<string, Architecture>([
  ['bert', bert],
  ['distilbert', distilbert],
  ['roberta', roberta],
  ['xlm-roberta', { ...roberta, vocabulary: 'sentencepiece' }],
]);

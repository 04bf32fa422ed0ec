// What the graph builder must know of a model. Plain data: it crosses to the inference process.

export const ACTIVATIONS = ['gelu', 'gelu_new', 'gelu_pytorch_tanh', 'relu', 'silu', 'tanh'] as const;
export type Activation = (typeof ACTIVATIONS)[number];

/** The layers of one transformer block, named relative to the block. */
export interface BlockNames {
  query: string;
  key: string;
  value: string;
  attentionOutput: string;
  attentionNorm: string;
  expand: string;
  /** Multiplies the activated output of `expand`. */
  gate?: string;
  contract: string;
  feedForwardNorm: string;
}

export interface LayerNames {
  /** Starts the name of every layer but the head's. */
  body: string;
  words: string;
  positions: string;
  tokenTypes: string;
  embeddingNorm: string;
  /** Widens embeddings that are narrower than the blocks. */
  widening?: { layer: string; precedesNorm: boolean };
  blocks: string;
  block: BlockNames;
  /** Layers stored as one, and into how many parts. Part n is then named `layer.n`. */
  fused?: Record<string, number>;
  finalNorm?: string;
  head: { dense: string; norm?: string; output: string };
  /** Whether the heads that score tokens go through `head.dense` too. */
  transformsTokens?: boolean;
  /** The head of its masked language model. */
  fillHead?: { dense: string; norm: string; output: string };
}

/** MPNet: each head has a learnt score for each bucket of distances. */
export interface BiasedAttention {
  kind: 'biased';
  table: string;
}

/** DeBERTa: queries and keys are also matched against an embedding of their distance. */
export interface DisentangledAttention {
  kind: 'disentangled';
  table: string;
  norm?: string;
  /** The layers of a block that make keys and queries of that embedding, where the model has each term. */
  key?: string;
  query?: string;
  /** The table has this many rows for each direction. */
  span: number;
  /** The distance that falls in the last row, if far distances share rows on a log scale. */
  farthest?: number;
}

/** ModernBERT: queries and keys turn with their position, and local blocks see only `reach` tokens each way. */
export interface RotaryAttention {
  kind: 'rotary';
  isLocal: boolean[];
  reach: number;
  localTheta: number;
  globalTheta: number;
}

export interface EncoderConfig {
  names: LayerNames;
  layers: number;
  heads: number;
  width: number;
  embeddingWidth: number;
  activation: Activation;
  headActivation: Activation;
  normEpsilon: number;
  /** Whether a block normalises what goes into each half, not what comes out. */
  normsFirst?: boolean;
  hasPositionTable: boolean;
  /** RoBERTa numbers positions from just after its padding id. */
  positionsFollow?: number;
  tokenTypes: number;
  /** How many dot products an attention score is scaled for. */
  scoreTerms: number;
  relative?: BiasedAttention | DisentangledAttention | RotaryAttention;
  /** Over the embeddings, and added to the first block's output. */
  convolution?: { layer: string; norm: string; size: number; activation: Activation };
  pooling: 'cls' | 'mean';
  /** The longest input that it can run. */
  maxTokens: number;
}

// What the graph builder must know of a model. Plain data: it crosses to the inference process.

export const ACTIVATIONS = ['gelu', 'gelu_new', 'gelu_pytorch_tanh', 'relu', 'silu', 'tanh'] as const;
export type Activation = (typeof ACTIVATIONS)[number];

export interface AttentionNames {
  query: string;
  key: string;
  value: string;
  attentionOutput: string;
  attentionNorm: string;
}

/** The layers of one transformer block, named relative to the block. */
export interface BlockNames extends AttentionNames {
  /** A decoder's attention to what its encoder read. */
  cross?: AttentionNames;
  expand: string;
  /** Multiplies the activated output of `expand`. */
  gate?: string;
  contract: string;
  feedForwardNorm: string;
}

export interface StackNames {
  /** The tables that are added to the word embeddings, where the model has each. */
  positions?: string;
  tokenTypes?: string;
  embeddingNorm?: string;
  /** Widens embeddings that are narrower than the blocks. */
  widening?: { layer: string; precedesNorm: boolean };
  blocks: string;
  block: BlockNames;
  finalNorm?: string;
}

/** How a checkpoint's tensors were saved. */
export interface Storage {
  /** Starts the name of every layer but the head's. */
  body?: string;
  words: string;
  /** Other names for the word embeddings, of which a file may keep any one. */
  wordCopies?: string[];
  /** Layers stored as one, and into how many parts. Part n is then named `layer.n`. */
  fused?: Record<string, number>;
  /** Layers stored as inputs by outputs, the other way round from PyTorch's own. */
  turned?: string[];
}

export interface LayerNames extends StackNames, Storage {
  head: { dense: string; norm?: string; output: string };
  /** Whether the heads that score tokens go through `head.dense` too. */
  transformsTokens?: boolean;
  /** The head of its masked language model. */
  fillHead?: { dense: string; norm: string; output: string };
}

/** MPNet and T5: each head has a learnt score for each bucket of distances. */
export interface BiasedAttention {
  kind: 'biased';
  table: string;
  buckets: number;
  /** The distance that falls in the last bucket. */
  farthest: number;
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

/** Queries and keys turn with their position. ModernBERT's local blocks see only `reach` tokens each way. */
export interface RotaryAttention {
  kind: 'rotary';
  theta: number;
  local?: { blocks: boolean[]; reach: number; theta: number };
  /** Llama 3 slows by `factor` what turned under `fewTurns` times in `length` tokens, but nothing over `manyTurns`. */
  stretch?: { factor: number; length: number; fewTurns: number; manyTurns: number };
}

/** Embeddings, then blocks: an encoder or a decoder. */
export interface StackConfig {
  names: StackNames;
  layers: number;
  heads: number;
  /** Fewer than `heads` where groups of queries share their keys and values. */
  keyHeads: number;
  headWidth: number;
  width: number;
  embeddingWidth: number;
  embeddingScale?: number;
  activation: Activation;
  normEpsilon: number;
  /** RMSNorm, which takes no mean away. */
  normsOnlyScale?: boolean;
  /** Whether a block normalises what goes into each part, not what comes out. */
  normsFirst?: boolean;
  /** Whether a few channels dwarf the rest, which int8 must allow for. */
  hasOutliers?: boolean;
  hasPositionTable: boolean;
  /** RoBERTa numbers positions from just after its padding id. */
  positionsFollow?: number;
  firstPosition?: number;
  tokenTypes: number;
  /** Multiplies the dot products of attention. */
  scoreScale: number;
  relative?: BiasedAttention | DisentangledAttention | RotaryAttention;
  /** A decoder's token sees only itself and earlier ones: `window` in all, if that is set. */
  causal?: { window?: number };
  /** Over the embeddings, and added to the first block's output. */
  convolution?: { layer: string; norm: string; size: number; activation: Activation };
  /** The longest input that it can run. */
  maxTokens: number;
}

/** A model that is an encoder and a head. */
export interface EncoderConfig extends StackConfig {
  names: LayerNames;
  headActivation: Activation;
  pooling: 'cls' | 'mean';
}

/** A generative model. */
export interface WriterConfig {
  storage: Storage;
  /** Unset where the decoder itself reads the prompt. */
  encoder?: StackConfig;
  decoder: StackConfig;
  /** Scores each token of the vocabulary. Without a `table`, the word embeddings serve. */
  output: { table?: string; bias?: string; scale?: number };
}

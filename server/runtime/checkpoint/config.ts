import path from 'node:path';
import { z } from 'zod/mini';
import { badInput } from '../../errors';
import { readModelJson, validated } from '../../json';
import { type Architecture, architectures } from './architectures';

export const CONFIG_FILE = 'config.json';
export const WEIGHTS_FILE = 'model.safetensors';

const activation = z.enum(['gelu', 'gelu_new', 'gelu_pytorch_tanh', 'relu']);
export type Activation = z.infer<typeof activation>;

/** To choose a label for a text, or to guess its hidden words. */
export type Task = 'classify' | 'fill';

export interface EncoderConfig {
  task: Task;
  architecture: Architecture;
  labels: string[];
  layers: number;
  heads: number;
  width: number;
  activation: Activation;
  normEpsilon: number;
  paddingId: number;
  vocabularySize: number;
  /** How many tokens the position table has room for. */
  maxTokens: number;
}

const count = z.int().check(z.positive());

const purposeSchema = z.looseObject({
  model_type: z.optional(z.string()),
  architectures: z.nullish(z.array(z.string())),
  problem_type: z.nullish(z.string()),
  id2label: z.nullish(z.record(z.string(), z.coerce.string())),
  num_labels: z.optional(count),
});

const shapeSchema = z.object({
  num_hidden_layers: count,
  num_attention_heads: count,
  hidden_size: count,
  vocab_size: count,
  max_position_embeddings: count,
  hidden_act: z._default(activation, 'gelu'),
  layer_norm_eps: z._default(z.number(), 1e-12),
  pad_token_id: z.nullish(z.int()),
  position_embedding_type: z.optional(z.literal('absolute')),
  is_decoder: z.optional(z.literal(false)),
});

/** Reads config.json, and refuses a model that the runtime cannot build for the task. */
export function readEncoderConfig(folder: string, modelName: string, task: Task): EncoderConfig {
  const config = readModelJson(path.join(folder, CONFIG_FILE), purposeSchema);
  const refusal = (reason: string) =>
    `${modelName} is not supported: ${reason}. Use a BERT, DistilBERT, RoBERTa or XLM-R model fine-tuned to choose one label for a text.`;

  const architecture = architectures.get(config.model_type ?? '');
  if (!architecture) throw badInput(refusal(`its model_type is "${config.model_type ?? ''}"`));
  const labels = task === 'classify' ? labelsOf(config, refusal) : [];

  // DistilBERT has its own names for four settings.
  const distilbertNames = {
    num_hidden_layers: config.n_layers,
    num_attention_heads: config.n_heads,
    hidden_size: config.dim,
    hidden_act: config.activation,
  };
  const shape = validated(
    shapeSchema,
    config.model_type === 'distilbert' ? { ...config, ...distilbertNames } : config,
    (fault) => refusal(`in ${CONFIG_FILE}, ${fault}`),
  );
  const paddingId = shape.pad_token_id ?? (architecture.positionsFollowPadding ? 1 : 0);
  return {
    task,
    architecture,
    labels,
    layers: shape.num_hidden_layers,
    heads: shape.num_attention_heads,
    width: shape.hidden_size,
    activation: shape.hidden_act,
    normEpsilon: shape.layer_norm_eps,
    paddingId,
    vocabularySize: shape.vocab_size,
    maxTokens: shape.max_position_embeddings - (architecture.positionsFollowPadding ? paddingId + 1 : 0),
  };
}

function labelsOf(config: z.infer<typeof purposeSchema>, refusal: (reason: string) => string): string[] {
  const [savedAs] = config.architectures ?? [];
  if (savedAs && !savedAs.endsWith('ForSequenceClassification')) {
    throw badInput(refusal(`it is a ${savedAs}, with no head that classifies a text`));
  }
  const labelCount = config.id2label ? Object.keys(config.id2label).length : (config.num_labels ?? 2);
  if (labelCount < 2 || config.problem_type === 'regression') {
    throw badInput(refusal('it predicts a number, not a label'));
  }
  if (config.problem_type === 'multi_label_classification') {
    throw badInput(refusal('it is a multi-label classifier'));
  }
  const labels = Array.from({ length: labelCount }, (_, id) => config.id2label?.[id] ?? `LABEL_${id}`);
  if (new Set(labels).size < labelCount) throw badInput(refusal('two of its labels have the same name'));
  return labels;
}

import { z } from 'zod/mini';
import { badInput } from '../../errors';
import { validated } from '../../json';
import type { VocabularyKind } from '../tokenizer/files';
import {
  activation,
  type Architecture,
  architectures,
  count,
  PRACTICAL_MAX_TOKENS,
  type SettingsReader,
  usualStack,
} from './architectures';
import { CONFIG_FILE } from './files';
import type { EncoderConfig, WriterConfig } from './stackConfig';
import { writerArchitectures } from './writerArchitectures';

/** What Flipword's own helper models do: guess hidden words, or give a text a vector. */
export type HelperTask = 'fill' | 'embed';
/** A user's model labels a text, labels each token, finds an answer in a context, or writes. */
export type Task = 'classify' | 'tag' | 'answer' | 'write' | HelperTask;

/** By the end of the class name that config.json gives. */
const HEADS: [RegExp, Task][] = [
  [/ForSequenceClassification$/, 'classify'],
  [/ForTokenClassification$/, 'tag'],
  [/ForQuestionAnswering$/, 'answer'],
  [/(ForCausalLM|ForConditionalGeneration|LMHeadModel)$/, 'write'],
];

export type Problem = 'single-label' | 'multi-label' | 'regression';

/** What the runtime builds its graphs from. An ONNX export brings its own graph, and has neither. */
export interface Structure {
  encoder?: EncoderConfig;
  writer?: WriterConfig;
}

export function isExport({ encoder, writer }: Structure): boolean {
  return !encoder && !writer;
}

export interface ModelConfig extends Structure {
  task: Task;
  problem: Problem;
  labels: string[];
  vocabulary: VocabularyKind | undefined;
  vocabularySize: number;
  /** The longest input that it can run, and the length to use if its tokenizer names none. */
  maxTokens: number;
  usualTokens: number;
}

export const configSchema = z.looseObject({
  model_type: z._default(z.string(), ''),
  architectures: z.nullish(z.array(z.string())),
  problem_type: z.nullish(z.string()),
  id2label: z.nullish(z.record(z.string(), z.coerce.string())),
  num_labels: z.optional(count),
  vocab_size: z.nullish(z.int()),
  max_position_embeddings: z.nullish(z.int()),
  n_positions: z.nullish(z.int()),
});
export type SavedConfig = z.infer<typeof configSchema>;

const bertSchema = z.object({
  num_hidden_layers: count,
  num_attention_heads: count,
  hidden_size: count,
  max_position_embeddings: count,
  type_vocab_size: z._default(z.int(), 2),
  hidden_act: activation,
  layer_norm_eps: z._default(z.number(), 1e-12),
  is_decoder: z.optional(z.literal(false)),
});

const USUAL_TOKENS = 512;

/** Refuses a model whose graph the runtime cannot build. */
export function structureOf(saved: SavedConfig, modelName: string, task: Task): Structure {
  const remedy =
    task === 'classify'
      ? `Export it with "optimum-cli export onnx --task text-classification", and name the export's folder.`
      : 'Serve it yourself, and name the server or the command in flipword.json.';
  const refusal = (reason: string) => `${modelName} cannot be run from its weights: ${reason}. ${remedy}`;
  const known = <T>(byType: Map<string, T>) => {
    const architecture = byType.get(saved.model_type);
    if (architecture) return architecture;
    const types = [...byType.keys()].join(', ');
    throw badInput(refusal(`its model_type is "${saved.model_type}", not one of ${types}`));
  };
  const readerOf =
    (settings: object): SettingsReader =>
    (shape) =>
      validated(z.object(shape), settings, (fault) => refusal(`in ${CONFIG_FILE}, ${fault}`));
  if (task === 'write') return { writer: known(writerArchitectures)(readerOf(saved)) };

  const architecture = known(architectures);
  const settings: Record<string, unknown> = { ...architecture.defaults, ...saved };
  for (const [usual, own] of Object.entries(architecture.aliases ?? {})) settings[usual] = settings[own];
  return { encoder: encoderOf(architecture, readerOf(settings)) };
}

function encoderOf(architecture: Architecture, read: SettingsReader): EncoderConfig {
  const bert = read(bertSchema.shape);
  const asBert: EncoderConfig = {
    names: architecture.names,
    ...usualStack(bert.num_hidden_layers, bert.num_attention_heads, bert.hidden_size),
    activation: bert.hidden_act,
    headActivation: 'tanh',
    normEpsilon: bert.layer_norm_eps,
    tokenTypes: bert.type_vocab_size,
    pooling: 'cls',
    maxTokens: bert.max_position_embeddings,
  };
  const encoder = { ...asBert, ...architecture.differences?.(read, asBert) };
  if (encoder.hasPositionTable) read({ position_embedding_type: z.optional(z.literal('absolute')) });
  return encoder;
}

export function taskOf(saved: SavedConfig, modelName: string): Task {
  const [savedAs] = saved.architectures ?? [];
  if (!savedAs) return 'classify';
  const [, task] = HEADS.find(([ending]) => ending.test(savedAs)) ?? [];
  if (task) return task;
  throw badInput(
    `${modelName} is not supported: it is a ${savedAs}, with no head that classifies, tags, answers or writes. Use a model fine-tuned for one of those, such as with AutoModelForSequenceClassification.`,
  );
}

export function labelCountOf({ id2label, num_labels }: SavedConfig): number | undefined {
  return id2label ? Object.keys(id2label).length : num_labels;
}

export function modelConfigOf(
  saved: SavedConfig,
  { encoder, writer }: Structure,
  modelName: string,
  task: Task,
): ModelConfig {
  const labels = labelsOf(saved, task);
  if (new Set(labels).size < labels.length) {
    throw badInput(`Two labels of ${modelName} have the same name. Correct id2label in its ${CONFIG_FILE}.`);
  }
  const positions = positionCountOf(saved);
  return {
    task,
    problem: problemOf(saved.problem_type, labels),
    labels,
    vocabulary: architectures.get(saved.model_type)?.vocabulary,
    vocabularySize: saved.vocab_size ?? 0,
    maxTokens:
      (encoder ?? writer?.encoder ?? writer?.decoder)?.maxTokens ?? positions ?? PRACTICAL_MAX_TOKENS,
    usualTokens: positions ?? USUAL_TOKENS,
    encoder,
    writer,
  };
}

function labelsOf(saved: SavedConfig, task: Task): string[] {
  if (task === 'answer') return ['start', 'end'];
  const length = task === 'classify' || task === 'tag' ? (labelCountOf(saved) ?? 2) : 0;
  return Array.from({ length }, (_, id) => saved.id2label?.[id] ?? `LABEL_${id}`);
}

function problemOf(type: SavedConfig['problem_type'], labels: string[]): Problem {
  if (type === 'multi_label_classification') return 'multi-label';
  return type === 'regression' || labels.length === 1 ? 'regression' : 'single-label';
}

function positionCountOf(saved: SavedConfig): number | undefined {
  const positions = saved.max_position_embeddings ?? saved.n_positions ?? 0;
  // RoBERTa's many relatives skip two positions, which shows as 514 or 4098.
  const skipped = saved.pad_token_id === 1 && positions % 4 === 2 ? 2 : 0;
  return positions > 0 ? positions - skipped : undefined;
}

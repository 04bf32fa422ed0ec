import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod/mini';
import { readModelJson } from '../../json';
import { ADDED_TOKENS_FILE, SETTINGS_FILE, type VocabularyKind } from './files';

const flag = (fallback: boolean) => z._default(z.boolean(), fallback);
const token = z.nullish(
  z.union([
    z.string(),
    z.pipe(
      z.object({ content: z.string() }),
      z.transform(({ content }) => content),
    ),
  ]),
);

export const addedTokenSchema = z.object({
  content: z.string(),
  special: flag(false),
  normalized: flag(true),
  single_word: flag(false),
  lstrip: flag(false),
  rstrip: flag(false),
});

const settingsSchema = z.object({
  tokenizer_class: z.nullish(z.string()),
  model_max_length: z.nullish(z.number()),
  truncation_side: z._default(z.enum(['left', 'right']), 'right'),
  model_input_names: z.nullish(z.array(z.string())),
  do_lower_case: z.nullish(z.boolean()),
  split_by_punct: flag(false),
  strip_accents: z._default(z.nullable(z.boolean()), null),
  tokenize_chinese_chars: flag(true),
  add_prefix_space: z.nullish(z.boolean()),
  clean_up_tokenization_spaces: z.nullish(z.boolean()),
  chat_template: z.nullish(
    z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]),
  ),
  bos_token: token,
  eos_token: token,
  cls_token: token,
  sep_token: token,
  unk_token: token,
  pad_token: token,
  mask_token: token,
  added_tokens_decoder: z.optional(z.record(z.string(), addedTokenSchema)),
});

export type TokenizerSettings = ReturnType<typeof readTokenizerSettings>;

const VOCABULARY_BY_CLASS = new Map<string, VocabularyKind>([
  ['BertTokenizer', 'bert'],
  ['DistilBertTokenizer', 'bert'],
  ['ElectraTokenizer', 'bert'],
  ['MPNetTokenizer', 'mpnet'],
  ['RobertaTokenizer', 'roberta'],
  ['XLMRobertaTokenizer', 'xlm-roberta'],
  ['CamembertTokenizer', 'camembert'],
  ['DebertaV2Tokenizer', 'deberta'],
]);

/** These classes withhold token types, so their models were trained with zeros, whatever tokenizer.json says. */
const UNTYPED_CLASSES = /^(DistilBert|MPNet|Roberta|XLMRoberta|Camembert)Tokenizer|^TokenizersBackend$/;
/** transformers writes 1e30 for a tokenizer with no limit. */
const NO_LIMIT = 1e9;

/** tokenizer_config.json, with the defaults of Python's transformers. `vocabulary` is unset for other classes. */
export function readTokenizerSettings(folder: string, usualVocabulary: VocabularyKind | undefined) {
  const readIfPresent = <T>(name: string, schema: z.ZodMiniType<T>) =>
    existsSync(path.join(folder, name)) ? readModelJson(path.join(folder, name), schema) : schema.parse({});

  const settings = readIfPresent(SETTINGS_FILE, settingsSchema);
  const addedTokens = settings.added_tokens_decoder
    ? Object.entries(settings.added_tokens_decoder).map(([id, added]) => ({ id: Number(id), ...added }))
    : Object.entries(readIfPresent(ADDED_TOKENS_FILE, z.record(z.string(), z.int()))).map(
        ([content, id]) => ({
          id,
          ...addedTokenSchema.parse({ content }),
        }),
      );
  const vocabulary = settings.tokenizer_class
    ? VOCABULARY_BY_CLASS.get(settings.tokenizer_class.replace(/Fast$/, ''))
    : usualVocabulary;
  const givesTypes =
    settings.model_input_names?.includes('token_type_ids') ??
    !UNTYPED_CLASSES.test(settings.tokenizer_class ?? '');
  const limit = settings.model_max_length ?? NO_LIMIT;
  return {
    ...settings,
    addedTokens,
    vocabulary,
    givesTypes,
    maxTokens: limit < NO_LIMIT ? limit : undefined,
  };
}

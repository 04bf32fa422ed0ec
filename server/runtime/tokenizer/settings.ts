import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod/mini';
import { readModelJson } from '../../json';
import type { Architecture } from '../checkpoint/architectures';
import { ADDED_TOKENS_FILE, SETTINGS_FILE } from './files';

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
  do_lower_case: flag(true),
  strip_accents: z._default(z.nullable(z.boolean()), null),
  tokenize_chinese_chars: flag(true),
  add_prefix_space: z.nullish(z.boolean()),
  cls_token: token,
  sep_token: token,
  unk_token: token,
  pad_token: token,
  mask_token: token,
  added_tokens_decoder: z.optional(z.record(z.string(), addedTokenSchema)),
});

export type TokenizerSettings = ReturnType<typeof readTokenizerSettings>;

const VOCABULARY_BY_CLASS = new Map<string, Architecture['vocabulary']>([
  ['BertTokenizer', 'wordpiece'],
  ['DistilBertTokenizer', 'wordpiece'],
  ['ElectraTokenizer', 'wordpiece'],
  ['RobertaTokenizer', 'byte-bpe'],
  ['XLMRobertaTokenizer', 'sentencepiece'],
]);

/** tokenizer_config.json, with the defaults of Python's transformers. `vocabulary` is unset for other classes. */
export function readTokenizerSettings(folder: string, architecture: Architecture) {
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
    : architecture.vocabulary;
  return { ...settings, addedTokens, vocabulary };
}

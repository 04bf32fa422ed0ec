import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Tokenizer as NativeTokenizer } from 'tokenizers';
import { badInput, FlipwordError, messageOf } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { tokenizerDefinition } from './definition';
import { DEFINITION_FILE } from './files';
import { nativeTokenizer } from './native';
import { readTokenizerSettings } from './settings';

/** An embedding table is often padded a little beyond its vocabulary. */
const LEAST_VOCABULARY_SHARE = 0.9;

/** A checkpoint's tokenizer, which cuts nothing yet, and the input limit that the checkpoint states. */
export function loadTokenizer({ tokenizerFolder: folder, name, config }: Checkpoint) {
  const settings = readTokenizerSettings(folder, config.vocabulary);
  let native: NativeTokenizer;
  let specialTokens: string[];
  try {
    const definition = tokenizerDefinition(folder, settings);
    specialTokens =
      definition.added_tokens?.flatMap(({ content, special }) => (special ? content : [])) ?? [];
    native = nativeTokenizer(definition);
  } catch (error) {
    if (error instanceof FlipwordError) throw error;
    throw badInput(
      `The tokenizer of ${name} is damaged (${messageOf(error)}). Save or download it again.`,
      error,
    );
  }
  // A tokenizer.json that was cut short does not parse, but a plain list of tokens does.
  if (!existsSync(path.join(folder, DEFINITION_FILE))) {
    const size = native.getVocabSize();
    if (size < config.vocabularySize * LEAST_VOCABULARY_SHARE) {
      throw badInput(
        `The vocabulary of ${name} has ${size} tokens, but its config.json says ${config.vocabularySize}. Save or download its tokenizer again.`,
      );
    }
  }
  const maxTokens = Math.min(config.maxTokens, settings.maxTokens ?? config.usualTokens);
  return { native, settings, specialTokens, maxTokens };
}

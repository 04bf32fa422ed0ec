import type { Architecture } from '../checkpoint/architectures';

export const DEFINITION_FILE = 'tokenizer.json';
export const SETTINGS_FILE = 'tokenizer_config.json';
export const ADDED_TOKENS_FILE = 'added_tokens.json';

/** What stands in for tokenizer.json, for each kind of vocabulary. */
export const VOCABULARY_FILES = {
  wordpiece: ['vocab.txt'],
  'byte-bpe': ['vocab.json', 'merges.txt'],
  sentencepiece: ['sentencepiece.bpe.model'],
} as const satisfies Record<Architecture['vocabulary'], string[]>;

export const TOKENIZER_FILES = [
  DEFINITION_FILE,
  SETTINGS_FILE,
  ADDED_TOKENS_FILE,
  ...Object.values(VOCABULARY_FILES).flat(),
];

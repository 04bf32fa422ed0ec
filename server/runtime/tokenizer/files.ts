import { badInput } from '../../errors';
import type { Listing } from '../hub/listing';

export const DEFINITION_FILE = 'tokenizer.json';
export const SETTINGS_FILE = 'tokenizer_config.json';
export const ADDED_TOKENS_FILE = 'added_tokens.json';
export const CHAT_TEMPLATE_FILE = 'chat_template.jinja';

/** What stands in for tokenizer.json, by the model that each kind of vocabulary was made for. */
export const VOCABULARY_FILES = {
  bert: ['vocab.txt'],
  mpnet: ['vocab.txt'],
  roberta: ['vocab.json', 'merges.txt'],
  'xlm-roberta': ['sentencepiece.bpe.model'],
  camembert: ['sentencepiece.bpe.model'],
  deberta: ['spm.model'],
};
export type VocabularyKind = keyof typeof VOCABULARY_FILES;

const SOURCES = [[DEFINITION_FILE], ...Object.values(VOCABULARY_FILES)];
const COMPANIONS = [SETTINGS_FILE, ADDED_TOKENS_FILE, CHAT_TEMPLATE_FILE];
const ALL_FILES = [...new Set([...COMPANIONS, ...SOURCES.flat()])];

/** The files to build a tokenizer from, or none if there is no vocabulary. */
export function tokenizerFiles(listing: Listing): string[] {
  const present = listing.present(ALL_FILES);
  const source = SOURCES.find((names) => names.every((name) => present.includes(name)));
  if (!source) return [];
  return source.includes(DEFINITION_FILE)
    ? [...COMPANIONS.filter((name) => present.includes(name)), DEFINITION_FILE]
    : present;
}

export function missingTokenizer(place: string, kind: VocabularyKind | undefined) {
  const others = kind ? ` or ${VOCABULARY_FILES[kind].join(' with ')}` : '';
  return badInput(
    `${place} has no ${DEFINITION_FILE}${others}. Save a fast tokenizer beside the model with tokenizer.save_pretrained(folder).`,
  );
}

// The extension host imports this file, so it must import nothing.

export const TEXT_EXTENSIONS = [
  'csv',
  'tsv',
  'jsonl',
  'ndjson',
  'json',
  'yaml',
  'yml',
  'txt',
  'train',
  'valid',
  'dev',
  'test',
  'ft',
  'conll',
  'conllu',
  'iob',
  'bio',
] as const;

/** Read through a text view, and never written. */
export const BINARY_EXTENSIONS = ['parquet', 'xlsx'] as const;

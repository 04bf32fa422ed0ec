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

/** Endings of prompt files, beyond `.prompt.yml` and promptfoo's configurations, which are among the text ones. */
export const PROMPT_EXTENSIONS = ['prompty', 'prompt', 'prompt.md', 'j2', 'jinja', 'jinja2'] as const;

/** Code whose string constants can be read as prompts. */
export const CODE_EXTENSIONS = ['py', 'js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts'] as const;

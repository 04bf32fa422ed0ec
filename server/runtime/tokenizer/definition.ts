import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod/mini';
import { readModelJson } from '../../json';
import { DEFINITION_FILE, missingTokenizer, VOCABULARY_FILES } from './files';
import { parseSentencePiece } from './sentencepiece';
import { addedTokenSchema, type TokenizerSettings } from './settings';

const step = z.nullish(z.looseObject({ type: z.string() }));
const definitionSchema = z.looseObject({
  normalizer: step,
  pre_tokenizer: step,
  added_tokens: z.optional(z.array(z.looseObject({ content: z.string(), special: z.optional(z.boolean()) }))),
});
type Definition = z.infer<typeof definitionSchema>;

interface Vocabulary {
  ids: Map<string, number>;
  steps: Definition;
  /** Tokens that are never split, beside the special ones. */
  wholeTokens?: string[];
}

const ROBERTA_PROCESSING = { type: 'RobertaProcessing', trim_offsets: false, add_prefix_space: false };
const METASPACE = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true };

/** The tokenizer.json that Python's AutoTokenizer would run for this folder. */
export function tokenizerDefinition(folder: string, settings: TokenizerSettings): Definition {
  const file = path.join(folder, DEFINITION_FILE);
  const definition = existsSync(file)
    ? readModelJson(file, definitionSchema)
    : fromVocabulary(folder, settings);

  // Python lets tokenizer_config.json overrule tokenizer.json on these.
  if (settings.vocabulary && definition.normalizer?.type === 'BertNormalizer') {
    definition.normalizer.lowercase = settings.do_lower_case ?? true;
    definition.normalizer.strip_accents = settings.strip_accents;
    definition.normalizer.handle_chinese_chars = settings.tokenize_chinese_chars;
  }
  if (definition.pre_tokenizer?.type === 'ByteLevel') {
    definition.pre_tokenizer.add_prefix_space = settings.add_prefix_space ?? false;
  }
  return { ...definition, padding: null, truncation: null };
}

function fromVocabulary(folder: string, settings: TokenizerSettings): Definition {
  const kind = settings.vocabulary;
  const files = kind ? VOCABULARY_FILES[kind].map((name) => path.join(folder, name)) : [];
  if (!kind || !files.every((file) => existsSync(file))) throw missingTokenizer(folder, kind);

  const followsBert = kind === 'bert' || kind === 'deberta';
  const special = {
    first: settings.cls_token ?? (followsBert ? '[CLS]' : '<s>'),
    last: settings.sep_token ?? (followsBert ? '[SEP]' : '</s>'),
    unknown: settings.unk_token ?? (followsBert || kind === 'mpnet' ? '[UNK]' : '<unk>'),
    padding: settings.pad_token ?? (followsBert ? '[PAD]' : '<pad>'),
    mask: settings.mask_token ?? (followsBert ? '[MASK]' : '<mask>'),
  };
  const [mainFile = '', mergesFile = ''] = files;
  const vocabulary = {
    bert: () => wordPiece(mainFile, special.unknown),
    mpnet: () => wordPiece(mainFile, special.unknown),
    roberta: () => byteBpe(mainFile, mergesFile),
    'xlm-roberta': () => fairseqPieces(mainFile, ['<s>', '<pad>', '</s>', '<unk>'], 3),
    camembert: () =>
      fairseqPieces(mainFile, ['<s>NOTUSED', '<pad>', '</s>NOTUSED', '<unk>', '<unk>NOTUSED'], 1),
    deberta: () => debertaPieces(mainFile, special.unknown, settings),
  }[kind]();
  const { ids, steps } = vocabulary;

  return {
    version: '1.0',
    ...steps,
    added_tokens: addedTokensOf(vocabulary, Object.values(special), settings),
    post_processor: {
      // RoBERTa's way puts two separators between the texts of a pair.
      ...(followsBert ? { type: 'BertProcessing' } : ROBERTA_PROCESSING),
      cls: [special.first, ids.get(special.first)],
      sep: [special.last, ids.get(special.last)],
    },
  };
}

function addedTokensOf(
  { ids, wholeTokens = [] }: Vocabulary,
  specials: string[],
  settings: TokenizerSettings,
) {
  const declared = new Map(settings.addedTokens.map((added) => [added.content, added]));
  // DeBERTa-v3's mask is in no vocabulary file, and takes the next free id.
  let nextId = Math.max(ids.size, ...settings.addedTokens.map(({ id }) => id + 1));
  for (const content of [...specials, ...wholeTokens]) {
    const known = declared.get(content);
    // Unlike tokenizer_config.json, added_tokens.json gives only an id.
    if (known && settings.added_tokens_decoder) continue;
    const normalized = settings.vocabulary === 'deberta' && content === '[UNK]';
    declared.set(content, {
      id: known?.id ?? ids.get(content) ?? nextId++,
      ...addedTokenSchema.parse({ content, special: true, normalized, lstrip: content === '<mask>' }),
    });
  }
  return [...declared.values()].sort((a, b) => a.id - b.id);
}

function wordPiece(file: string, unknown: string): Vocabulary {
  const ids = new Map(linesOf(file).map((token, id) => [token, id]));
  return {
    ids,
    steps: {
      normalizer: { type: 'BertNormalizer', clean_text: true },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      model: {
        type: 'WordPiece',
        vocab: Object.fromEntries(ids),
        unk_token: unknown,
        continuing_subword_prefix: '##',
        max_input_chars_per_word: 100,
      },
    },
  };
}

function byteBpe(vocabularyFile: string, mergesFile: string): Vocabulary {
  const vocab = readModelJson(vocabularyFile, z.record(z.string(), z.int()));
  const merges = linesOf(mergesFile).filter((line) => !line.startsWith('#version'));
  return {
    ids: new Map(Object.entries(vocab)),
    steps: {
      pre_tokenizer: { type: 'ByteLevel', trim_offsets: true },
      decoder: { type: 'ByteLevel', add_prefix_space: true, trim_offsets: true },
      model: { type: 'BPE', vocab, merges },
    },
  };
}

/** fairseq puts its own control pieces in place of SentencePiece's first few, and ends with the mask. */
function fairseqPieces(file: string, controls: string[], replaced: number): Vocabulary {
  const { pieces, characterMap } = parseSentencePiece(readFileSync(file));
  const control = (token: string) => [token, 0] as const;
  return unigram([...controls.map(control), ...pieces.slice(replaced), control('<mask>')], '<unk>', {
    normalizers: [
      ...mapped(characterMap),
      { type: 'Strip', strip_left: false, strip_right: true },
      { type: 'Replace', pattern: { Regex: ' {2,}' }, content: '▁' },
    ],
    pretokenizers: [METASPACE],
  });
}

function debertaPieces(file: string, unknown: string, settings: TokenizerSettings): Vocabulary {
  const { pieces, wholePieces, characterMap } = parseSentencePiece(readFileSync(file));
  const vocabulary = unigram(pieces, unknown, {
    normalizers: [
      ...(settings.do_lower_case ? [{ type: 'Lowercase' }] : []),
      { type: 'Strip', strip_left: true, strip_right: true },
      ...mapped(characterMap),
      { type: 'Replace', pattern: { Regex: ' {2,}' }, content: ' ' },
    ],
    pretokenizers: [
      ...(settings.split_by_punct ? [{ type: 'Punctuation', behavior: 'Isolated' }] : []),
      METASPACE,
    ],
  });
  return { ...vocabulary, wholeTokens: wholePieces };
}

function unigram(
  vocab: (readonly [string, number])[],
  unknown: string,
  { normalizers, pretokenizers }: Record<'normalizers' | 'pretokenizers', object[]>,
): Vocabulary {
  const ids = new Map(vocab.map(([token], id) => [token, id]));
  return {
    ids,
    steps: {
      normalizer: { type: 'Sequence', normalizers },
      pre_tokenizer: { type: 'Sequence', pretokenizers },
      model: { type: 'Unigram', unk_id: ids.get(unknown), vocab },
    },
  };
}

function mapped(characterMap: Uint8Array): object[] {
  const step = { type: 'Precompiled', precompiled_charsmap: Buffer.from(characterMap).toString('base64') };
  return characterMap.length > 0 ? [step] : [];
}

function linesOf(file: string): string[] {
  return readFileSync(file, 'utf8')
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
}

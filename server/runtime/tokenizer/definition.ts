import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod/mini';
import { badInput } from '../../errors';
import { readModelJson } from '../../json';
import { DEFINITION_FILE, VOCABULARY_FILES } from './files';
import { parseSentencePiece } from './sentencepiece';
import { addedTokenSchema, type TokenizerSettings } from './settings';

const step = z.nullish(z.looseObject({ type: z.string() }));
const definitionSchema = z.looseObject({ normalizer: step, pre_tokenizer: step });
type Definition = z.infer<typeof definitionSchema>;

interface Vocabulary {
  ids: Map<string, number>;
  steps: Definition;
}

/** The tokenizer.json that Python's AutoTokenizer would run for this folder. */
export function tokenizerDefinition(folder: string, settings: TokenizerSettings): string {
  const file = path.join(folder, DEFINITION_FILE);
  const definition = existsSync(file)
    ? readModelJson(file, definitionSchema)
    : fromVocabulary(folder, settings);

  // Python lets tokenizer_config.json overrule tokenizer.json on these.
  if (settings.vocabulary === 'wordpiece' && definition.normalizer?.type === 'BertNormalizer') {
    definition.normalizer.lowercase = settings.do_lower_case;
    definition.normalizer.strip_accents = settings.strip_accents;
    definition.normalizer.handle_chinese_chars = settings.tokenize_chinese_chars;
  }
  if (definition.pre_tokenizer?.type === 'ByteLevel') {
    definition.pre_tokenizer.add_prefix_space = settings.add_prefix_space ?? false;
  }
  return JSON.stringify({ ...definition, padding: null, truncation: null });
}

function fromVocabulary(folder: string, settings: TokenizerSettings): Definition {
  const kind = settings.vocabulary;
  const files = kind ? VOCABULARY_FILES[kind].map((name) => path.join(folder, name)) : [];
  if (!kind || !files.every((file) => existsSync(file))) {
    const others = kind ? ` or ${VOCABULARY_FILES[kind].join(' with ')}` : '';
    throw badInput(
      `${folder} has no ${DEFINITION_FILE}${others}. Save a fast tokenizer beside the model with tokenizer.save_pretrained(folder).`,
    );
  }

  const isWordPiece = kind === 'wordpiece';
  const special = {
    first: settings.cls_token ?? (isWordPiece ? '[CLS]' : '<s>'),
    last: settings.sep_token ?? (isWordPiece ? '[SEP]' : '</s>'),
    unknown: settings.unk_token ?? (isWordPiece ? '[UNK]' : '<unk>'),
    padding: settings.pad_token ?? (isWordPiece ? '[PAD]' : '<pad>'),
    mask: settings.mask_token ?? (isWordPiece ? '[MASK]' : '<mask>'),
  };
  const [mainFile = '', mergesFile = ''] = files;
  const { ids, steps } = {
    wordpiece: () => wordPiece(mainFile, special.unknown),
    'byte-bpe': () => byteBpe(mainFile, mergesFile),
    sentencepiece: () => sentencePiece(mainFile),
  }[kind]();

  const specialTokens = Object.values(special)
    .filter((content) => ids.has(content) && !settings.addedTokens.some((added) => added.content === content))
    .map((content) => ({
      id: ids.get(content) ?? 0,
      ...addedTokenSchema.parse({ content, special: true, normalized: false, lstrip: content === '<mask>' }),
    }));
  return {
    version: '1.0',
    ...steps,
    added_tokens: [...specialTokens, ...settings.addedTokens].sort((a, b) => a.id - b.id),
    post_processor: {
      type: 'BertProcessing',
      cls: [special.first, ids.get(special.first)],
      sep: [special.last, ids.get(special.last)],
    },
  };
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
      model: { type: 'BPE', vocab, merges },
    },
  };
}

function sentencePiece(file: string): Vocabulary {
  const { pieces, characterMap } = parseSentencePiece(readFileSync(file));
  // XLM-R replaces SentencePiece's three control pieces with fairseq's four, and ends with the mask.
  const control = (...tokens: string[]) => tokens.map((token) => [token, 0] as const);
  const vocab = [...control('<s>', '<pad>', '</s>', '<unk>'), ...pieces.slice(3), ...control('<mask>')];
  const mapped = { type: 'Precompiled', precompiled_charsmap: Buffer.from(characterMap).toString('base64') };
  return {
    ids: new Map(vocab.map(([token], id) => [token, id])),
    steps: {
      normalizer: {
        type: 'Sequence',
        normalizers: [
          ...(characterMap.length > 0 ? [mapped] : []),
          { type: 'Strip', strip_left: false, strip_right: true },
          { type: 'Replace', pattern: { Regex: ' {2,}' }, content: '▁' },
        ],
      },
      pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true },
      model: { type: 'Unigram', unk_id: 3, vocab },
    },
  };
}

function linesOf(file: string): string[] {
  return readFileSync(file, 'utf8')
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
}

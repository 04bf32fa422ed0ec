import { existsSync } from 'node:fs';
import path from 'node:path';
import { Tokenizer as NativeTokenizer } from 'tokenizers';
import { badInput, defined, FlipwordError, messageOf } from '../../errors';
import type { Span } from '../../text/spans';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { tokenizerDefinition } from './definition';
import { DEFINITION_FILE } from './files';
import { readTokenizerSettings } from './settings';

/** An embedding table is often padded a little beyond its vocabulary. */
const LEAST_VOCABULARY_SHARE = 0.9;

/** Turns text into a checkpoint's token ids, cut to its input limit as Python's transformers cuts it. */
export class Tokenizer {
  readonly maxTokens: number;
  private readonly native: NativeTokenizer;
  private readonly cutsStart: boolean;

  constructor({ folder, name, config }: Checkpoint) {
    const settings = readTokenizerSettings(folder, config.architecture);
    this.maxTokens = Math.min(config.maxTokens, settings.model_max_length ?? Infinity);
    this.cutsStart = settings.truncation_side === 'left';
    try {
      this.native = NativeTokenizer.fromString(tokenizerDefinition(folder, settings));
    } catch (error) {
      if (error instanceof FlipwordError) throw error;
      throw badInput(
        `The tokenizer of ${name} is damaged (${messageOf(error)}). Save or download it again.`,
        error,
      );
    }
    // A tokenizer.json that was cut short does not parse, but a plain list of tokens does.
    const size = this.native.getVocabSize();
    if (
      size < config.vocabularySize * LEAST_VOCABULARY_SHARE &&
      !existsSync(path.join(folder, DEFINITION_FILE))
    ) {
      throw badInput(
        `The vocabulary of ${name} has ${size} tokens, but its config.json says ${config.vocabularySize}. Save or download its tokenizer again.`,
      );
    }
    this.native.setTruncation(this.maxTokens, { direction: settings.truncation_side });
  }

  async encode(texts: readonly string[]): Promise<number[][]> {
    return (await this.native.encodeBatch([...texts])).map((encoding) => encoding.getIds());
  }

  tokenOf(id: number): string {
    return this.native.idToToken(id) ?? '';
  }

  /** The part of `text` whose tokens fit the limit. */
  async readSpan(text: string): Promise<Span> {
    const encoding = await this.native.encode(text);
    if (encoding.getOverflowing().length === 0) return { start: 0, end: text.length };

    const isAdded = encoding.getSpecialTokensMask();
    const offsets = encoding.getOffsets().filter((_, token) => !isAdded[token]);
    // The native offsets count code points.
    const toUtf16 = (offset = 0) => Array.from(text).slice(0, offset).join('').length;
    return this.cutsStart
      ? { start: toUtf16(defined(offsets[0])[0]), end: text.length }
      : { start: 0, end: toUtf16(defined(offsets.at(-1))[1]) };
  }
}

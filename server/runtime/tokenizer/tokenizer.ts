import type { Encoding, Tokenizer as NativeTokenizer, TruncationStrategy } from 'tokenizers';
import { lazy } from '../../collections';
import { badInput, defined } from '../../errors';
import type { Span } from '../../text/spans';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { loadTokenizer } from './load';

/** One text, or a pair. */
export type Input = readonly string[];

export interface Tokens {
  ids: number[];
  /** Which text of a pair each token belongs to. Unset where the model is to see only zeros. */
  types?: number[];
}

/** Where a token came from. The span is in UTF-16 offsets of its own text, without spaces at its start. */
export interface TokenPlace extends Span {
  /** Which text of a pair. Unset for a token that the tokenizer added. */
  text?: number;
  /** Counted in its own text, as the tokenizer splits words. */
  word?: number;
}

/** Turns text into a checkpoint's token ids, cut to its input limit as Python's transformers cuts it. */
export class Tokenizer {
  maxTokens: number;
  private readonly native: NativeTokenizer;
  /** Copies that only an over-long pair needs. */
  private readonly uncut: () => NativeTokenizer;
  private readonly cuttingSecond: () => NativeTokenizer;
  private readonly side: 'left' | 'right';
  private readonly givesTypes: boolean;
  private leastForPair = 0;

  constructor(private readonly checkpoint: Checkpoint) {
    const { encoder } = checkpoint.config;
    const { native, settings, maxTokens } = loadTokenizer(checkpoint);
    this.native = native;
    this.maxTokens = maxTokens;
    this.side = settings.truncation_side;
    this.givesTypes = settings.givesTypes && (!encoder || encoder.tokenTypes > 1);
    this.uncut = lazy(() => loadTokenizer(checkpoint).native);
    this.cuttingSecond = lazy(() => {
      const copy = loadTokenizer(checkpoint).native;
      copy.setTruncation(this.maxTokens, {
        direction: this.side,
        // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- a bundle cannot import a const enum
        strategy: 'OnlySecond' as TruncationStrategy,
      });
      return copy;
    });
    this.native.setTruncation(this.maxTokens, { direction: this.side });
  }

  /** Replaces the checkpoint's own limit. The tokens that the tokenizer adds count towards it. */
  async limitTo(maxTokens: number): Promise<void> {
    const { name, config } = this.checkpoint;
    const least = (await this.encodingOf([''])).getLength() + 1;
    if (!Number.isInteger(maxTokens) || maxTokens < least || maxTokens > config.maxTokens) {
      throw badInput(
        `${name} cannot have an input length of ${maxTokens} tokens. Choose a whole number from ${least} to ${config.maxTokens}.`,
      );
    }
    this.leastForPair = (await this.encodingOf(['', ''])).getLength() + 2;
    this.maxTokens = maxTokens;
    this.native.setTruncation(maxTokens, { direction: this.side });
  }

  async idsOf(texts: readonly string[]): Promise<number[][]> {
    return (await this.encode(texts.map((text) => [text]))).map(({ ids }) => ids);
  }

  /** A pair that is too long loses tokens from its longer text first, or from the second if tokens are scored. */
  async encode(inputs: readonly Input[]): Promise<Tokens[]> {
    // The native batch is faster, but takes no pairs.
    const encodings = await (inputs.every((input) => input.length === 1)
      ? this.native.encodeBatch(inputs.flat())
      : Promise.all(inputs.map((input) => this.encodingOf(input))));
    return encodings.map((encoding) => this.tokensOf(encoding));
  }

  async locate(input: Input): Promise<{ tokens: Tokens; places: TokenPlace[] }> {
    const encoding = await this.encodingOf(input);
    const [owners, words] = [encoding.getSequenceIds(), encoding.getWordIds()];
    const converters = input.map(utf16Converter);
    const places = encoding.getOffsets().map((offsets, token): TokenPlace => {
      const text = owners[token] ?? undefined;
      if (text === undefined) return { start: 0, end: 0 };
      const [start = 0, end = 0] = offsets.map(defined(converters[text]));
      const { length } = defined(input[text]).slice(start, end).trimStart();
      return { start: end - length, end, text, word: words[token] ?? undefined };
    });
    return { tokens: this.tokensOf(encoding), places };
  }

  tokenOf(id: number): string {
    return this.native.idToToken(id) ?? '';
  }

  /** The part of `input[index]` whose tokens fit the limit. */
  async readSpan(input: Input, index: number): Promise<Span> {
    const text = defined(input[index]);
    const whole = { start: 0, end: text.length };
    const encoding = await this.encodingOf(input);
    if (encoding.getOverflowing().length === 0) return whole;

    const owners = encoding.getSequenceIds();
    const offsets = encoding.getOffsets().filter((_, token) => owners[token] === index);
    const alone = await this.native.encode(text, null, { addSpecialTokens: false });
    if (offsets.length === alone.getLength() && alone.getOverflowing().length === 0) return whole;
    const toUtf16 = utf16Converter(text);
    return this.side === 'left'
      ? { ...whole, start: toUtf16(defined(offsets[0])[0]) }
      : { ...whole, end: toUtf16(defined(offsets.at(-1))[1]) };
  }

  private tokensOf(encoding: Encoding): Tokens {
    const types = this.givesTypes ? encoding.getTypeIds() : [];
    return { ids: encoding.getIds(), ...(types.some(Boolean) && { types }) };
  }

  private async encodingOf(input: Input): Promise<Encoding> {
    const { name, config } = this.checkpoint;
    const [first, second] = input;
    if (first === undefined || input.length > 2)
      throw badInput(
        `${name} reads one text or a pair, not ${input.length}. Choose one or two text columns.`,
      );
    if (second !== undefined && this.maxTokens < this.leastForPair) {
      throw badInput(
        `An input length of ${this.maxTokens} tokens leaves ${name} no room for a pair. Choose ${this.leastForPair} or more.`,
      );
    }
    const encoding = await this.native.encode(first, second);
    if (second === undefined || encoding.getLength() < this.maxTokens) return encoding;

    const whole = (text: string) => this.uncut().encode(text, null, { addSpecialTokens: false });
    const kept = (index: number) => encoding.getSequenceIds().filter((owner) => owner === index).length;
    if (config.task !== 'classify') {
      const room = kept(0) + kept(1) - (await whole(first)).getLength();
      // A question that leaves no room has to be cut too.
      return room > 0 ? this.cuttingSecond().encode(first, second) : encoding;
    }

    // When both texts are cut and there is an odd token, Python gives it to the longer. The native tokenizer stops
    // reading each near the limit, so it cannot tell which that is.
    if (Math.abs(kept(0) - kept(1)) !== 1) return encoding;
    return this.native.postProcess(await whole(first), await whole(second), true);
  }
}

/** The native offsets count code points. */
export function utf16Converter(text: string): (offset?: number) => number {
  const starts = [0];
  for (const character of text) starts.push(defined(starts.at(-1)) + character.length);
  return (offset = 0) => starts[offset] ?? text.length;
}

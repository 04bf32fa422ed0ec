import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Template } from '@huggingface/jinja';
import { badInput, messageOf } from '../../errors';
import type { Message } from '../../text/messages';
import { escapeRegExp, type Span } from '../../text/spans';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { CHAT_TEMPLATE_FILE } from './files';
import { loadTokenizer } from './load';
import { utf16Converter } from './tokenizer';

/** What `clean_up_tokenization_spaces` closes up. */
const LOOSE_SPACES = / (?=[.?!,]|n't|'(?:m|s|ve|re))/g;
const ZERO_WIDTH_SPACE = '\u200b';
/** Stands in for a text, to show where a template puts it. */
const MARKER = '\ue000';

/** What a model reads of a conversation, or why it cannot. */
export type Prompt = { ids: number[]; endsMidLine: boolean } | { fault: string };

/** Turns conversations into a generative model's token ids, and its ids into text. It never cuts anything. */
export class ChatTokenizer {
  private readonly loaded: ReturnType<typeof loadTokenizer>;
  private readonly template?: Template;
  private readonly specialTokens: RegExp;

  constructor(private readonly checkpoint: Checkpoint) {
    this.loaded = loadTokenizer(checkpoint);
    this.specialTokens = new RegExp(this.loaded.specialTokens.map(escapeRegExp).join('|') || '(?!)', 'g');
    const source = this.templateSource();
    try {
      if (source) this.template = new Template(source);
    } catch (error) {
      throw badInput(
        `The chat template of ${checkpoint.name} cannot be read (${messageOf(error)}). Correct it, or serve the model yourself.`,
      );
    }
  }

  get maxTokens(): number {
    return this.loaded.maxTokens;
  }

  async promptOf(messages: readonly Message[]): Promise<Prompt> {
    const { name, config } = this.checkpoint;
    let text: string;
    try {
      text = this.render(messages);
    } catch (error) {
      return { fault: `The chat template of ${name} refuses these messages (${messageOf(error)}).` };
    }
    // A template writes its own special tokens.
    const ids = await this.idsOf(text, !this.template);
    if (ids.length === 0) return { fault: `The prompt is empty, so ${name} has nothing to go on from.` };
    if (ids.length > this.maxTokens)
      return { fault: `The prompt has ${ids.length} tokens, but ${name} reads at most ${this.maxTokens}.` };
    return { ids, endsMidLine: !this.template && !config.writer?.encoder && /\S/.test(text.slice(-1)) };
  }

  /**
   * For each token of the prompt that `around` makes of `text`, its place in that text, if it is of the text.
   * Undefined where a template leaves the text out or changes it.
   */
  async placesOf(text: string, around: (text: string) => readonly Message[]) {
    const whole = this.render(around(text));
    const offset = this.render(around(MARKER)).indexOf(MARKER);
    if (offset < 0 || !whole.startsWith(text, offset)) return undefined;
    const encoding = await this.loaded.native.encode(whole, null, { addSpecialTokens: !this.template });
    const toUtf16 = utf16Converter(whole);
    return encoding.getOffsets().map(([from, to]): Span | undefined => {
      const start = Math.max(toUtf16(from) - offset, 0);
      const end = Math.min(toUtf16(to) - offset, text.length);
      return start < end ? { start: end - text.slice(start, end).trimStart().length, end } : undefined;
    });
  }

  async idsOf(text: string, addSpecialTokens = false): Promise<number[]> {
    return (await this.loaded.native.encode(text, null, { addSpecialTokens })).getIds();
  }

  async textOf(ids: number[]): Promise<string> {
    const text = await this.loaded.native.decode(ids, true);
    if (!this.loaded.settings.clean_up_tokenization_spaces) return text;
    return text.replaceAll(" ' ", "'").replace(LOOSE_SPACES, '');
  }

  private render(messages: readonly Message[]): string {
    if (!this.template) return messages.map(({ content }) => content).join('\n\n');
    const { bos_token, eos_token, pad_token, unk_token } = this.loaded.settings;
    return this.template.render({
      // Broken up, a special token is plain text, so no message can end its own turn and start another.
      messages: messages.map(({ role, content }) => ({
        role,
        content: content.replace(this.specialTokens, (token) =>
          token.replace(/^./su, `$&${ZERO_WIDTH_SPACE}`),
        ),
      })),
      add_generation_prompt: true,
      ...Object.fromEntries(
        Object.entries({ bos_token, eos_token, pad_token, unk_token }).filter(([, token]) => token),
      ),
    });
  }

  private templateSource(): string | undefined {
    const file = path.join(this.checkpoint.tokenizerFolder, CHAT_TEMPLATE_FILE);
    if (existsSync(file)) return readFileSync(file, 'utf8');
    const saved = this.loaded.settings.chat_template ?? undefined;
    return Array.isArray(saved) ? saved.find(({ name }) => name === 'default')?.template : saved;
  }
}

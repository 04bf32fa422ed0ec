import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { badInput, FlipwordError, messageOf } from '../../errors';
import type { Message } from '../../text/messages';
import type { Span } from '../../text/spans';
import { spanOfUnits } from '../cells';
import { MAX_TEXT_LENGTH, tooLong } from '../limits';
import { lineNumberAt } from '../lines';
import type { RawRecord } from '../records';
import { checkGiven, type Language, type Template, TemplateFault, type Values } from './languages/language';
import type { Passage } from './passages';
import type { Prompt, PromptFile } from './prompt';
import { messagesIn } from './roles';

/** A prompt as a format's reader finds it. */
export interface Draft extends Passage {
  name?: string;
  language: Language;
  /** Where the file that was read names another, which holds the text. */
  namedFile?: { span: Span; file: string; source: string };
  /** Variables that the file says may be left out. */
  optional?: string[];
  /** Of text before any role mark: `user` unless given. */
  firstRole?: Message['role'];
  trimsMessages?: boolean;
}

/** A prompt file as its format's reader finds it. */
export interface Contents
  extends Pick<PromptFile, 'format'>, Partial<Omit<PromptFile, 'format' | 'prompts'>> {
  drafts: Draft[];
  cases?: RawRecord[];
}

/** Of the compiled variants that a prompt keeps. */
const CACHED_CHARACTERS = 1_000_000;

export function promptOf(
  draft: Draft,
  written: Omit<Prompt['written'], 'cell'>,
  defaults: Values = {},
): Prompt {
  const { name, text, cell, language, namedFile, optional = [], firstRole = 'user' } = draft;
  const subject = namedFile ? `The prompt in ${path.basename(namedFile.file)}` : 'The prompt';
  if (!text.trim()) throw badInput(`${subject} is empty. Write one.`);
  if (text.length > MAX_TEXT_LENGTH)
    throw badInput(`${subject} has ${tooLong(text.length, MAX_TEXT_LENGTH)}`);

  const templates = new LRUCache<string, Template>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_, key) => key.length + 1,
    memoMethod: (key) => language.compile(key),
  });
  let template: Template;
  try {
    template = templates.memo(text);
  } catch (error) {
    if (error instanceof RangeError) throw badInput(`${subject} is nested too deeply. Flatten it.`);
    if (!(error instanceof TemplateFault)) throw error;
    const { start } = spanOfUnits(cell.units, { start: error.offset, end: error.offset });
    throw badInput(
      `${subject} is malformed (line ${lineNumberAt(written.source, start)}: ${error.reason}). Mend that.`,
    );
  }
  const required = template.required.filter(
    (each) => !optional.includes(each) && !Object.hasOwn(defaults, each),
  );

  return {
    name,
    span: namedFile?.span ?? spanOfUnits(cell.units, { start: 0, end: text.length }),
    text,
    syntax: united(language.syntaxOf(text)),
    variables: template.variables,
    required,
    written: { ...written, cell },
    render(edited, values) {
      checkGiven(required, values);
      try {
        const messages = messagesIn(templates.memo(edited).fill({ ...defaults, ...values }), firstRole);
        return draft.trimsMessages
          ? messages.map(({ role, content }) => ({ role, content: content.trim() }))
          : messages;
      } catch (error) {
        if (error instanceof FlipwordError) throw error;
        throw badInput(
          `${subject} cannot be filled in (${messageOf(error)}). Check it against the case's values.`,
          error,
        );
      }
    },
  };
}

/** In order and apart. */
function united(spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else kept.push({ start, end });
  }
  return kept;
}

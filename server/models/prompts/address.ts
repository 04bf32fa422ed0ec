import { existsSync } from 'node:fs';
import path from 'node:path';
import { inFile, readTextFile } from '../../documents/file';
import { inlinePrompt, readPromptFile, splitAddress } from '../../documents/prompts/promptFile';
import type { Prompt, PromptFile } from '../../documents/prompts/prompt';
import { defined } from '../../errors';
import { expandHome } from '../../runtime/hub/environment';

export type PromptAddress = { file: string; name?: string } | { template: string };

const PROMPT_PATH = /\.(prompty?|txt|md|ya?ml|json|j2|jinja2?|\w+#\w+)$/i;

/** A prompt with all that its file says. */
export type OpenPrompt = PromptFile & { prompt: Prompt; source: string };

/** Reads what a user typed: a file from `base`, perhaps with `#` and a name, or else the template itself. */
export function locatePrompt(text: string, base: string): PromptAddress {
  const address = splitAddress(path.resolve(base, expandHome(text)));
  const isTemplate = /\{\w*[{}]|\s/.test(text) && !PROMPT_PATH.test(text) && !existsSync(address.file);
  return isTemplate || text.includes('{{') ? { template: text } : address;
}

/** As `locatePrompt` would take it from any folder. */
export function addressText(address: PromptAddress): string {
  if ('template' in address) return address.template;
  return address.name === undefined ? address.file : `${address.file}#${address.name}`;
}

/** Of a file with several prompts, the first, unless the address names another. */
export function openPrompt(
  address: PromptAddress,
  unsavedText?: (file: string) => string | undefined,
): OpenPrompt {
  if ('template' in address) {
    const prompt = inlinePrompt(address.template);
    return {
      format: 'template',
      prompts: [prompt],
      models: [],
      parameters: {},
      notices: [],
      prompt,
      source: address.template,
    };
  }
  const { file, name } = address;
  const source = unsavedText?.(file) ?? readTextFile(file);
  const read = inFile(file, () => readPromptFile(source, file, name));
  return { ...read, source, prompt: defined(read.prompts[0]) };
}

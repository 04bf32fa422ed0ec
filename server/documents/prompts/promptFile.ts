import { existsSync } from 'node:fs';
import path from 'node:path';
import { badInput } from '../../errors';
import { CODE_EXTENSIONS, PROMPT_EXTENSIONS } from '../extensions';
import { listAt } from '../formats/tree';
import type { RawRecord } from '../records';
import { type Contents, promptOf } from './draft';
import { readConstants } from './formats/constants';
import { readDotprompt } from './formats/dotprompt';
import { readGithubPrompt } from './formats/github';
import { readMarkdownPrompt } from './formats/markdown';
import { isPromptfoo, readPromptfoo } from './formats/promptfoo';
import { readPrompty } from './formats/prompty';
import { JINJA } from './languages/jinja';
import { languageOf } from './languages/plain';
import { NamedFiles, treeOf } from './namedFiles';
import { chatAt, isChat, passageIn } from './passages';
import type { Prompt, PromptFile } from './prompt';
import { withHeadings } from './roles';

const GITHUB_NAME = /\.prompt\.ya?ml$/i;
const PROMPTFOO_NAME = /^promptfooconfig.*\.(?:ya?ml|json)$/i;

function hasEnding(fileName: string, extensions: readonly string[]): boolean {
  return extensions.some((extension) => fileName.toLowerCase().endsWith(`.${extension}`));
}

/** By its name alone. */
export function isPromptFile(fileName: string): boolean {
  return (
    hasEnding(fileName, PROMPT_EXTENSIONS) ||
    GITHUB_NAME.test(fileName) ||
    PROMPTFOO_NAME.test(path.basename(fileName))
  );
}

/** `prompts.py#SYSTEM_PROMPT`, unless a file has that whole name. A relative address starts from `folder`. */
export function splitAddress(address: string, folder = '.'): { file: string; name?: string } {
  const [, file, name] = /^(.+\.\w+)#([\p{L}\p{N}_$]+)$/su.exec(address) ?? [];
  return file && !existsSync(path.resolve(folder, address)) ? { file, name } : { file: address };
}

/** Reads any file as a prompt. `name` picks a constant in code, or one of several prompts by its number. */
export function readPromptFile(source: string, fileName: string, name?: string): PromptFile {
  return readWithCases(source, fileName, name).promptFile;
}

/** A template that is in no file. */
export function inlinePrompt(text: string): Prompt {
  const written = { file: '', source: text, readBack: inlinePrompt };
  return promptOf({ ...passageIn(text), language: languageOf(text) }, written);
}

export function readWithCases(
  source: string,
  fileName: string,
  name?: string,
  files = new NamedFiles(fileName),
): { promptFile: PromptFile; cases: RawRecord[] } {
  const { drafts, cases = [], ...contents } = contentsOf(source, fileName, name, files);
  const chosen = drafts.filter(
    (draft, index) => name === undefined || name === (draft.name ?? String(index + 1)),
  );
  if (chosen.length === 0) {
    const remedy = drafts.length > 1 ? `Give a number from 1 to ${drafts.length}` : 'Leave out the # part';
    throw badInput(`It has no prompt "${name ?? ''}". ${remedy}.`);
  }
  const prompts = chosen.map((draft) => {
    const { file = fileName, source: own = source } = draft.namedFile ?? {};
    const readBack = (changed: string) => {
      const { promptFile } = draft.namedFile
        ? readWithCases(source, fileName, name, new NamedFiles(fileName, { file, source: changed }))
        : readWithCases(changed, fileName, name);
      return promptFile.prompts.find((prompt) => prompt.name === draft.name);
    };
    return promptOf(draft, { file, source: own, readBack }, contents.defaults?.values);
  });
  const notices = [
    ...(contents.notices ?? []),
    ...cases.flatMap((each) => ('get' in each && each.notices) || []),
  ];
  return { promptFile: { models: [], parameters: {}, ...contents, prompts, notices }, cases };
}

function contentsOf(source: string, fileName: string, name: string | undefined, files: NamedFiles): Contents {
  if (hasEnding(fileName, CODE_EXTENSIONS)) return readConstants(source, fileName, name);
  if (hasEnding(fileName, ['prompty'])) return readPrompty(source, files);
  if (hasEnding(fileName, ['prompt'])) return readDotprompt(source, files);
  if (hasEnding(fileName, ['prompt.md'])) return readMarkdownPrompt(source);
  if (hasEnding(fileName, ['j2', 'jinja', 'jinja2']))
    return { format: 'Jinja', drafts: [{ ...passageIn(source), language: JINJA }] };
  if (!hasEnding(fileName, ['yaml', 'yml', 'json']))
    return { format: 'template', drafts: [{ ...passageIn(source), language: languageOf(source) }] };

  const tree = treeOf(source, fileName);
  if (PROMPTFOO_NAME.test(path.basename(fileName)) || isPromptfoo(tree.value))
    return readPromptfoo(tree, files);
  if (GITHUB_NAME.test(fileName) || isChat(listAt(tree.value, 'messages'))) return readGithubPrompt(tree);
  if (!isChat(tree.value))
    throw badInput(
      'It holds no prompt. Write a list of messages, such as [{"role": "user", "content": "…"}].',
    );
  const chat = chatAt(tree, []);
  return { format: 'chat', drafts: [{ ...chat, language: withHeadings(languageOf(chat.text)) }] };
}

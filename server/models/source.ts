import { statSync } from 'node:fs';
import path from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import type { ColumnChoice } from '../documents/columns';
import { badInput } from '../errors';
import type { Location } from '../runtime/checkpoint/store';
import { parseRepository } from '../runtime/hub/cache';
import { expandHome } from '../runtime/hub/environment';
import { CHAT_KINDS, chatAddress } from './external/chatServices';
import { refuseWrittenKeys, withoutKeys } from './external/keys';
import { endpointUrl, isProtocol, type ProtocolName } from './external/protocols';
import { locatePrompt, type PromptAddress } from './prompts/address';
import type { ModelSettings } from './settings';

export const DEMONSTRATION_MODEL = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
export const SMALL_WRITER = 'google/flan-t5-small';
const ENTAILMENT_MODEL = 'cross-encoder/nli-MiniLM2-L6-H768';

interface Named {
  /** What findings call it. */
  name: string;
  settings: ModelSettings;
  /** The file that names it, if the user did not. Its commands and endpoints need approval. */
  namedBy?: string;
  /** What a generative model is asked. */
  prompt?: PromptAddress;
}

export type CheckpointSource = Named & { kind: 'checkpoint' | 'zero-shot'; location: Location };
export type FitSource = Named & { kind: 'fit'; file: string; columns?: ColumnChoice };
export type CommandSource = Named & { kind: 'command'; argv: string[]; folder: string };
export type EndpointSource = Named & { kind: 'endpoint'; protocol: ProtocolName; url: string };
export type ChatSource = Named & { kind: 'chat'; url: string; chatModel?: string };
export type ExternalSource = CommandSource | EndpointSource | ChatSource;
export type ModelSource = CheckpointSource | FitSource | ExternalSource;

export function isExternal(source: ModelSource): source is ExternalSource {
  return source.kind === 'command' || 'url' in source;
}

/** The user's own files that a model is made of, as far as its source shows. Some may not exist. */
export function filesOf(source: ModelSource): string[] {
  if (source.kind === 'fit') return [source.file];
  if (source.prompt && 'file' in source.prompt) return [source.prompt.file];
  return source.kind === 'command' ? source.argv.map((word) => path.resolve(source.folder, word)) : [];
}

const METERED = ['timeoutSeconds', 'maxQueries', 'version', 'labels'] as const;
const EXTERNAL = [...METERED, 'batchSize', 'answers', 'task'] as const;
const NETWORKED = ['headers', 'concurrency', 'requestsPerMinute', 'retries'] as const;
const WRITING = ['prompt', 'maxReplyTokens', 'labels'] as const;
/** A chat model costs money by the call, so it always has a cap. */
export const MAX_CHAT_CALLS = 2000;
/** Any other setting suits every kind of model. */
const OWN_SETTINGS: Record<ModelSource['kind'], readonly (keyof ModelSettings)[]> = {
  checkpoint: ['maxTokens', 'task', ...WRITING],
  'zero-shot': ['maxTokens', 'labels', 'hypothesis'],
  fit: [],
  command: EXTERNAL,
  endpoint: [...EXTERNAL, ...NETWORKED, 'body', 'input'],
  chat: [...METERED, ...NETWORKED, ...WRITING, 'temperature'],
};

/** Reads what a user typed: a folder, a hub id, a URL, or `kind:` and what that kind needs. Paths start at `base`. */
export function locateModel(text: string, base: string, settings: ModelSettings = {}): ModelSource {
  const source = sourceOf({ name: text, settings }, base);
  const stray = Object.values(OWN_SETTINGS)
    .flat()
    .find((setting) => settings[setting] !== undefined && !OWN_SETTINGS[source.kind].includes(setting));
  if (stray === 'prompt') throw cannotWrite(text);
  if (stray) throw badInput(`The setting "${stray}" does nothing for ${text}. Remove it.`);
  return settings.prompt === undefined ? source : { ...source, prompt: locatePrompt(settings.prompt, base) };
}

export function cannotWrite(model: string) {
  return badInput(
    `${model} does not write, so it cannot be given a prompt. Choose a generative model, such as ${SMALL_WRITER}.`,
  );
}

function sourceOf(named: Named, base: string): ModelSource {
  const text = named.name.trim();
  const [, prefix = '', rest = ''] =
    /^([a-z-]{2,}):\s*(.*)$/s.exec(text === 'zero-shot' ? 'zero-shot:' : text) ?? [];
  if (!prefix) return { ...named, kind: 'checkpoint', location: locationOf(text, base) };
  if (prefix === 'zero-shot')
    return { ...named, kind: prefix, location: locationOf(rest || ENTAILMENT_MODEL, base) };
  if (!rest) throw badInput(`The model "${text}" needs a file, a command or a URL after its colon.`);
  if (prefix === 'fit') return { ...named, kind: prefix, file: path.resolve(base, expandHome(rest)) };
  if (prefix === 'command') {
    const argv = parseArgsStringToArgv(rest);
    // The name goes into findings, and so into files that are published.
    const shown = withoutKeys(argv).join(' ');
    const name = shown === argv.join(' ') ? named.name : `command:${shown}`;
    return { ...named, name, kind: prefix, argv, folder: path.resolve(base) };
  }
  if (CHAT_KINDS.includes(prefix)) {
    const { url, chatModel, headers } = chatAddress(prefix, rest);
    const settings = { maxQueries: MAX_CHAT_CALLS, headers, ...named.settings };
    refuseWrittenKeys(url, settings);
    return { ...named, settings, kind: 'chat', url: url.href, chatModel };
  }

  const [protocol, address] = /^https?$/.test(prefix) ? ['json', text] : [prefix, rest];
  if (/^\d+(\/|$)/.test(rest)) throw badInput(`If ${text} is a server, write http://${text}.`);
  if (!isProtocol(protocol)) {
    throw badInput(
      `There is no kind of model "${prefix}:". Choose one of: fit, zero-shot, command, tei, hf, kserve, mlflow, ${CHAT_KINDS.join(', ')}.`,
    );
  }
  const url = endpointUrl(protocol, address);
  refuseWrittenKeys(url, named.settings);
  return { ...named, kind: 'endpoint', protocol, url: url.href };
}

function locationOf(text: string, base: string): Location {
  if (!text) throw badInput('The model name is empty. Give a folder, or a hub id such as owner/name.');
  const folder = path.resolve(base, expandHome(text));
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return { folder };
  if (stats) throw badInput(`${folder} is a file. Name the model's folder, which holds its config.json.`);

  const repository = parseRepository(text);
  if (!repository) {
    throw badInput(
      `There is no model folder ${folder}. Correct the path, or give a hub id such as owner/name.`,
    );
  }
  return { repository };
}

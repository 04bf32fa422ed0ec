import type { NamedModel } from '../../documents/prompts/prompt';
import { badInput } from '../../errors';
import { KEY } from './keys';

export const CHAT_KINDS = ['openai', 'ollama', 'azure'];

const BASE_URLS: Record<string, string> = {
  openai: 'https://api.openai.com/v1',
  ollama: 'http://localhost:11434/v1',
  github: 'https://models.github.ai/inference',
  googleai: 'https://generativelanguage.googleapis.com/v1beta/openai',
  anthropic: 'https://api.anthropic.com/v1',
  mistral: 'https://api.mistral.ai/v1',
  groq: 'https://api.groq.com/openai/v1',
  openrouter: 'https://openrouter.ai/api/v1',
};
/** Names that only one service has. */
const OWN_NAMES: [RegExp, string][] = [
  [/^(gpt-|chatgpt-|o\d)[a-z\d.-]*$/, 'openai'],
  [/^gemini-[a-z\d.-]+$/, 'googleai'],
  [/^claude-[a-z\d.-]+$/, 'anthropic'],
];
const GITHUB_PUBLISHERS =
  /^(openai|azure-openai|microsoft|meta|mistral-ai|deepseek|cohere|xai|ai21-labs|core42)\//i;
const HUB_ID = /^[\w.-]+\/[\w.-]+$/;
/** A server that lacks its http://, which must not be taken for the name of a model elsewhere. */
const BARE_HOST = /@|^localhost\b|:\d{2,5}(\/|$)/;

/** Reads what follows `kind:`, which is `MODEL`, `MODEL@URL` or `URL`. */
export function chatAddress(kind: string, text: string) {
  const [, model = text, base = BASE_URLS[kind]] = /^(?:(.*?)@)??(https?:\/\/.*)$/s.exec(text) ?? [];
  const chatModel = model === base ? undefined : model;
  if (!base || !URL.canParse(base) || (base === BASE_URLS[kind] && BARE_HOST.test(text)))
    throw badInput(`Write this model as ${kind}:NAME@URL, with a whole URL such as https://example.com/v1.`);
  const url = new URL(base);
  let folder = url.pathname.replace(/(\/chat\/completions)?\/*$/, '');
  if (kind === 'azure' && !folder.includes('/openai/')) {
    const isVersioned = url.searchParams.has('api-version');
    folder = `${folder.replace(/\/openai$/, '')}/openai/${isVersioned ? `deployments/${encodeURIComponent(chatModel ?? '')}` : 'v1'}`;
  }
  url.pathname = `${folder || '/v1'}/chat/completions`;
  return { url, chatModel, headers: kind === 'azure' ? { 'api-key': KEY } : undefined };
}

/** How a user would write the model that a prompt file names, or why it cannot be reached. */
export function sourceTextOf({
  provider,
  id,
  endpoint,
  apiVersion,
}: NamedModel): string | { obstacle: string } {
  const variable = /^\$\{env:(\w+)(?::(.*))?\}$/i.exec(endpoint ?? '');
  const given = variable ? (process.env[variable[1] ?? ''] ?? variable[2]) : endpoint;
  // Anything else in a variable may be a secret, which must not get into a URL or a message.
  if (endpoint && !/^https?:\/\/[^${}]+$/.test(given ?? ''))
    return {
      obstacle: variable ? `${variable[1] ?? ''} is not set to its URL` : 'its endpoint is no whole URL',
    };
  if (id.includes('${')) return { obstacle: 'its name is a variable' };
  if (provider === 'azure') {
    if (!given) return { obstacle: 'it has no endpoint' };
    const url = new URL(given);
    if (apiVersion) url.searchParams.set('api-version', apiVersion);
    return `azure:${id}@${url.href}`;
  }
  const service = provider ?? OWN_NAMES.find(([pattern]) => pattern.test(id))?.[1];
  const isOnHub = service === 'github' ? !GITHUB_PUBLISHERS.test(id) : !service;
  if (isOnHub && !given && HUB_ID.test(id)) return id;
  if (!given && service && CHAT_KINDS.includes(service)) return `${service}:${id}`;
  const base = given ?? (service && Object.hasOwn(BASE_URLS, service) ? BASE_URLS[service] : undefined);
  return base ? `openai:${id}@${base}` : { obstacle: 'Flipword does not know where it is served' };
}

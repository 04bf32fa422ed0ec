import { badInput } from '../../errors';
import type { ModelSettings } from '../settings';

export const KEY = '{{key}}';
export const KEY_PREFIX = 'FLIPWORD_KEY_';
const SECRET_NAME =
  /(?<!idempotency.?)key$|(token|secret|passw(or)?d|auth|authorization|cookie|signature)$|^(sig|code)$/i;
const HIDDEN = '***';
/** Anything shorter under such a name is a setting. */
export const SHORTEST_KEY = 12;

/** The variable that holds an origin's key. No other origin has the same one, so a-b.com cannot claim a.b.com's. */
export function keyVariable(origin: string): string {
  const { hostname, port, protocol } = new URL(origin);
  const isInClear = protocol === 'http:' && !isLoopback(hostname);
  const host = hostname.replaceAll('_', '___').replaceAll('-', '__');
  return (
    KEY_PREFIX + [host, port, isInClear && 'http'].filter(Boolean).join('.').toUpperCase().replace(/\W/g, '_')
  );
}

/** The variable in which a service's own tools keep its key. It goes to that origin alone. */
const USUAL_VARIABLES: Record<string, string> = {
  'https://api.openai.com': 'OPENAI_API_KEY',
  'https://api.anthropic.com': 'ANTHROPIC_API_KEY',
  'https://generativelanguage.googleapis.com': 'GEMINI_API_KEY',
};

export function usualKeyOf(origin: string): string {
  return process.env[USUAL_VARIABLES[origin] ?? '']?.trim() ?? '';
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** The message names no value, since any of them may be the key. */
export function refuseWrittenKeys(url: URL, { headers, body }: ModelSettings): void {
  const written = [...url.searchParams];
  JSON.stringify([headers, body], (name, value: unknown) => {
    if (typeof value === 'string') written.push([name, value]);
    return value;
  });
  const isKey = ([name, value]: [string, string]) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST_KEY && !value.includes('{{');
  const place =
    url.username || url.password ? 'The URL' : written.filter(isKey).map(([name]) => `"${name}"`)[0];
  if (place) {
    throw badInput(
      `${place} for ${url.host} seems to hold a key. Write ${KEY} in a header, the body or the query instead, and ${howToGiveKey(url.origin)}`,
    );
  }
}

/** The words of a command, with what seems to be a key hidden. */
export function withoutKeys(argv: readonly string[]): string[] {
  const isSecret = (name = '') => SECRET_NAME.test(name.replace(/^-+/, ''));
  return argv.map((word, index) => {
    const before = argv[index - 1] ?? '';
    if (/^-[\w-]+$/.test(before) && isSecret(before) && !word.startsWith('--')) return HIDDEN;
    const named = [...word.matchAll(/([\w-]+)[=:]\s*|(-[\w-]+)\s+/g)].find(([, name, flag]) =>
      isSecret(name ?? flag),
    );
    const shown = named ? word.slice(0, named.index + named[0].length) + HIDDEN : word;
    return shown.replace(/(?<=:\/\/)[^/\s]+(?=@)/g, HIDDEN);
  });
}

export function howToGiveKey(origin: string): string {
  return `put the key in ${keyVariable(origin)}, or run "Flipword: Set Key for Endpoint" in the editor.`;
}

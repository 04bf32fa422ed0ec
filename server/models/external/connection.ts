import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import pThrottle from 'p-throttle';
import { badInput, FlipwordError, messageOf } from '../../errors';
import { hubEnvironment } from '../../runtime/hub/environment';
import { fetchAsUser } from '../../runtime/hub/network';
import type { ModelSettings } from '../settings';
import { howToGiveKey, isLoopback, KEY, keyVariable, SHORTEST_KEY, usualKeyOf } from './keys';
import { HUGGING_FACE_ORIGIN } from './protocols';
import { quoted } from './transport';

const DEFAULTS = { concurrency: 2, timeoutSeconds: 60, retries: 4 };
const FIRST_PAUSE_MS = 500;
const MAX_RETRY_AFTER_SECONDS = 300;
const PASSING_FAULTS = [408, 429, 500, 502, 503, 504];
/** OpenAI sends this with a 429, but no wait clears it. */
const NO_CREDIT = 'insufficient_quota';

export type KeyLookup = (origin: string) => Promise<string | undefined>;

export class RequestFailure extends FlipwordError {
  constructor(
    message: string,
    readonly status?: number,
    readonly retryAfterSeconds = 0,
    /** What the server said, without the key. */
    readonly said = '',
  ) {
    super(status === undefined || PASSING_FAULTS.includes(status) ? 'environment' : 'input', message);
  }
}

/** Requests to one server, under its key, its rate limit and its retries. */
export function connect(url: string, settings: ModelSettings, storedKey?: KeyLookup) {
  const { concurrency, timeoutSeconds, retries, requestsPerMinute } = { ...DEFAULTS, ...settings };
  const { origin, hostname } = new URL(url);
  const closing = new AbortController();
  const { signal } = closing;
  const interval = requestsPerMinute ? 60_000 / requestsPerMinute : 0;
  const turn = pThrottle({ limit: 1, interval, strict: true, signal })(() => Promise.resolve());
  const isKeyPlaced = JSON.stringify([url, settings.headers, settings.body]).includes(KEY);
  let resumeAt = 0;

  const attempt = async (address: string, body: unknown, key: string) => {
    // When the server asks one lane to wait, all do.
    while (Date.now() < resumeAt) await sleep(resumeAt - Date.now(), undefined, { signal });
    if (interval) await turn();
    // A server or a library may repeat a header in its error.
    const hidden = (text: string) =>
      key ? text.replaceAll(key, '[key]').replaceAll(encodeURIComponent(key), '[key]') : text;
    const safe = (text: string) => quoted(hidden(text));
    const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    const init = {
      ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
      headers: headersWith(key, isKeyPlaced, settings.headers),
      // Following one would take the key and the text to a host that the user did not choose.
      redirect: 'manual' as const,
      signal: AbortSignal.any([signal, deadline]),
    };
    const { response, text } = await fetchAsUser(address.replaceAll(KEY, encodeURIComponent(key)), init, {
      isDirect: isLoopback(hostname),
      isPatient: true,
    })
      .then(async (response) => ({ response, text: await response.text() }))
      .catch((error: unknown) => {
        signal.throwIfAborted();
        throw new RequestFailure(
          deadline.aborted
            ? `${origin} gave no answer within ${timeoutSeconds} s. Raise "timeoutSeconds", or lower "batchSize".`
            : `${origin} cannot be reached (${safe(messageOf((error as Error).cause ?? error))}). Check that it is running.`,
        );
      });

    const { status, ok } = response;
    if (!ok) {
      const wait = secondsUntil(response.headers.get('retry-after'));
      if (wait <= MAX_RETRY_AFTER_SECONDS) resumeAt = Math.max(resumeAt, Date.now() + wait * 1000);
      throw new RequestFailure(
        `${address} answered ${status} (${safe(text)}). ${text.includes(NO_CREDIT) ? 'Its account has no credit left.' : remedyFor(status, origin, wait)}`,
        status,
        wait,
        hidden(text),
      );
    }
    try {
      // A short key could be a label too.
      return JSON.parse(key.length < SHORTEST_KEY ? text : hidden(text)) as unknown;
    } catch {
      throw new RequestFailure(`${address} did not answer in JSON (${safe(text)}). Check the URL.`, status);
    }
  };

  const request = (address: string, key: string, body?: unknown) =>
    pRetry(() => attempt(address, body, key), {
      retries,
      minTimeout: FIRST_PAUSE_MS,
      signal,
      shouldRetry: ({ error }) =>
        error instanceof RequestFailure &&
        error.fault === 'environment' &&
        !error.said.includes(NO_CREDIT) &&
        error.retryAfterSeconds <= MAX_RETRY_AFTER_SECONDS,
    });

  return {
    lanes: concurrency,
    request,
    async key() {
      const key = await keyFor(origin, storedKey);
      if (isKeyPlaced && !key) throw badInput(`${origin} has no key yet: ${howToGiveKey(origin)}`);
      return key;
    },
    close() {
      closing.abort();
    },
  };
}

export type Connection = ReturnType<typeof connect>;

async function keyFor(origin: string, storedKey?: KeyLookup): Promise<string> {
  const key = (await storedKey?.(origin)) ?? process.env[keyVariable(origin)];
  const usual = origin === HUGGING_FACE_ORIGIN ? hubEnvironment().token() : usualKeyOf(origin);
  return key?.trim() || usual;
}

/** A key that has no place of its own goes as a bearer token. */
function headersWith(key: string, isPlaced: boolean, own: Record<string, string> = {}) {
  const filled = Object.entries(own).map(
    ([name, value]) => [name.toLowerCase(), value.replaceAll(KEY, () => key)] as const,
  );
  return {
    'content-type': 'application/json',
    ...(key && !isPlaced && { authorization: `Bearer ${key}` }),
    ...Object.fromEntries(filled),
  };
}

/** Retry-After is a number of seconds or a date. */
function secondsUntil(retryAfter: string | null): number {
  return Math.max(0, Number(retryAfter) || (Date.parse(retryAfter ?? '') - Date.now()) / 1000 || 0);
}

function remedyFor(status: number, origin: string, retryAfterSeconds: number): string {
  if (status === 401 || status === 403) return `If it needs a key, ${howToGiveKey(origin)}`;
  if (status < 400) return 'Redirects are not followed: give the final URL.';
  if (retryAfterSeconds > MAX_RETRY_AFTER_SECONDS)
    return `It asks for a pause of ${Math.ceil(retryAfterSeconds)} s. Try again then.`;
  if (status === 429) return 'Set "requestsPerMinute" within its limit.';
  if (status === 413 || status === 422) return 'If the batch is too large, lower "batchSize".';
  return status >= 500 ? "See the server's log." : 'Check the URL and the kind of server.';
}

import { readFileSync, statSync } from 'node:fs';
import tls from 'node:tls';
import type { Dispatcher, RequestInit, Response } from 'undici';

/** Node reads the first; Python's tools, which users have already set up, read the rest. */
export const CERTIFICATE_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
];

const ANSWER_WITHIN_MS = 30_000;

const dispatchers = new Map<string, Dispatcher>();

export interface Route {
  /** Past any proxy. */
  isDirect?: boolean;
  /** The caller has a deadline of its own. */
  isPatient?: boolean;
}

/** `fetch` through the user's proxy, trusting their certificates. Node's own `fetch` ignores the proxy. */
export async function fetchAsUser(url: string, init: RequestInit, route: Route = {}): Promise<Response> {
  // Loaded here because most runs never touch the network.
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const key = JSON.stringify(route);
  if (!dispatchers.has(key)) {
    const trust = { ca: trustedCertificates() };
    const agent = new EnvHttpProxyAgent({
      connect: trust,
      requestTls: trust,
      proxyTls: trust,
      headersTimeout: route.isPatient ? 0 : ANSWER_WITHIN_MS,
      ...(route.isDirect && { noProxy: '*' }),
    });
    dispatchers.set(key, agent);
  }
  return fetch(url, { ...init, dispatcher: dispatchers.get(key) });
}

function trustedCertificates(): string[] {
  const files = new Set(CERTIFICATE_VARIABLES.map((name) => process.env[name] ?? ''));
  return [
    ...tls.rootCertificates,
    ...tls.getCACertificates('system'),
    ...[...files]
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
      .map((file) => readFileSync(file, 'utf8')),
  ];
}

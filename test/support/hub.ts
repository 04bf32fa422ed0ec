import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { tinyModel } from './files';

export const COMMIT = 'a'.repeat(40);
export const HUB_MODEL = 'acme/tiny';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { port: server.address().port, close };
}

/**
 * Serves a tiny checkpoint the way huggingface.co does: small files after a relative redirect, and weights
 * from another origin. Set `sendWeights` to make the transfer misbehave. `others` maps more ids to their folders.
 */
export async function startHub({ token, tls, others = {} } = {}) {
  const filesIn = (folder) =>
    new Map(
      readdirSync(folder, { withFileTypes: true })
        .filter((entry) => !entry.isDirectory())
        .map(({ name }) => [name, readFileSync(path.join(folder, name))]),
    );
  const files = filesIn(tinyModel());
  const repositories = new Map([
    [HUB_MODEL, files],
    ...Object.entries(others).map(([id, folder]) => [id, filesIn(folder)]),
  ]);
  const hub = {
    files,
    requests: [],
    storageRequests: [],
    sendWeights: (response, bytes) => response.end(bytes),
  };
  const serve = async (handler) => {
    const { port, close } = await listen(tls ? https.createServer(tls, handler) : http.createServer(handler));
    return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`, close };
  };

  const storage = await serve((request, response) => {
    hub.storageRequests.push(request.headers);
    const bytes = repositories.get(request.url.slice(1)).get('model.safetensors');
    hub.sendWeights(response.writeHead(200, { 'content-length': bytes.length }), bytes);
  });
  const { url, close } = await serve((request, response) => {
    hub.requests.push(`${request.method} ${request.url}`);
    const [, cached, id, name] = /^(\/cached)?\/(.+)\/resolve\/[^/]+\/(.+)$/.exec(request.url);
    const bytes = repositories.get(id)?.get(name);
    if (!repositories.has(id) || (token && request.headers.authorization !== `Bearer ${token}`)) {
      response.writeHead(401).end();
    } else if (!bytes) {
      response.writeHead(404).end();
    } else if (name === 'model.safetensors') {
      const etag = createHash('sha256').update(bytes).digest('hex');
      const facts = { 'x-repo-commit': COMMIT, 'x-linked-etag': `"${etag}"`, 'x-linked-size': bytes.length };
      response.writeHead(302, { ...facts, location: `${storage.url}/${id}` }).end();
    } else if (!cached) {
      response.writeHead(307, { location: `/cached${request.url}` }).end();
    } else {
      const etag = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
      response
        .writeHead(200, { 'x-repo-commit': COMMIT, etag: `"${etag}"`, 'content-length': bytes.length })
        .end(bytes);
    }
  });
  return Object.assign(hub, { url, close });
}

/** The variables that send Flipword to `hub` alone, whatever the developer's own settings. */
export function hubVariables(hub, home) {
  const cleared = ['HF_HUB_CACHE', 'HUGGINGFACE_HUB_CACHE', 'HF_HUB_OFFLINE', 'HF_TOKEN', 'HF_TOKEN_PATH'];
  const proxies = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  return {
    ...Object.fromEntries([...cleared, ...proxies].map((name) => [name, undefined])),
    HF_ENDPOINT: hub.url,
    HF_HOME: home,
  };
}

/** A proxy to ports on this machine, which lists the hosts that it was asked for. It forwards HTTP, and tunnels HTTPS. */
export async function startProxy() {
  const tunnels = [];
  const forward = (request, response) => {
    const { host, port, pathname, search } = new URL(request.url);
    const { method, headers } = request;
    tunnels.push(host);
    const upstream = http.request(
      { host: '127.0.0.1', port, path: pathname + search, method, headers },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(upstream).on('error', () => response.destroy());
  };
  const server = http.createServer(forward).on('connect', (request, client) => {
    tunnels.push(request.url);
    const upstream = net.connect(Number(request.url.split(':').at(-1)), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => client.destroy());
    client.on('error', () => upstream.destroy());
  });
  return { url: `http://127.0.0.1:${(await listen(server)).port}`, tunnels };
}

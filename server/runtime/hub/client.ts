import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { RequestInit, Response } from 'undici';
import { badInput, FlipwordError, messageOf } from '../../errors';
import { COMMIT_PATTERN, type Repository } from './cache';
import { hubEnvironment } from './environment';
import { fetchAsUser } from './network';

export interface RemoteFile {
  name: string;
  commit: string;
  /** The file's SHA-256 if it is in LFS, else its git hash. */
  etag: string;
  size: number;
}

const MAX_REDIRECTS = 5;

/** Reads one repository over the hub's `resolve` URLs, which every mirror serves. */
export class HubClient {
  private readonly environment = hubEnvironment();

  constructor(private readonly repository: Repository) {}

  /** Undefined if the repository has no such file. */
  async describe(name: string, revision: string): Promise<RemoteFile | undefined> {
    let url = this.urlOf(name, revision);
    let response = await this.request(url, { method: 'HEAD', redirect: 'manual' });
    // A redirect within the hub is a renamed repository. One that leaves it already carries the file's facts.
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
      const location = response.headers.get('location');
      if (!location || new URL(location, url).origin !== new URL(url).origin) break;
      if (response.headers.has('x-linked-size')) break;
      url = new URL(location, url).href;
      response = await this.request(url, { method: 'HEAD', redirect: 'manual' });
    }
    if (response.status === 404) return undefined;
    if (response.status >= 400) throw this.refusal(response);

    const { headers } = response;
    const commit = headers.get('x-repo-commit') ?? '';
    const etag = (headers.get('x-linked-etag') ?? headers.get('etag') ?? '').replace(/^W\/|"/g, '');
    const size = Number(headers.get('x-linked-size') ?? headers.get('content-length') ?? NaN);
    if (!COMMIT_PATTERN.test(commit) || !/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(etag) || !(size >= 0)) {
      throw this.failure('did not answer as a model hub does', 'Check HF_ENDPOINT and your proxy.');
    }
    return { name, commit, etag, size };
  }

  /** A small file that says which others are needed. */
  async read(file: RemoteFile): Promise<string> {
    const response = await this.request(this.urlOf(file.name, file.commit), {});
    if (!response.ok) throw this.refusal(response);
    return response.text().catch((error: unknown) => {
      throw this.failure(`broke off (${rootCause(error)})`, 'Try again.');
    });
  }

  /** Writes the file to `destination`, and throws unless every byte is right. */
  async save(file: RemoteFile, destination: string, onBytes: (count: number) => void, signal?: AbortSignal) {
    const response = await this.request(this.urlOf(file.name, file.commit), { signal });
    if (!response.ok || !response.body) throw this.refusal(response);
    const hash =
      file.etag.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${file.size}\0`);
    async function* counted(chunks: AsyncIterable<Uint8Array>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        onBytes(chunk.length);
        yield chunk;
      }
    }
    try {
      await pipeline(counted(response.body), createWriteStream(destination), { signal });
    } catch (error) {
      signal?.throwIfAborted();
      throw new FlipwordError(
        'environment',
        `The download of ${this.repository.id} broke off (${rootCause(error)}). Check your connection and free disk space, then try again.`,
      );
    }
    if (hash.digest('hex') !== file.etag) {
      throw this.failure(`sent a damaged ${file.name}`, 'Nothing of it was kept. Try again.');
    }
  }

  notFound(): FlipwordError {
    const { id, revision } = this.repository;
    return badInput(
      `No model "${revision === 'main' ? id : `${id}@${revision}`}" was found, as a folder or at ${this.host()}. Check the name; for a private or gated model, set HF_TOKEN to a token that may read it.`,
    );
  }

  private async request(url: string, init: RequestInit): Promise<Response> {
    const token = this.environment.token();
    if (/[^!-~]/.test(token))
      throw badInput('The Hugging Face token has a space or an odd character in it. Check HF_TOKEN.');
    // fetch drops the token when a redirect leaves the hub.
    const headers = { 'accept-encoding': 'identity', ...(token && { authorization: `Bearer ${token}` }) };
    try {
      return await fetchAsUser(url, { ...init, headers });
    } catch (error) {
      init.signal?.throwIfAborted();
      throw this.failure(
        `could not be reached (${rootCause(error)})`,
        'Check your connection, HTTPS_PROXY and NODE_EXTRA_CA_CERTS, or use a model folder.',
      );
    }
  }

  private refusal({ status }: Response): FlipwordError {
    // The hub hides whether a private repository exists.
    if ([401, 403, 404].includes(status)) return this.notFound();
    return this.failure(`answered with status ${status}`, 'Try again later.');
  }

  private failure(what: string, remedy: string): FlipwordError {
    return new FlipwordError(
      'environment',
      `${this.repository.id} was not downloaded: ${this.host()} ${what}. ${remedy}`,
    );
  }

  private host(): string {
    return new URL(this.urlOf('', '')).host;
  }

  private urlOf(name: string, revision: string): string {
    const url = `${this.environment.endpoint}/${this.repository.id}/resolve/${revision}/${name}`;
    if (!/^https?:/i.test(url) || !URL.canParse(url))
      throw badInput('HF_ENDPOINT must be an http or https URL.');
    return url;
  }
}

/** fetch hides the reason behind "fetch failed". */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

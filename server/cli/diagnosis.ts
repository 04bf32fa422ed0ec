// What `doctor` finds out. It touches no network, and runs nothing of the user's.
import { existsSync, mkdtempSync, readdirSync, rmdirSync, statfsSync } from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { version } from '../../package.json';
import { cacheCap } from '../cache/cap';
import { bytesOfFiles, entriesIn, type Shelf } from '../cache/entries';
import { badInput } from '../errors';
import { cacheFolder } from '../installation';
import { KEY_PREFIX } from '../models/external/keys';
import { sum } from '../numbers';
import { CheckpointStore } from '../runtime/checkpoint/store';
import { hubEnvironment } from '../runtime/hub/environment';
import { CERTIFICATE_VARIABLES } from '../runtime/hub/network';
import { InferenceProcess } from '../runtime/inferenceProcess';
import { shareThreads, threadLimit } from '../runtime/lanes';
import { nativeTokenizer, REINSTALL_REMEDY } from '../runtime/tokenizer/native';
import { type Fault, faultOf, inventoryOf } from '../workspace/inventory';
import { type ModelState, stateOf } from './modelList';

export type Diagnosis = Awaited<ReturnType<typeof diagnose>>;

export async function diagnose(folder: string) {
  const problems: Fault[] = [];
  /** Null if it fails, which is then a problem. */
  const tried = async <T>(look: () => T | Promise<T>) => {
    try {
      return await look();
    } catch (error) {
      problems.push(faultOf(error));
      return null;
    }
  };
  const hub = hubEnvironment();

  const platform = {
    flipword: version,
    node: process.versions.node,
    system: `${process.platform}-${process.arch} ${os.release()}`,
    cpu: os.cpus()[0]?.model.trim() ?? null,
    cores: os.availableParallelism(),
    threads: await tried(() => sum(shareThreads(threadLimit()))),
    // A container's limit is 0 or vast when there is none.
    memoryBytes: Math.min(os.totalmem(), process.constrainedMemory() || Infinity),
    freeMemoryBytes: process.availableMemory(),
  };
  const capBytes = await tried(cacheCap);
  const runtime = {
    // The inference process refuses a bad cap, which has been reported.
    onnxruntime: capBytes ? await tried(triedInference) : null,
    tokenizers: await tried(triedTokenizer),
  };

  const { configFile, needs, faults } = inventoryOf(folder);
  problems.push(...faults);
  const store = new CheckpointStore(() =>
    Promise.reject(new Error('Internal error: doctor never downloads.')),
  );
  const models: ModelState[] = [];
  for (const need of needs) models.push(await stateOf(need, store, false));
  problems.push(...models.flatMap(({ problem }) => problem ?? []));
  const lacking = models.filter(({ state, optional }) => state === 'not downloaded' && !optional);
  if (lacking.length > 0 && hub.offline)
    problems.push({
      fault: 'environment',
      message: `HF_HUB_OFFLINE is set, and these are not downloaded: ${lacking.map(({ model }) => model).join(', ')}. Unset it, and run "flipword fetch".`,
    });

  const shelves: Record<Shelf, number> = { models: 0, vectors: 0, indexes: 0, results: 0 };
  for (const { shelf, bytes } of entriesIn(cacheFolder())) shelves[shelf] += bytes;
  const caches = {
    flipword: { ...placeOf(cacheFolder()), bytes: sum(Object.values(shelves)), capBytes, shelves },
    huggingFace: { ...placeOf(hub.cache), bytes: await tried(() => bytesBeneath(hub.cache)) },
  };
  const unwritable = (place: string, variable: string): Fault => ({
    fault: 'environment',
    message: `${place} cannot be written. Correct its permissions or free some space, or set ${variable} to another folder.`,
  });
  if (!caches.flipword.writable) problems.push(unwritable(caches.flipword.path, 'FLIPWORD_CACHE'));
  // One that has all it needs may well be read-only.
  if (!caches.huggingFace.writable && lacking.length > 0)
    problems.push(unwritable(caches.huggingFace.path, 'HF_HUB_CACHE'));

  const network = {
    hub: await tried(() => originIn('HF_ENDPOINT', hub.endpoint)),
    offline: hub.offline,
    proxy: await tried(proxyOrigin),
    token: await tried(() => hub.token() !== ''),
    certificates: CERTIFICATE_VARIABLES.filter((name) => process.env[name]),
    keys: Object.keys(process.env)
      .filter((name) => name.startsWith(KEY_PREFIX) && process.env[name])
      .sort(),
  };
  return {
    ok: problems.length === 0,
    platform,
    runtime,
    caches,
    network,
    config: configFile ?? null,
    models,
    problems,
  };
}

/** Multiplies two vectors in the real inference process, and gives the runtime's version. */
async function triedInference(): Promise<string> {
  const inference = new InferenceProcess(
    () => undefined,
    () => 0,
    { threads: 1 },
  );
  try {
    const { products } = await inference.largestProducts(Float32Array.of(1, 2), Float32Array.of(3, 4), 2, 1);
    if (products[0] !== 11) throw new Error(`onnxruntime gives a wrong answer. ${REINSTALL_REMEDY}`);
    return versionOf('onnxruntime-node');
  } finally {
    inference.stop();
  }
}

async function triedTokenizer(): Promise<string> {
  const tokenizer = nativeTokenizer({ model: { type: 'WordLevel', vocab: { word: 0 }, unk_token: 'word' } });
  await tokenizer.encode('word');
  return versionOf('tokenizers');
}

function versionOf(name: string): string {
  return (createRequire(__filename)(`${name}/package.json`) as { version: string }).version;
}

/** A folder that does not exist yet is as writable as the nearest above it. */
function placeOf(folder: string): { path: string; writable: boolean; freeBytes: number | null } {
  let existing = path.resolve(folder);
  while (!existsSync(existing) && existing !== path.dirname(existing)) existing = path.dirname(existing);
  try {
    // Permissions alone do not show a full disk or a Windows ACL.
    rmdirSync(mkdtempSync(path.join(existing, '.flipword-')));
    const { bavail, bsize } = statfsSync(existing);
    return { path: path.resolve(folder), writable: true, freeBytes: bavail * bsize };
  } catch {
    return { path: path.resolve(folder), writable: false, freeBytes: null };
  }
}

/** Snapshots link to blobs, which count once. */
function bytesBeneath(folder: string): number {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return bytesOfFiles(
    entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => path.join(parentPath, name)),
  );
}

/** In the order of undici's EnvHttpProxyAgent. */
function proxyOrigin(): string | null {
  const name = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'].find((each) => process.env[each]);
  return name ? originIn(name, process.env[name] ?? '') : null;
}

/** Any other part of the URL may be a secret. */
function originIn(variable: string, url: string): string {
  const { protocol = '', host } = URL.parse(url) ?? {};
  if (!host) throw badInput(`${variable} is not a URL. Write it as http://host:port or https://host.`);
  return `${protocol}//${host}`;
}

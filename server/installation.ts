import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import path from 'node:path';
import envPaths from 'env-paths';

/** A hash of the server's source and locked dependencies, set by the build. */
declare const ENGINE_VERSION: string;

export function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

/** Names something stored by all that it depends on, the engine included. */
export function storageKey(...parts: unknown[]): string {
  return hashOf([ENGINE_VERSION, parts]);
}

/** Without `name`, the whole cache. */
export function cacheFolder(name = ''): string {
  return path.resolve(process.env.FLIPWORD_CACHE || envPaths('flipword', { suffix: '' }).cache, name);
}

/** A file in dist/, found through package.json so that source and bundles agree. */
export function builtFile(name: string): string {
  return createRequire(__filename).resolve(`#built/${name}`);
}

import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = path.resolve(fileURLToPath(new URL('..', import.meta.url)));
export const modules = path.join(root, 'node_modules');
export const NATIVE_PACKAGES = ['onnxruntime-node', 'onnxruntime-common', 'tokenizers'];

/** Stored results carry this, so that no change to the engine can serve a stale one. */
function engineVersion() {
  const sources = readdirSync(path.join(root, 'server'), { recursive: true })
    .filter((name) => path.extname(name))
    .map((name) => path.join('server', name));
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', 'scripts/lexicon.mjs', ...sources.sort()])
    hash.update(readFileSync(path.join(root, file)));
  return hash.digest('hex');
}

export const define = { ENGINE_VERSION: JSON.stringify(engineVersion()) };

/** The esbuild options of everything that runs on Node. */
export const nodeBundle = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  // The extension and its server run on VS Code's own Node.
  target: 'node22',
  // jsonc-parser's CommonJS build hides its requires from a bundler.
  mainFields: ['module', 'main'],
  external: ['vscode', ...NATIVE_PACKAGES],
  define: { ...define, 'import.meta.url': 'bundleUrl' },
  inject: ['./scripts/bundle-url.mjs'],
  sourcemap: 'linked',
  logLevel: 'warning',
};

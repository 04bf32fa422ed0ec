import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { downloadWithBar } from '../../server/cli/terminal';

/** Gives the tests a cache of their own, and fetches the real models before any test's clock starts. */
export default async function () {
  const cache = mkdtempSync(path.join(tmpdir(), 'flipword-test-'));
  process.env.FLIPWORD_CACHE = cache;
  // The tests start hundreds of processes, and a third of a start is compiling.
  process.env.NODE_COMPILE_CACHE = path.join(cache, 'compiled');
  // Word vectors take long to derive, and are stored under all that they depend on, so runs share them.
  const vectors = path.resolve(import.meta.dirname, '../../.tools/test-vectors');
  mkdirSync(vectors, { recursive: true });
  symlinkSync(vectors, path.join(cache, 'vectors'), 'junction');
  // The source needs the build's constants, which Vitest gives to tests alone.
  const { DEMONSTRATION_MODEL, Language, locateModel, ModelRegistry } = createRequire(import.meta.url)(
    '#built/index.js',
  );
  const registry = new ModelRegistry({ download: downloadWithBar(new AbortController().signal) });
  await registry.open(locateModel(DEMONSTRATION_MODEL, '.'));
  await registry.open(locateModel('zero-shot', '.', { labels: ['yes', 'no'] }));
  await new Language(registry, console.log).models();
  registry.close();
  return () => rmSync(cache, { recursive: true, force: true });
}

// Bundles the extension, the server, the inference process, the CLI, the library and the pages into dist/.
import { constants, cpSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { nodeBundle, root } from './bundling.mjs';
import { writeLexicon } from './lexicon.mjs';

const dist = path.join(root, 'dist');
const modules = path.join(root, 'node_modules');
mkdirSync(dist, { recursive: true });

await Promise.all([
  build({
    ...nodeBundle,
    entryPoints: {
      extension: 'extension/extension.ts',
      server: 'server/lsp/main.ts',
      inference: 'server/runtime/inference/main.ts',
      lane: 'server/runtime/inference/lane.ts',
      cli: 'server/cli/main.ts',
      index: 'server/index.ts',
    },
    outdir: dist,
  }),
  build({
    absWorkingDir: root,
    // Each folder of webview/ is a page, and gives a script and a style sheet of its name.
    entryPoints: readdirSync(path.join(root, 'webview'), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => ({ in: `webview/${name}/main.tsx`, out: name })),
    outdir: dist,
    bundle: true,
    minify: true,
    target: 'es2022',
    logLevel: 'warning',
  }),
]);
await writeLexicon(dist);
await writeJsonSchemas();
copyNativePackages();

async function writeJsonSchemas() {
  const outfile = path.join(dist, 'jsonSchemas.js');
  await build({ ...nodeBundle, entryPoints: ['server/workspace/jsonSchemas.ts'], outfile });
  for (const [name, schema] of Object.entries(createRequire(import.meta.url)(outfile).JSON_SCHEMAS))
    writeFileSync(path.join(dist, name.replace(/json$/, 'schema.json')), JSON.stringify(schema));
}

/** Native code cannot be bundled, so dist/ gets these packages with this platform's binaries alone. */
function copyNativePackages() {
  const { platform, arch } = process;
  const binaries = `onnxruntime-node/bin/napi-v6/${platform}/${arch}`;
  if (!existsSync(path.join(modules, binaries))) {
    throw new Error(`onnxruntime-node has no build for ${platform} on ${arch}, so Flipword cannot run here.`);
  }
  const parts = [
    ...['package.json', 'dist'].map((part) => `onnxruntime-node/${part}`),
    binaries,
    ...['package.json', 'dist/cjs'].map((part) => `onnxruntime-common/${part}`),
    ...readdirSync(path.join(modules, 'tokenizers'))
      .filter((name) => !name.endsWith('.node') || name.includes(`${platform}-${arch}`))
      .map((name) => `tokenizers/${name}`),
  ];
  // Overwriting a library that a running copy of Flipword has loaded would crash that copy.
  const isStale = (source, copy) =>
    statSync(source).isDirectory() || !existsSync(copy) || statSync(copy).mtimeMs < statSync(source).mtimeMs;
  for (const part of parts) {
    const options = { recursive: true, filter: isStale, mode: constants.COPYFILE_FICLONE };
    cpSync(path.join(modules, part), path.join(dist, 'node_modules', part), options);
  }
}

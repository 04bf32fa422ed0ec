// Bundles the extension, the server, the inference process, the CLI, the library and the pages into dist/.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { nodeBundle, root } from './bundling.mjs';
import { writeLexicon } from './lexicon.mjs';
import { copyNativePackages, THIS_PLATFORM } from './platforms.mjs';

const dist = path.join(root, 'dist');
mkdirSync(dist, { recursive: true });

export const bundles = await Promise.all([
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
    metafile: true,
  }),
  build({
    absWorkingDir: root,
    // Each folder of webview/ is a page, and gives a script and a style sheet of its name.
    entryPoints: readdirSync(path.join(root, 'webview'), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => ({ in: `webview/${name}/main.tsx`, out: name })),
    outdir: dist,
    metafile: true,
    bundle: true,
    minify: true,
    target: 'es2022',
    logLevel: 'warning',
  }),
]);
await writeLexicon(dist);
await writeJsonSchemas();
copyNativePackages(dist, [THIS_PLATFORM]);

async function writeJsonSchemas() {
  const outfile = path.join(dist, 'jsonSchemas.js');
  await build({ ...nodeBundle, entryPoints: ['server/workspace/jsonSchemas.ts'], outfile });
  for (const [name, schema] of Object.entries(createRequire(import.meta.url)(outfile).JSON_SCHEMAS))
    writeFileSync(path.join(dist, name.replace(/(json|yml)$/, 'schema.json')), JSON.stringify(schema));
}

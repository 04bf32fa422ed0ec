import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { root } from './bundling.mjs';

/** The library's types as one file, with those of its dependencies inside it, as their code is inside the bundle. */
export async function writeDeclarations(dist) {
  const tsgo = { moduleUrl: import.meta.resolve('@typescript/native') };
  // Its news would mix with the name that `npm pack` prints. Its warnings are of zod's translations, which go unused.
  const logger = { info: () => undefined, warn: () => undefined, error: console.error };
  await build({
    cwd: root,
    input: 'server/index.ts',
    plugins: [dts({ cwd: root, dtsOnly: true, generator: 'tsgo', tsgo, logger })],
    output: { dir: dist },
  });
}

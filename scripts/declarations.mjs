import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { root } from './bundling.mjs';

/** The library's types as one file, with those of its dependencies inside it, as their code is inside the bundle. */
export async function writeDeclarations(dist) {
  const tsgo = { moduleUrl: import.meta.resolve('@typescript/native') };
  // `npm pack` prints the tarball's name, and scripts read it.
  const logger = { ...console, info: () => undefined };
  await build({
    cwd: root,
    input: 'server/index.ts',
    // It warns of each of zod's translations, which the result does not need.
    logLevel: 'silent',
    plugins: [dts({ cwd: root, dtsOnly: true, generator: 'tsgo', tsgo, logger })],
    output: { dir: dist },
  });
}

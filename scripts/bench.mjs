// Bundles the script of bench/ that its first argument names beside the code that it measures, and runs it.
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { nodeBundle, root } from './bundling.mjs';

const [entry] = process.argv.splice(2, 1);
const outfile = path.join(root, 'dist', `bench-${path.parse(entry).name}.js`);
await build({ ...nodeBundle, entryPoints: [entry], outfile });
createRequire(import.meta.url)(outfile);

// Bundles the benchmark beside the code that it measures, and runs it.
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { nodeBundle, root } from './bundling.mjs';

const outfile = path.join(root, 'dist', 'bench.js');
await build({ ...nodeBundle, entryPoints: ['bench/main.ts'], outfile });
createRequire(import.meta.url)(outfile);

// Installs the locked dependencies unless they are in place. It may import nothing but Node's own modules.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const modified = (file) =>
  statSync(new URL(`../${file}`, import.meta.url), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // No dependency needs its install script, and onnxruntime-node's would download CUDA.
  // A global install of Flipword passes its flag down.
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', {
    cwd: fileURLToPath(new URL('..', import.meta.url)),
    stdio: ['ignore', process.stderr, process.stderr],
  });
}

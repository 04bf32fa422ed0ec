// Checks the examples in the terminal, then opens them in VS Code with the extension loaded.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { spawnSync } from 'cross-spawn';
import which from 'which';
import { root } from './bundling.mjs';

const examples = path.join(root, 'examples');
const dataFiles = readdirSync(examples).filter((name) => /\.(csv|jsonl)$/.test(name));

for (const name of dataFiles) {
  const file = path.join('examples', name);
  console.log(`\n$ flipword check ${file} --no-rewordings`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', 'check', file, '--no-rewordings'], {
    cwd: root,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}

const code = which.sync('code', { nothrow: true });
if (code) {
  console.log('\nOpening examples/ in VS Code. Right-click a row and choose "Attack This Example".');
  const editor = [`--extensionDevelopmentPath=${root}`, examples, path.join(examples, 'reviews.csv')];
  process.exitCode = spawnSync(code, editor, { stdio: 'inherit' }).status ?? 1;
} else {
  console.log('\n`code` is not on PATH. To try the editor, open this folder in VS Code and press F5.');
}

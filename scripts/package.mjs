// Builds, then writes flipword-PLATFORM.vsix for every platform, or for each `--target`. `--target current` is this one.
import { cpSync, globSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { bundles } from './build.mjs';
import { root } from './bundling.mjs';
import { writeNotices } from './notices.mjs';
import { copyNativePackages, PLATFORMS, THIS_PLATFORM } from './platforms.mjs';

const CONTENTS = [
  'dist/*.{js,css,json,txt}',
  '{docs,media}/**/*.*',
  'examples/{reviews.csv,flipword.json}',
  '{README.md,CHANGELOG.md,LICENSE}',
];
const LEFT_OUT = ['dist/{cli,index,jsonSchemas,bench-*}.js'];

const { target } = parseArgs({
  options: { target: { type: 'string', multiple: true, default: PLATFORMS } },
}).values;
const manifest = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
await Promise.all(target.map((name) => pack(name === 'current' ? THIS_PLATFORM : name)));

async function pack(platform) {
  using stage = mkdtempDisposableSync(path.join(tmpdir(), 'flipword-vsix-'));
  copyNativePackages(path.join(stage.path, 'dist'), [platform]);
  for (const file of globSync(CONTENTS, { cwd: root, exclude: LEFT_OUT }))
    cpSync(path.join(root, file), path.join(stage.path, file));
  writeNotices(stage.path, bundles);
  writeFileSync(
    path.join(stage.path, 'package.json'),
    JSON.stringify({ ...manifest, files: ['**'] }, null, 2),
  );
  await createVSIX({
    cwd: stage.path,
    packagePath: path.join(root, `flipword-${platform}.vsix`),
    target: platform,
    dependencies: false,
    allowMissingRepository: true,
    // The Marketplace shows the README's links and pictures only from a repository.
    rewriteRelativeLinks: 'repository' in manifest,
  });
}

// Native code cannot be bundled, so the packages that hold it are copied beside the bundles.
import { constants, cpSync, existsSync, globSync, statSync } from 'node:fs';
import path from 'node:path';
import { modules } from './bundling.mjs';

const RUNTIMES = 'onnxruntime-node/bin/napi-v6';
/** The one library that each system loads. The others are a second copy, or serve GPUs. */
const LIBRARIES = {
  linux: 'libonnxruntime.so.1',
  darwin: 'libonnxruntime.1.dylib',
  win32: 'onnxruntime.dll',
};
/** ONNX Runtime needs glibc, so the tokenizers for musl would never load. */
const ABIS = { linux: '-gnu', darwin: '', win32: '-msvc' };
const LOADERS = [
  'onnxruntime-node/{package.json,dist/*.js}',
  'onnxruntime-common/{package.json,dist/cjs/*.{js,json}}',
  'tokenizers/{package.json,index.js}',
];

function binariesOf(platform) {
  const [system, arch] = platform.split('-');
  return [
    `${RUNTIMES}/${system}/${arch}/onnxruntime_binding.node`,
    `${RUNTIMES}/${system}/${arch}/${LIBRARIES[system]}`,
    `tokenizers/tokenizers.${platform}${ABIS[system]}.node`,
  ];
}

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

/** Those that both packages have binaries for, by VS Code's names for them. */
export const PLATFORMS = globSync('*/*', { cwd: path.join(modules, RUNTIMES) })
  .map((folder) => folder.replace(path.sep, '-'))
  .filter((platform) => binariesOf(platform).every((file) => existsSync(path.join(modules, file))))
  .sort();

export function copyNativePackages(dist, platforms) {
  const unknown = platforms.find((platform) => !PLATFORMS.includes(platform));
  if (unknown)
    throw new Error(`Flipword cannot run on ${unknown}. It has binaries for ${PLATFORMS.join(', ')}.`);

  // Overwriting a library that a running copy of Flipword has loaded would crash that copy.
  const isStale = (source, copy) => !existsSync(copy) || statSync(copy).mtimeMs < statSync(source).mtimeMs;
  for (const file of [...globSync(LOADERS, { cwd: modules }), ...platforms.flatMap(binariesOf)]) {
    const options = { filter: isStale, mode: constants.COPYFILE_FICLONE };
    cpSync(path.join(modules, file), path.join(dist, 'node_modules', file), options);
  }
}

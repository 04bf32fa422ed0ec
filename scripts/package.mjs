// Packs dist/ as flipword.vsix, for the platform whose binaries the build copied.
import { createVSIX } from '@vscode/vsce';
import { root } from './bundling.mjs';

await createVSIX({
  cwd: root,
  packagePath: 'flipword.vsix',
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});

// npm runs this to make a tarball or to install from git. Until setup has run, it may import only Node's own modules.
import path from 'node:path';

const { env } = process;
const root = path.dirname(import.meta.dirname);
/** npm runs this script in a clone twice: as it installs the clone's dependencies, and then to pack it. */
const isFirstRunInClone = Boolean(env._PACOTE_NO_PREPARE_);
const isOwnInstall =
  ['ci', 'install', 'update'].includes(env.npm_command) &&
  !env.npm_config_global &&
  path.relative(env.npm_config_local_prefix ?? '/', root) === '';

if (isFirstRunInClone && env.npm_config_global && !env.npm_config_install_links) {
  // npm would install a link to its temporary clone, and then delete the clone.
  console.error('To install Flipword globally from git, add --install-links to the command.');
  process.exitCode = 1;
} else if (!isFirstRunInClone && !isOwnInstall) {
  await import('./setup.mjs');
  await prepare();
}

async function prepare() {
  const { bundles } = await import('./build.mjs');
  const { writeDeclarations } = await import('./declarations.mjs');
  const { writeNotices } = await import('./notices.mjs');
  const { copyNativePackages, PLATFORMS } = await import('./platforms.mjs');
  const dist = path.join(root, 'dist');
  await writeDeclarations(dist);
  writeNotices(root, bundles);
  // A tarball may be installed anywhere. An install from git stays where it was built.
  if (['pack', 'publish'].includes(env.npm_command)) copyNativePackages(dist, PLATFORMS);
}

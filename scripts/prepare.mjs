// npm runs this to make a tarball or to install from git. Until setup has run, it may import only Node's own modules.
import path from 'node:path';

const {
  npm_command: command,
  npm_config_local_prefix: project = '',
  npm_config_global: isGlobal,
} = process.env;
const root = path.dirname(import.meta.dirname);

// npm also runs it after installing this folder's own dependencies, when no package is wanted.
if (['ci', 'install', 'update'].includes(command) && !isGlobal && path.relative(project, root) === '')
  process.exit();

await import('./setup.mjs');
const [{ bundles }, { writeDeclarations }, { writeNotices }, { copyNativePackages, PLATFORMS }] =
  await Promise.all(
    ['./build.mjs', './declarations.mjs', './notices.mjs', './platforms.mjs'].map((file) => import(file)),
  );
const dist = path.join(root, 'dist');
await writeDeclarations(dist);
writeNotices(root, bundles);
// A tarball may be installed anywhere. An install from git stays where it was built.
if (['pack', 'publish'].includes(command)) copyNativePackages(dist, PLATFORMS);

// Makes the packages from a clean copy of the working tree, and installs them as a user would, on any platform.
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  globSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { spawn } from 'cross-spawn';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { copyOfTinyModel, ROOT } from '../support/files';

const BINARIES = {
  'darwin-arm64': ['darwin/arm64', 'libonnxruntime.1.dylib', 'tokenizers.darwin-arm64.node'],
  'linux-arm64': ['linux/arm64', 'libonnxruntime.so.1', 'tokenizers.linux-arm64-gnu.node'],
  'linux-x64': ['linux/x64', 'libonnxruntime.so.1', 'tokenizers.linux-x64-gnu.node'],
  'win32-arm64': ['win32/arm64', 'onnxruntime.dll', 'tokenizers.win32-arm64-msvc.node'],
  'win32-x64': ['win32/x64', 'onnxruntime.dll', 'tokenizers.win32-x64-msvc.node'],
};
const PLATFORMS = Object.keys(BINARIES);
const UNWANTED = /\.map$|^(test|bench|server|scripts)\/|^dist\/(bench-|jsonSchemas)/;
const ATTACK = ['attack', '--text', 'good film', '--model', './model', '--recipe', 'typos', '--json'];

const scratch = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'flipword packages ')));
const checkout = path.join(scratch, 'checkout');
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

async function start(cwd, command, ...args) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, FLIPWORD_CACHE: path.join(cwd, 'cache') },
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, status };
}

async function run(cwd, command, ...args) {
  const { stdout, stderr, status } = await start(cwd, command, ...args);
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout.trim();
}

function newProject(name) {
  const folder = path.join(scratch, name);
  copyOfTinyModel('bert', path.join(folder, 'model'));
  writeFileSync(path.join(folder, 'package.json'), '{}');
  return folder;
}

function expectContents(files, platforms) {
  const binaries = platforms.flatMap((platform) => {
    const [folder, library, tokenizers] = BINARIES[platform];
    const runtime = `dist/node_modules/onnxruntime-node/bin/napi-v6/${folder}`;
    return [
      `${runtime}/${library}`,
      `${runtime}/onnxruntime_binding.node`,
      `dist/node_modules/tokenizers/${tokenizers}`,
    ];
  });
  expect(files.filter((file) => /\.(node|dll|dylib|so[.\d]*)$/.test(file)).sort()).toEqual(binaries.sort());
  expect(files.filter((file) => UNWANTED.test(file))).toEqual([]);
  // An attack by typos reads none of these.
  const others = ['server.js', 'report.js', 'report.css', 'wordnet.json', 'thesaurus.txt'].map(
    (name) => `dist/${name}`,
  );
  expect(files).toEqual(expect.arrayContaining([...others, 'docs/findings.md', 'THIRD-PARTY-NOTICES.txt']));
}

async function expectWorkingInstall(project, platforms) {
  const files = globSync('**', { cwd: path.join(project, 'node_modules/flipword') });
  expectContents(
    files.map((file) => file.replaceAll(path.sep, '/')),
    platforms,
  );
  expect(globSync('*', { cwd: path.join(project, 'node_modules') })).toEqual(['flipword']);

  const { outcome, variants } = JSON.parse(
    await run(project, path.join(project, 'node_modules/.bin/flipword'), ...ATTACK),
  );
  expect(outcome).toBe('flipped');

  const sources = ['consumer.mts', 'consumer.cts'];
  for (const source of sources)
    cpSync(path.join(import.meta.dirname, 'consumer.ts'), path.join(project, source));
  await run(
    project,
    path.join(ROOT, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    ...sources,
  );
  for (const program of ['consumer.mjs', 'consumer.cjs'])
    expect(JSON.parse(await run(project, process.execPath, program))).toMatchObject({ outcome, variants });
}

beforeAll(async () => {
  const listed = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listed.split('\0').filter((file) => file && existsSync(path.join(ROOT, file))))
    cpSync(path.join(ROOT, file), path.join(checkout, file));
  const git = (...args) =>
    run(checkout, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args);
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--no-verify', '--message', 'Copy the working tree');
});

describe.concurrent('from git', () => {
  const url = `git+${pathToFileURL(checkout).href}`;

  test('the command line and the typed library install, with the binaries of this platform', async () => {
    const project = newProject('git');
    await run(project, 'npm', 'install', '--allow-git=root', '--prefer-offline', url);
    await expectWorkingInstall(project, [`${process.platform}-${process.arch}`]);
  });

  test('a global install that npm would break is refused, with the remedy', async () => {
    const project = newProject('global-git');
    const flags = ['--global', '--prefix', project, '--allow-git=root', '--loglevel=error'];
    const { status, stderr } = await start(project, 'npm', 'install', ...flags, url);
    expect(status).not.toBe(0);
    expect(stderr).toContain('add --install-links');
  });
});

describe.concurrent('from a clean checkout', () => {
  let tarball;
  beforeAll(async () => {
    tarball = path.join(checkout, await run(checkout, 'npm', 'pack', '--silent', '--prefer-offline'));
  });

  test('the tarball installs the command line and the typed library, with the binaries of every platform', async () => {
    const project = newProject('tarball');
    await run(project, 'npm', 'install', '--ignore-scripts', tarball);
    await expectWorkingInstall(project, PLATFORMS);
  });

  test('the tarball installs globally, and says so when no binary suits the platform', async () => {
    const project = newProject('global');
    await run(project, 'npm', 'install', '--global', '--prefix', project, tarball);
    const flipword = path.join(project, process.platform === 'win32' ? '' : 'bin', 'flipword');
    expect(JSON.parse(await run(project, flipword, ...ATTACK)).outcome).toBe('flipped');

    for (const file of globSync('**/tokenizers.*.node', { cwd: project })) rmSync(path.join(project, file));
    const { status, stderr } = await start(project, flipword, ...ATTACK);
    expect(status).toBe(3);
    expect(stderr).toContain(`on this machine (${process.platform}-${process.arch})`);
  });

  test('each .vsix has its own binaries alone, and the notices of what it holds', async () => {
    await run(checkout, 'npm', 'run', 'package');
    expect(globSync('*.vsix', { cwd: checkout }).sort()).toEqual(
      PLATFORMS.map((name) => `flipword-${name}.vsix`),
    );
    for (const platform of PLATFORMS) {
      const vsix = readFileSync(path.join(checkout, `flipword-${platform}.vsix`));
      expect(vsix.length).toBeLessThan(45e6);
      const files = [];
      const filter = ({ name }) =>
        files.push(name.replace('extension/', '')) && /vsixmanifest|NOTICES/.test(name);
      const read = unzipSync(vsix, { filter });
      expectContents(files, [platform]);
      expect(files).toEqual(
        expect.arrayContaining(['dist/extension.js', 'dist/panel.js', 'examples/reviews.csv']),
      );
      expect(strFromU8(read['extension.vsixmanifest'])).toContain(`TargetPlatform="${platform}"`);
      // From the server, a page, the native code, what that holds in turn, and a word list.
      for (const work of [/^zod \d/m, /^preact \d/m, /^tokenizers \d/m, /Eigen/, /Princeton/])
        expect(strFromU8(read['extension/THIRD-PARTY-NOTICES.txt'])).toMatch(work);
    }
  });
});

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { MASKED, SENTENCES } from '../../server/models/helpers';
import { RepositoryCache } from '../../server/runtime/hub/cache';
import { inventoryOf } from '../../server/workspace/inventory';
import { cli } from '../support/cli';
import { startEndpoint } from '../support/endpoint';
import { changeJson, copyOfTinyModel, folderWith, ROOT, tinyModel } from '../support/files';
import { hubVariables, startHub } from '../support/hub';

const HELPERS = [SENTENCES[1], MASKED[1]];
const SPY = { 'spy.js': "require('fs').writeFileSync('ran', '')" };
const SPY_COMMAND = `command:"${process.execPath}" spy.js --token s3cret`;

test("a workspace's needs come from its settings, its cases and its prompts, and a mistake hides no other", () => {
  const folder = folderWith({
    'flipword.json': JSON.stringify({
      models: {
        named: 'acme/named@v2',
        gone: './no/such/folder',
        nli: 'zero-shot:acme/nli',
        own: SPY_COMMAND,
      },
      bindings: [
        { files: 'a.csv', model: 'named' },
        { files: 'b.csv', model: { source: 'acme/bound' } },
        { files: 'overruled.prompt.yml', model: 'ollama:llama3' },
      ],
      paraphraser: 'acme/chat',
    }),
    'flipword.cases.json': JSON.stringify({ cases: [{ text: 'a', expected: 'b', model: 'acme/case' }] }),
    'team/flipword.json': JSON.stringify({ models: { fitted: 'fit:a.csv' } }),
    'node_modules/other/flipword.json': JSON.stringify({ models: { theirs: 'acme/theirs' } }),
    ...Object.fromEntries(
      ['overruled', 'team/ask'].map((name) => [
        `${name}.prompt.yml`,
        `model: acme/${path.basename(name)}\nmessages:\n  - role: user\n    content: Rate {{input}}\n`,
      ]),
    ),
  });
  const { needs, faults } = inventoryOf(folder, ['acme/typed']);
  const wanted = needs.filter(({ isOptional }) => !isOptional);
  expect(
    wanted
      .filter(({ checkpoint }) => checkpoint)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(
    [
      ...['typed', 'named@v2', 'nli', 'bound', 'chat', 'case', 'ask'].map((name) => `acme/${name}`),
      ...HELPERS,
    ].sort(),
  );
  expect(wanted.find(({ name }) => name === SENTENCES[1]).uses[0]).toMatch(/^fit model in team/);
  expect(JSON.stringify(needs)).not.toContain('s3cret');
  expect(faults).toEqual([{ fault: 'input', message: expect.stringContaining('There is no model folder') }]);
});

test('after fetch, doctor is content, and attack, check and flag work with the hub gone', async () => {
  const adapter = copyOfTinyModel('lora');
  changeJson(path.join(adapter, 'adapter_config.json'), { base_model_name_or_path: 'acme/base' });
  const helpers = HELPERS.map((id) => [id, new RepositoryCache({ id, revision: 'main' }).currentSnapshot()]);
  const hub = await startHub({
    others: { 'acme/lora': adapter, 'acme/base': tinyModel(), ...Object.fromEntries(helpers) },
  });
  const endpoint = await startEndpoint(() => []);
  const cwd = folderWith({
    ...SPY,
    'a.csv': 'text\nA lovely film.\n',
    'flipword.json': JSON.stringify({
      models: { own: SPY_COMMAND, served: endpoint.url },
      bindings: [{ files: '*.csv', model: 'acme/lora' }],
    }),
  });
  const env = hubVariables(hub, folderWith());
  const run = (...args) => cli([...args, '--json'], { cwd, env });

  const fetched = await run('fetch');
  expect(fetched.status).toBe(0);
  expect(fetched.lines.map(({ model, state }) => [model, state])).toEqual([
    [`command:${process.execPath}`, 'external'],
    [endpoint.url, 'external'],
    ...['acme/lora', ...HELPERS].map((model) => [model, 'on disk']),
  ]);
  hub.close();

  // The first prepares the models for the others.
  const others = [await run('check', 'a.csv')];
  const [doctor, ...more] = await Promise.all([run('doctor'), run('attack', 'a.csv'), run('flag', 'a.csv')]);
  others.push(...more);
  for (const { status, stderr, lines } of others) expect([status, lines.length], stderr).toEqual([0, 1]);
  expect(more[0].lines[0].leftOut).toBeUndefined();
  expect(doctor.status).toBe(0);
  expect(doctor.lines[0]).toMatchObject({
    ok: true,
    config: path.join(cwd, 'flipword.json'),
    runtime: { onnxruntime: expect.stringMatching(/^\d/), tokenizers: expect.stringMatching(/^\d/) },
    caches: { flipword: { writable: true, capBytes: 1e10 } },
  });
  expect(doctor.lines[0].models.filter(({ optional }) => !optional)).toEqual(fetched.lines);
  expect([endpoint.requests, existsSync(path.join(cwd, 'ran'))]).toEqual([[], false]);
});

test('doctor names what is broken and its remedy, shows no secret, and downloads nothing', async () => {
  const hub = await startHub();
  const home = folderWith();
  const cwd = folderWith({
    'flipword.json': JSON.stringify({ models: { empty: './model', remote: 'acme/tiny', own: SPY_COMMAND } }),
    'model/notes.txt': '',
  });
  const { status, stdout, stderr } = await cli(['doctor'], {
    cwd,
    env: {
      ...hubVariables(hub, home),
      FLIPWORD_CACHE: path.join(cwd, 'flipword.json', 'cache'),
      HF_TOKEN: 'hf_s3cret',
      HTTPS_PROXY: hub.url.replace('//', '//me:s3cret@'),
      FLIPWORD_KEY_A_TEST: 's3cret',
    },
  });
  expect(status).toBe(2);
  expect(stdout).toMatch(/2 problems\n.*has no config\.json.*\n.*cannot be written.*FLIPWORD_CACHE/);
  expect(stdout).toContain('acme/tiny (not downloaded)');
  expect(stdout).toMatch(/Token +set\n[^]*FLIPWORD_KEY_A_TEST/);
  expect(stdout + stderr).not.toContain('s3cret');
  expect([hub.requests, readdirSync(home)]).toEqual([[], []]);
});

test('doctor still runs, and fails, in an installation without its native libraries', () => {
  const cwd = folderWith();
  for (const name of ['package.json', 'dist/cli.js', 'dist/inference.js', 'dist/lane.js'])
    cpSync(path.join(ROOT, name), path.join(cwd, name));
  const env = { ...process.env, NODE_PATH: '' };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['dist/cli.js', 'doctor', '--json'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 3, stderr: '' });
  expect(JSON.parse(stdout).problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^onnxruntime does not load .* Install Flipword again/),
    expect.stringMatching(/^The tokenizer library does not load .* Install Flipword again/),
  ]);
});

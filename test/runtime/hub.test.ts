import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { generate } from 'selfsigned';
import { expect, test, vi } from 'vitest';
import { startCli } from '../support/cli';
import { folderWith } from '../support/files';
import { COMMIT, HUB_MODEL, hubVariables, startHub, startProxy } from '../support/hub';

async function setUp(options) {
  const hub = await startHub(options);
  const home = folderWith();
  const start = (env = {}, model = HUB_MODEL) =>
    startCli(['predict', '--text', 'a film', '--model', model, '--json'], {
      env: { ...hubVariables(hub, home), ...env },
    });
  const halfFiles = () =>
    readdirSync(home, { recursive: true }).filter((name) => /incomplete|safetensors/.test(name));
  return { hub, home, start, halfFiles, predict: (env, model) => start(env, model).finished };
}

test('a model is downloaded once into the standard cache, and then needs no network', async () => {
  const { hub, home, predict } = await setUp();
  const first = await predict();
  expect(first.status).toBe(0);
  expect(first.stderr).toMatch(/Downloading acme\/tiny \([\d.]+ kB\)/);

  const repository = path.join(home, 'hub', 'models--acme--tiny');
  expect(readFileSync(path.join(repository, 'refs', 'main'), 'utf8')).toBe(COMMIT);
  expect(readFileSync(path.join(repository, 'snapshots', COMMIT, 'model.safetensors'))).toEqual(
    hub.files.get('model.safetensors'),
  );

  hub.requests.length = 0;
  expect(await predict()).toMatchObject({ status: 0, stdout: first.stdout, stderr: '' });
  expect((await predict({ HF_HUB_OFFLINE: '1' }, `${HUB_MODEL}@${COMMIT}`)).status).toBe(0);
  expect(hub.requests).toEqual([]);
});

test('HF_HUB_OFFLINE forbids a download', async () => {
  const { hub, predict } = await setUp();
  expect(await predict({ HF_HUB_OFFLINE: '1' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('HF_HUB_OFFLINE is set'),
  });
  expect(hub.requests).toEqual([]);
});

test('HF_TOKEN goes to the hub, and not where the hub redirects', async () => {
  const { hub, predict } = await setUp({ token: 'hf_secret' });
  expect(await predict()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/No model "acme\/tiny".*HF_TOKEN/),
  });
  expect((await predict({ HF_TOKEN: 'hf_secret' })).status).toBe(0);
  expect(hub.storageRequests.map(({ authorization }) => authorization)).toEqual([undefined]);
});

test.each(['NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE'])(
  'HTTPS goes through the proxy, trusting %s',
  async (variable) => {
    const { cert, private: key } = await generate([{ name: 'commonName', value: '127.0.0.1' }], {
      algorithm: 'sha256',
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
    });
    const { hub, predict } = await setUp({ tls: { cert, key } });
    const proxy = await startProxy();
    expect(await predict({ HTTPS_PROXY: proxy.url })).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('certificate'),
    });

    proxy.tunnels.length = 0;
    const certificates = path.join(folderWith({ 'ca.pem': cert }), 'ca.pem');
    expect((await predict({ HTTPS_PROXY: proxy.url, [variable]: certificates })).status).toBe(0);
    expect(proxy.tunnels).toContain(new URL(hub.url).host);
    expect(new Set(proxy.tunnels).size).toBe(2);
  },
);

test.each([
  ['broke off', (response, bytes) => response.write(bytes.subarray(0, 9000), () => response.destroy())],
  ['damaged model.safetensors', (response, bytes) => response.end(Buffer.from(bytes).fill(1, 9000))],
])('a download that fails leaves nothing in use: %s', async (message, sendWeights) => {
  const { hub, predict, halfFiles } = await setUp();
  const working = hub.sendWeights;
  hub.sendWeights = sendWeights;
  expect(await predict()).toMatchObject({ status: 3, stdout: '', stderr: expect.stringContaining(message) });
  expect(halfFiles()).toEqual([]);
  hub.sendWeights = working;
  expect((await predict()).status).toBe(0);
});

// Windows cannot send Ctrl-C to one process.
test.skipIf(process.platform === 'win32')('Ctrl-C cancels a download and removes its half file', async () => {
  const { hub, start, halfFiles } = await setUp();
  hub.sendWeights = (response, bytes) => response.write(bytes.subarray(0, 9000));
  const { child, finished } = start();
  await vi.waitFor(() => expect([hub.storageRequests.length, halfFiles().length]).toEqual([1, 1]), 20_000);
  child.kill('SIGINT');
  expect((await finished).status).toBe(130);
  expect(halfFiles()).toEqual([]);
});

test('an unsupported model is refused before its weights are fetched', async () => {
  const { hub, predict } = await setUp();
  hub.files.set('config.json', Buffer.from('{"model_type": "llama"}'));
  expect(await predict()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('model_type is "llama"'),
  });
  expect(hub.storageRequests).toEqual([]);
});

test('an unreachable hub is named, with what to check', async () => {
  const { hub, predict } = await setUp();
  hub.close();
  expect(await predict()).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/ECONNREFUSED.*HTTPS_PROXY/),
  });
});

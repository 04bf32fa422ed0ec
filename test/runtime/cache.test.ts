import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { locateModel, ModelRegistry, predict } from '../../server';
import { keepWithinCap, tally } from '../../server/cache/cap';
import { draftOf, isDraft } from '../../server/cache/drafts';
import { BLOCK_BYTES, entriesIn } from '../../server/cache/entries';
import { hashOf } from '../../server/installation';
import { sum } from '../../server/numbers';
import { CheckpointStore } from '../../server/runtime/checkpoint/store';
import { stored } from '../../server/store';
import { cli, startCli } from '../support/cli';
import { folderWith, REVIEWS, tinyModel } from '../support/files';
import { HUB_MODEL, hubVariables, startHub } from '../support/hub';

const HOUR_S = 3600;

function useCache(capBlocks) {
  const root = folderWith();
  vi.stubEnv('FLIPWORD_CACHE', root);
  if (capBlocks) vi.stubEnv('FLIPWORD_CACHE_GB', String((capBlocks * BLOCK_BYTES) / 1e9));
  return root;
}
const entries = (root, shelf) => [...entriesIn(root)].filter((entry) => !shelf || entry.shelf === shelf);
const bytesIn = (root) => sum(entries(root).map(({ bytes }) => bytes));
const fileOf = (root, key) => path.join(root, 'results', hashOf(key).slice(0, 2), hashOf(key));
const age = (place, hours) => utimesSync(place, new Date(), Date.now() / 1000 - hours * HOUR_S);
async function save(root, key, value = key) {
  await stored('results', key, async () => value);
  await vi.waitUntil(() => existsSync(fileOf(root, key)), { interval: 2, timeout: 10_000 });
  await keepWithinCap();
}
const recall = (key) => stored('results', key, async () => 'worked out again');

test('the least recently used results go first, and reading one counts as a use', async () => {
  const root = useCache(10);
  const keys = [...'abcdefghij'];
  for (const [index, key] of keys.entries()) {
    await save(root, key);
    age(fileOf(root, key), 20 - index);
  }
  expect(await recall('a')).toBe('a');
  await vi.waitUntil(() => statSync(fileOf(root, 'a')).mtimeMs > Date.now() - 60_000);
  await save(root, 'k');
  await vi.waitFor(() => expect(keys.filter((key) => !existsSync(fileOf(root, key)))).toEqual(['b', 'c']));
});

test("a trim takes abandoned drafts and lapsed leases, never the user's files, and is not run under the cap", async () => {
  const root = useCache(10);
  const model = path.join(root, 'models', hashOf('model'), `${hashOf(1)}-${hashOf(2)}`);
  const own = ['models/mine/v1/model.safetensors', 'results/notes.txt', 'indexes/mine'].map((name) =>
    path.join(root, name),
  );
  await save(root, 'a');
  const [abandoned, fresh] = [draftOf(fileOf(root, 'a')), draftOf(fileOf(root, 'a'))];
  const files = [...own, abandoned, fresh, path.join(model, 'weights.bin'), `${model}.killed.lease`];
  for (const file of files) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, Buffer.alloc(file === fresh ? 1 : 20 * BLOCK_BYTES));
    if (file !== fresh) age(file, 2);
  }
  await keepWithinCap();
  expect(files.filter(existsSync)).toEqual(files);

  tally(20 * BLOCK_BYTES);
  await keepWithinCap();
  expect(files.filter(existsSync)).toEqual([...own, fresh]);
  expect(await recall('a')).toBe('a');
});

test('a damaged result is worked out again', async () => {
  const root = useCache();
  await save(root, 'a', 'a flip');
  writeFileSync(
    fileOf(root, 'a'),
    readFileSync(fileOf(root, 'a'), 'latin1').replace('flip', 'flop'),
    'latin1',
  );
  expect(await recall('a')).toBe('worked out again');
});

test('results that come faster than the disk takes them wait for it', async () => {
  const root = useCache();
  for (let row = 0; row < 300; row++) await stored('results', String(row), async () => row);
  expect(entries(root).length).toBeGreaterThanOrEqual(300 - 33);
  await vi.waitUntil(() => entries(root).filter(({ place }) => !isDraft(place)).length === 300, {
    timeout: 10_000,
  });
});

test('a model outlasts the cap while it is in use, and no longer', async () => {
  const root = useCache(1);
  const registry = new ModelRegistry();
  onTestFinished(() => registry.close());
  const model = await registry.open(locateModel(tinyModel(), '.'));
  const answer = await predict(model, 'a film');
  await keepWithinCap({ hasFreedModels: true });
  expect(entries(root, 'models')).toHaveLength(1);

  registry.inference.stop();
  await keepWithinCap();
  expect(entries(root)).toEqual([]);
  expect((await predict(model, 'A film')).prediction).toBe(answer.prediction);
});

test('a cap that is no size is refused', async () => {
  vi.stubEnv('FLIPWORD_CACHE_GB', '5 gigs');
  await expect(new ModelRegistry().open(locateModel(tinyModel(), '.'))).rejects.toThrow(
    'FLIPWORD_CACHE_GB cannot be 5 gigs',
  );
});

test('the slower of two downloads leaves the model as the faster has opened it', async () => {
  const hub = await startHub();
  for (const [name, value] of Object.entries(hubVariables(hub, folderWith()))) vi.stubEnv(name, value);
  const held = [];
  hub.sendWeights = (response, bytes) => held.push(() => response.end(bytes));
  const open = () =>
    new CheckpointStore((download) => download.run(() => undefined)).open(
      locateModel(HUB_MODEL, '.').location,
      HUB_MODEL,
    );
  const both = [open(), open()];
  await vi.waitUntil(() => held.length === 2, { timeout: 10_000 });
  held[0]();
  const first = await Promise.race(both);
  held[1]();
  expect((await Promise.all(both)).map(({ fingerprint }) => fingerprint)).toEqual([
    first.fingerprint,
    first.fingerprint,
  ]);
});

test('commands share a cold cache with a tiny cap, after one was killed, and all give the same', async () => {
  const hub = await startHub();
  const [roomy, tiny] = [folderWith(), folderWith()];
  const args = [
    'attack',
    REVIEWS,
    '--model',
    HUB_MODEL,
    '--recipe',
    'deepwordbug',
    '--no-label-column',
    '--limit',
    '6',
    '--json',
  ];
  const env = { ...hubVariables(hub, folderWith()), FLIPWORD_CACHE: tiny, FLIPWORD_CACHE_GB: '0.00002' };

  const { sendWeights } = hub;
  const killed = startCli(args, { env });
  hub.sendWeights = (response, bytes) =>
    response.write(bytes.subarray(0, 999), () => killed.child.kill('SIGKILL'));
  await killed.finished;
  hub.sendWeights = sendWeights;

  const [alone, ...sharing] = await Promise.all([
    cli([...args, '--threads', '1'], { env: { ...env, FLIPWORD_CACHE: roomy, FLIPWORD_CACHE_GB: '' } }),
    cli(args, { env }),
    cli([...args, '--threads', '3'], { env }),
  ]);
  expect(alone.lines).toHaveLength(6);
  for (const { status, stdout } of sharing)
    expect({ status, stdout }).toEqual({ status: 0, stdout: alone.stdout });
  expect(bytesIn(tiny)).toBeLessThanOrEqual(20_000);
  // A finished run has saved each result, and left no lease or draft.
  expect(entries(roomy, 'results')).toHaveLength(6);
  expect(readdirSync(roomy, { recursive: true }).filter((name) => /lease|incomplete/.test(name))).toEqual([]);
});

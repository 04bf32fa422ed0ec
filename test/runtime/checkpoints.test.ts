// Checkpoints of several files or folders: what is fetched, what is watched, and what is refused.
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { CHECKPOINT_MARKERS } from '../../server/runtime/checkpoint/files';
import { CheckpointStore } from '../../server/runtime/checkpoint/store';
import pytorch from '../fixtures/pytorch.json';
import { changeJson, copyOfTinyModel, folderWith, tinyModel } from '../support/files';
import { COMMIT, HUB_MODEL, hubVariables, startHub } from '../support/hub';
import { expectLogits, expectRefusal, fromHub, useClassifiers } from './classifiers';

const { open, store } = useClassifiers();
const ON_HUB = fromHub(HUB_MODEL);

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(path.join(folder, name)).isFile())
    .map((name) => name.replaceAll(path.sep, '/'));
}

/** A hub whose one repository has the files of these folders. A later folder's file replaces an earlier one's. */
async function serve(...folders) {
  const hub = await startHub();
  hub.files.clear();
  for (const folder of folders)
    for (const name of filesIn(folder)) hub.files.set(name, readFileSync(path.join(folder, name)));
  const home = folderWith();
  for (const [name, value] of Object.entries(hubVariables(hub, home))) vi.stubEnv(name, value);
  const downloaded = () => filesIn(home).flatMap((file) => /snapshots\/\w+\/(.+)/.exec(file)?.[1] ?? []);
  return { hub, home, downloaded };
}

function adapterWith(settings, name = 'lora') {
  const folder = copyOfTinyModel(name);
  const base = tinyModel(name === 'lora' ? 'bert' : 'headless');
  changeJson(path.join(folder, 'adapter_config.json'), { base_model_name_or_path: base, ...settings });
  return folder;
}

function replaceIn(file, text, replacement) {
  writeFileSync(file, readFileSync(file, 'latin1').replace(text, replacement), 'latin1');
}

test.each(['bf16-shards', 'bin-shards', 'bin-legacy', 'deberta-v2', 'onnx-optimum', 'onnx-js'])(
  '%s runs from the hub, and then needs no network',
  async (name) => {
    const { hub } = await serve(tinyModel(name));
    expect(store.isOnDisk(ON_HUB, name)).toBe(false);
    await expectLogits(pytorch.logits[name], await open(ON_HUB));
    hub.requests.length = 0;
    expect(store.isOnDisk(ON_HUB, name)).toBe(true);
    await open(ON_HUB);
    expect(hub.requests).toEqual([]);
  },
);

test.each([
  [['onnx-js', 'bin-zip', 'fp16'], ['model.safetensors']],
  [['onnx-js', 'bin-zip'], ['pytorch_model.bin']],
  [['fp16', 'onnx-js'], ['onnx/model.onnx']],
])('of the files of %j, only %j are fetched', async (names, weights) => {
  const { downloaded } = await serve(...names.map((name) => tinyModel(name)));
  await expectLogits(pytorch.logits[names.at(-1)], await open(ON_HUB));
  expect(downloaded().sort()).toEqual(['config.json', ...weights, 'tokenizer.json', 'tokenizer_config.json']);
});

test('a chat model brings its template and its rules for decoding', async () => {
  const { downloaded } = await serve(tinyModel('llama'));
  await store.open(ON_HUB, '');
  expect(downloaded()).toEqual(expect.arrayContaining(['chat_template.jinja', 'generation_config.json']));
});

test('nothing is fetched before the host agrees, and shards not before it has heard their size', async () => {
  const { hub } = await serve(tinyModel('bf16-shards'));
  const fetched = () =>
    hub.requests
      .filter((request) => request.startsWith('GET /acme'))
      .map((request) => path.basename(request));
  const offers = [];
  const asking = new CheckpointStore(async (download) => {
    offers.push({ bytes: download.bytes, fetched: fetched() });
    await download.run(() => undefined);
  });
  await Promise.all([asking.open(ON_HUB, ''), asking.open(ON_HUB, '')]);
  hub.files.delete('special_tokens_map.json');
  expect(offers).toEqual([
    { bytes: expect.any(Number), fetched: [] },
    {
      bytes: Buffer.concat([...hub.files.values()]).length,
      fetched: ['config.json', 'model.safetensors.index.json'],
    },
  ]);
});

test("an adapter's base comes from the hub, and counts as part of it", async () => {
  await serve(tinyModel('headless'));
  const folder = adapterWith({ base_model_name_or_path: HUB_MODEL }, 'lora-new-head');
  expect(store.isOnDisk({ folder }, '')).toBe(false);
  await expectLogits(pytorch.logits['lora-new-head'], await open(folder));
  expect(store.isOnDisk({ folder }, '')).toBe(true);
});

test('an adapter comes from the hub', async () => {
  const { home } = await serve(adapterWith({ base_model_name_or_path: 'acme/base', revision: COMMIT }));
  copyOfTinyModel('bert', path.join(home, 'hub/models--acme--base/snapshots', COMMIT));
  await expectLogits(pytorch.logits.lora, await open(ON_HUB));
  expect(store.isOnDisk(ON_HUB, '')).toBe(true);

  // As PEFT leaves it, without having asked for a config.json.
  rmSync(path.join(home, 'hub/models--acme--tiny/.no_exist'), { recursive: true });
  expect(store.isOnDisk(ON_HUB, '')).toBe(false);
});

test('an adapter from the hub cannot name a folder on this machine', async () => {
  await serve(adapterWith({}));
  await expectRefusal(open(ON_HUB), 'neither a model folder nor a hub id');
});

test("a change to any file beside an export's graph changes the cache key", async () => {
  const folder = copyOfTinyModel('onnx-optimum');
  writeFileSync(path.join(folder, 'weights.bin'), 'old');
  const { cacheKey } = await open(folder);
  writeFileSync(path.join(folder, 'weights.bin'), 'newer');
  expect((await open(folder)).cacheKey).not.toBe(cacheKey);
});

test('a config.json beside an adapter gives its labels, which must fit its head', async () => {
  const folder = adapterWith({}, 'lora-new-head');
  const config = path.join(folder, 'config.json');
  const labels = ['world', 'sport', 'business', 'science'];
  writeFileSync(
    config,
    JSON.stringify({ id2label: { ...labels }, problem_type: 'multi_label_classification' }),
  );
  expect(await open(folder)).toMatchObject({ labels, task: 'multi-label' });
  changeJson(config, { id2label: { 0: 'no', 1: 'yes' } });
  await expectRefusal(open(folder), 'gives 4 scores, but its config.json names 2');
});

test.each([
  ['peft_type is "IA3"', { peft_type: 'IA3' }],
  ['task_type is "CAUSAL_LM"', { task_type: 'CAUSAL_LM' }],
  ['init_lora_weights is "pissa"', { init_lora_weights: 'pissa' }],
  ['sets layer_replication', { layer_replication: [[0, 2]] }],
  ['Correct base_model_name_or_path', { base_model_name_or_path: './moved/away' }],
  ['does not fit its base', { base_model_name_or_path: tinyModel('roberta') }],
])('an adapter is refused: %s', async (message, settings) => {
  await expectRefusal(open(adapterWith(settings)), message);
});

test("retraining an adapter's base, or one shard, changes the cache key", async () => {
  const base = copyOfTinyModel();
  const sharded = copyOfTinyModel('bf16-shards');
  const shard = readdirSync(sharded).find((name) => name.startsWith('model-00002'));
  for (const [folder, file] of [
    [adapterWith({ base_model_name_or_path: base }), path.join(base, 'model.safetensors')],
    [sharded, path.join(sharded, shard)],
  ]) {
    const before = await open(folder);
    const answer = await before.logits([['a film']]);
    expect((await open(folder)).cacheKey).toBe(before.cacheKey);
    const weights = readFileSync(file);
    writeFileSync(file, weights.fill(0, 8 + weights.readUInt32LE()));
    const after = await open(folder);
    expect(after.cacheKey).not.toBe(before.cacheKey);
    expect(await after.logits([['a film']])).not.toEqual(answer);
  }
});

const BIN = 'pytorch_model.bin';
const namingCode = (file) => replaceIn(file, 'collections\nOrderedDict', 'subprocess\ncheck_output');

test.each([
  ['names subprocess.check_output, which is not a tensor', 'bin-zip', BIN, namingCode],
  ['names subprocess.check_output, which is not a tensor', 'bin-legacy', BIN, namingCode],
  ['is damaged', 'bin-zip', BIN, (file) => truncateSync(file, 9000)],
  ['is damaged', 'bin-zip', BIN, (file) => replaceIn(file, 'ccollec', 'N0B\xfa\xff\xff\xff')],
  ['is truncated', 'bin-legacy', BIN, (file) => truncateSync(file, 20_000)],
  ['Git LFS pointer', 'bin-zip', BIN, (file) => writeFileSync(file, 'version https://git-lfs')],
  ['holds I16 weights', 'fp16', 'model.safetensors', (file) => replaceIn(file, /"F16"/g, '"I16"')],
  [
    'has no lost.bin',
    'bin-shards',
    `${BIN}.index.json`,
    (file) => changeJson(file, { weight_map: { a: 'lost.bin' } }),
  ],
  [
    'weight_map.a',
    'bin-shards',
    `${BIN}.index.json`,
    (file) => changeJson(file, { weight_map: { a: '../a.bin' } }),
  ],
  ['has no adapter_model.safetensors', 'lora', 'adapter_model.safetensors', rmSync],
  [
    'rope_scaling',
    'modernbert',
    'config.json',
    (file) => changeJson(file, { rope_scaling: { type: 'yarn' } }),
  ],
  ['cannot be run', 'onnx-optimum', 'model.onnx_data', rmSync],
  [
    'takes "pixel_type_ids"',
    'onnx-optimum',
    'model.onnx',
    (file) => replaceIn(file, /token_type_ids/g, 'pixel_type_ids'),
  ],
])('a bad checkpoint is refused: %s (%s)', async (message, name, file, damage) => {
  const folder = copyOfTinyModel(name);
  damage(path.join(folder, file));
  expect(store.isOnDisk({ folder }, name)).toBe(true);
  await expectRefusal(
    open(folder).then((model) => model.logits([['a film']])),
    message,
  );
});

test('every kind of checkpoint has a marker', () => {
  const isMarked = (name) =>
    filesIn(tinyModel(name)).some((file) => CHECKPOINT_MARKERS.includes(path.basename(file)));
  expect(Object.keys(pytorch.logits).filter((name) => !isMarked(name))).toEqual([]);
});

import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DEMONSTRATION_MODEL, locateModel, ModelRegistry, predict } from '../../server';
import { betterPrecision } from '../../server/runtime/calibration';
import { changeJson, copyOfTinyModel, folderWith, tinyModel } from '../support/files';
import { useModels } from '../support/models';
import { useClassifiers } from './classifiers';

const { open, registry } = useModels();
const { checkpoint } = useClassifiers();
const config = (changes) => (inside) => changeJson(inside('config.json'), changes);

test.each([
  ['is truncated: it has 20000 of', (inside) => truncateSync(inside('model.safetensors'), 20_000)],
  ['is truncated', (inside) => truncateSync(inside('model.safetensors'), 100)],
  ['Git LFS pointer', (inside) => writeFileSync(inside('model.safetensors'), 'version https://git-lfs')],
  ['has no model.safetensors', (inside) => rmSync(inside('model.safetensors'))],
  ['has no config.json', (inside) => rmSync(inside('config.json'))],
  ['config.json cannot be used', (inside) => writeFileSync(inside('config.json'), '{"model')],
  [
    'no tokenizer.json or vocab.txt',
    (inside) => ['tokenizer.json', 'vocab.txt'].forEach((name) => rmSync(inside(name))),
  ],
  [
    'tokens, but its config.json says 241',
    (inside) => [rmSync(inside('tokenizer.json')), truncateSync(inside('vocab.txt'), 400)],
  ],
  ['is damaged', (inside) => writeFileSync(inside('tokenizer.json'), '{}')],
  ['model_type is "gpt2"', config({ model_type: 'gpt2' })],
  ['it is a BertForMaskedLM', config({ architectures: ['BertForMaskedLM'] })],
  ['have the same name', config({ id2label: { 0: 'no', 1: 'no', 2: 'yes' } })],
  ['position_embedding_type', config({ position_embedding_type: 'relative_key' })],
  ['has no tensor "bert.encoder.layer.2', config({ num_hidden_layers: 3 })],
  ['gives 3 scores, but its config.json names 2', config({ id2label: { 0: 'no', 1: 'yes' } })],
  ['cannot be run', config({ num_attention_heads: 5 })],
])('a bad model is refused: %s', async (message, damage) => {
  const folder = copyOfTinyModel();
  damage((name) => path.join(folder, name));
  await expect(open(folder).then((model) => predict(model, 'a film'))).rejects.toMatchObject({
    fault: 'input',
    message: expect.stringContaining(message),
  });
  expect((await predict(await open(tinyModel()), `after ${message}`)).prediction).toMatch(/tive|neutral/);
});

test('a retrained folder is opened afresh, and its old prepared copy goes', async () => {
  const folder = copyOfTinyModel();
  const before = await open(folder);
  const answer = await predict(before, 'a film');
  const weights = readFileSync(path.join(folder, 'model.safetensors'));
  writeFileSync(path.join(folder, 'model.safetensors'), weights.fill(0, weights.length - 4));

  const after = await open(folder);
  expect(after.cacheKey).not.toBe(before.cacheKey);
  expect((await predict(after, 'a film')).scores).not.toEqual(answer.scores);
  const versions = readdirSync(path.dirname((await checkpoint(folder)).preparedFolder));
  expect(versions.filter((name) => !name.endsWith('.lease'))).toHaveLength(1);
});

test('a damaged prepared copy is rebuilt', async () => {
  vi.stubEnv('FLIPWORD_CACHE', folderWith());
  const folder = copyOfTinyModel();
  const model = await open(folder);
  const expected = await predict(await open(tinyModel()), 'a film');
  registry.inference.stop();
  truncateSync(path.join((await checkpoint(folder)).preparedFolder, 'weights.bin'), 5000);
  expect(await predict(model, 'a film')).toEqual(expected);
  registry.inference.stop();
});

test('a killed inference process costs no answer, and is reported once', async () => {
  const warnings = [];
  const own = new ModelRegistry({ warn: (message) => warnings.push(message) });
  onTestFinished(() => own.close());
  const model = await own.open(locateModel(DEMONSTRATION_MODEL, '.'));
  await predict(model, 'warm up');
  const answers = model.predict(
    Array.from({ length: 100 }, (_, number) => `${'a lovely film '.repeat(10)} ${number}`),
  );
  setTimeout(() => process.kill(own.inference.pid, 'SIGKILL'), 50);

  expect(await answers).toHaveLength(100);
  expect(warnings).toEqual([expect.stringMatching(/inference process .* was restarted.*memory/)]);
});

test('a process that keeps dying fails the request, and the next one works', async () => {
  const model = await open();
  const killer = setInterval(
    () => registry.inference.pid && process.kill(registry.inference.pid, 'SIGKILL'),
    5,
  );
  const failure = await model.predict(['word '.repeat(500)]).catch((error) => error);
  clearInterval(killer);
  expect(failure).toMatchObject({ fault: 'environment', message: expect.stringContaining('twice in a row') });
  expect((await predict(model, 'A lovely film.')).prediction).toBe('POSITIVE');
});

test('int8 is chosen only if it is faithful, and not clearly slower', () => {
  const fp32 = { logits: Float32Array.of(2, -2, 1), milliseconds: 10 };
  const choose = (logits, milliseconds) =>
    betterPrecision(fp32, { logits: Float32Array.from(logits), milliseconds });
  expect(choose([2.05, -2.1, 1.6], 4)).toBe('int8');
  expect(choose([2.05, -2.1, 1.6], 40)).toBe('fp32');
  expect(choose([1, -1, 1], 4)).toBe('fp32');
  expect(choose([2, -2, NaN], 4)).toBe('fp32');
});

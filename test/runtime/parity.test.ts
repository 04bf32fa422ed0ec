import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DEMONSTRATION_MODEL } from '../../server/models/source';
import { median } from '../../server/numbers';
import { Tokenizer } from '../../server/runtime/tokenizer/tokenizer';
import pytorch from '../fixtures/pytorch.json';
import { changeJson, copyOfTinyModel, tinyModel } from '../support/files';
import { errorAgainst, expectLogits, expectRefusal, fromHub, useClassifiers } from './classifiers';

const { open, checkpoint, inference } = useClassifiers();
const DEFAULT = fromHub(DEMONSTRATION_MODEL);

function reconfigured(name, changes) {
  const folder = copyOfTinyModel(name);
  changeJson(path.join(folder, 'config.json'), changes);
  return folder;
}

test('the default model matches PyTorch, on odd Unicode and over-long text too', async () => {
  await expectLogits(pytorch.default, await open(DEFAULT));
});

test.each(Object.keys(pytorch.logits))('%s matches PyTorch on texts and pairs', async (name) => {
  await expectLogits(pytorch.logits[name], await open(tinyModel(name)));
});

test.each(['bert', 'distilbert', 'roberta', 'xlm-roberta', 'camembert', 'mpnet', 'deberta-v3'])(
  '%s matches PyTorch with only its vocabulary files',
  async (name) => {
    const folder = copyOfTinyModel(name);
    rmSync(path.join(folder, 'tokenizer.json'));
    await expectLogits(pytorch.logits[name], await open(folder));
  },
);

test("ModernBERT's settings are read as transformers 5 spells them", async () => {
  const folder = reconfigured('modernbert-biased', {
    global_rope_theta: undefined,
    local_rope_theta: undefined,
    global_attn_every_n_layers: undefined,
    layer_types: ['full_attention', 'sliding_attention'],
    rope_parameters: {
      full_attention: { rope_type: 'default', rope_theta: 500 },
      sliding_attention: { rope_type: 'default', rope_theta: 20 },
    },
  });
  await expectLogits(pytorch.logits['modernbert-biased'], await open(folder));
});

test.each([
  ['modernbert', { local_attention: 10 }],
  ['modernbert', { global_rope_theta: 10_000 }],
  ['modernbert', { local_rope_theta: null }],
  ['modernbert', { layer_types: Array(4).fill('full_attention') }],
  ['deberta-v3', { max_relative_positions: 50 }],
  ['deberta-v3', { norm_rel_ebd: 'none' }],
  ['deberta-v2', { conv_act: 'tanh' }],
])('the references would catch %s run with %o', async (name, changes) => {
  expect(await errorAgainst(pytorch.logits[name], await open(reconfigured(name, changes)))).toBeGreaterThan(
    1e-3,
  );
});

test('a quantised export matches onnxruntime, and no answer depends on its batch', async () => {
  const folder = copyOfTinyModel('onnx-js');
  rmSync(path.join(folder, 'onnx/model.onnx'));
  const together = await open(path.join(folder, 'onnx'));
  // On another processor, a value may round to the next of its 256 steps.
  await expectLogits(pytorch.quantised, together, 0.05);
  const rows = await together.logits(pytorch.inputs);
  const alone = await open(folder);
  for (const [row, input] of pytorch.inputs.entries())
    expect(await alone.logits([input])).toEqual([rows[row]]);
});

test.each(['electra', 'mpnet', 'deberta-v3', 'deberta-v2', 'modernbert', 'modernbert-biased', 'lora'])(
  '%s in int8 is near PyTorch, and the same in any batch',
  async (name) => {
    const model = await checkpoint(tinyModel(name));
    const batch = await new Tokenizer(model).encode(pytorch.inputs);
    const alone = await Promise.all(batch.map((tokens) => inference.classify(model, 'int8', [tokens])));
    const errors = alone.map(([logit], row) => Math.abs(logit - pytorch.logits[name][row][0]));
    // Without VNNI a processor clips sums of large products, and rows this short are full of them.
    expect(median(errors)).toBeLessThan(0.3);

    const isInGroup = (_, row) => Math.ceil(batch[row].ids.length / 16) === 2;
    const together = await inference.classify(model, 'int8', batch.filter(isInGroup));
    expect(alone.filter(isInGroup).length).toBeGreaterThan(3);
    expect([...together]).toEqual(alone.filter(isInGroup).flatMap((row) => [...row]));
  },
);

test('the search precision agrees with fp32 on plain reviews', async () => {
  const rows = await (await open(DEFAULT)).logits(pytorch.inputs.slice(0, 10), { approximate: true });
  const probability = ([first, second]) => 1 / (1 + Math.exp(second - first));
  rows.forEach((row, input) => expect(probability(row)).toBeCloseTo(probability(pytorch.default[input]), 1));
});

test.each([
  ['pair', 'single-label', ['contradiction', 'entailment', 'neutral']],
  ['multi-label', 'multi-label', ['toxic', 'insult', 'threat']],
  ['regression', 'regression', ['stars']],
  ['lora', 'single-label', ['negative', 'neutral', 'positive']],
  ['lora-new-head', 'single-label', ['LABEL_0', 'LABEL_1', 'LABEL_2', 'LABEL_3']],
])('%s is a %s model', async (name, task, labels) => {
  expect(await open(tinyModel(name))).toMatchObject({ task, labels });
});

test('one output means regression, where problem_type is unset', async () => {
  expect((await open(reconfigured('regression', { problem_type: undefined }))).task).toBe('regression');
});

test.each(Object.keys(pytorch.short))("%s is cut to production's length as PyTorch cuts it", async (name) => {
  const short = await open(tinyModel(name), { maxTokens: pytorch.shortLength });
  await expectLogits(pytorch.short[name], short);
  expect(short.cacheKey).not.toBe((await open(tinyModel(name))).cacheKey);
});

test('a length must fit the model and hold a word of each text', async () => {
  for (const maxTokens of [2, 81, 10.5])
    await expectRefusal(open(tinyModel(), { maxTokens }), 'from 3 to 80');
  const shortest = await open(tinyModel(), { maxTokens: 3 });
  expect(await shortest.readSpan(['a a a'], 0)).toEqual({ start: 0, end: 1 });
  await expectRefusal(shortest.logits([['a', 'a']]), 'no room for a pair. Choose 5');
  await expectRefusal(shortest.logits([['a', 'a', 'a']]), 'one text or a pair, not 3');
});

test('the read part of a text ends at the input limit, in UTF-16 offsets', async () => {
  const model = await open(DEFAULT);
  expect(await model.readSpan(['short 😍'], 0)).toEqual({ start: 0, end: 8 });
  // 510 tokens fit between the two that the tokenizer adds.
  expect(await model.readSpan(['😍 '.repeat(600)], 0)).toEqual({ start: 0, end: 510 * 3 - 1 });
  const cutsStart = await open(tinyModel('distilbert'));
  expect(await cutsStart.readSpan(['a '.repeat(100)], 0)).toEqual({ start: (100 - 62) * 2, end: 200 });
});

test.each([
  ['pair', 3],
  ['roberta', 4],
])('of a pair, %s reads the shorter text whole', async (name, addedTokens) => {
  const model = await open(tinyModel(name), { maxTokens: addedTokens + 7 });
  const [short, long] = ['a a', 'a '.repeat(50)];
  expect(await model.readSpan([short, long], 0)).toEqual({ start: 0, end: 3 });
  expect(await model.readSpan([short, long], 1)).toEqual({ start: 0, end: 9 });
  expect(await model.readSpan([long, short], 0)).toEqual({ start: 0, end: 9 });
});

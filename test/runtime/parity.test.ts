import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import pytorch from '../fixtures/pytorch.json';
import { copyOfTinyModel, tinyModel } from '../support/files';
import { useModels } from '../support/models';

const { open } = useModels();
const ARCHITECTURES = ['bert', 'distilbert', 'roberta', 'xlm-roberta'];

async function expectPyTorchsAnswers(model, name) {
  const outputs = await model.predict(pytorch.texts);
  outputs.forEach(({ logProbabilities }, row) => {
    const errors = logProbabilities.map((value, label) =>
      Math.abs(Math.exp(value) - pytorch.probabilities[name][row][label]),
    );
    expect(Math.max(...errors), JSON.stringify(pytorch.texts[row].slice(0, 60))).toBeLessThan(1e-4);
  });
}

test('the default model matches PyTorch, on odd Unicode and over-long text too', async () => {
  await expectPyTorchsAnswers(await open(), 'default');
});

test.each(ARCHITECTURES)('%s matches PyTorch with tokenizer.json', async (name) => {
  await expectPyTorchsAnswers(await open(tinyModel(name)), name);
});

test.each(ARCHITECTURES)('%s matches PyTorch with only its vocabulary files', async (name) => {
  const folder = copyOfTinyModel(name);
  rmSync(path.join(folder, 'tokenizer.json'));
  await expectPyTorchsAnswers(await open(folder), name);
});

test('the search precision agrees with fp32 on plain reviews', async () => {
  const model = await open();
  const texts = pytorch.texts.slice(0, 10);
  const [approximate, exact] = [
    await model.predict(texts, { approximate: true }),
    await model.predict(texts),
  ];
  approximate.forEach(({ logProbabilities }, row) => {
    expect(Math.exp(logProbabilities[0])).toBeCloseTo(Math.exp(exact[row].logProbabilities[0]), 1);
  });
});

test('the read part of a text ends at the input limit, in UTF-16 offsets', async () => {
  const model = await open();
  expect(await model.readSpan('short 😍')).toEqual({ start: 0, end: 8 });
  // 510 tokens fit between the two that the tokenizer adds.
  expect(await model.readSpan('😍 '.repeat(600))).toEqual({ start: 0, end: 510 * 3 - 1 });
  const cutsStart = await open(tinyModel('distilbert'));
  expect(await cutsStart.readSpan('a '.repeat(100))).toEqual({ start: (100 - 62) * 2, end: 200 });
});

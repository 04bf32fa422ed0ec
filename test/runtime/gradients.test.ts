import { readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chunked } from '../../server/collections';
import { dot, median } from '../../server/numbers';
import pytorch from '../fixtures/pytorch-gradients.json';
import { copyOfTinyModel, tinyModel } from '../support/files';
import { expectNear, useClassifiers } from './classifiers';

const { checkpoint, inference } = useClassifiers();
const wave = (length) => Array.from({ length }, (_, index) => Math.cos(index * 1.7));

/** The references hold one number for each token: its gradient along a direction. */
function expectGradients(gradients, expected) {
  const actual = gradients.flatMap(({ vectors, timesInput: { length } }) => {
    const direction = Float32Array.from(wave(vectors.length / length));
    return chunked(vectors, direction.length).map((vector) => dot(direction, vector));
  });
  // Many are tiny, so each must also be right to a thousandth of its own size.
  const typical = median(expected.filter(Boolean).map(Math.abs));
  const relative = (values) => values.map((value, index) => value / (Math.abs(expected[index]) + typical));
  expectNear(actual, expected, 1e-3);
  expectNear(relative(actual), relative(expected), 1e-3);
}

function queriesFor({ config }, isPair = false) {
  return pytorch.texts.map((ids) => ({
    ids,
    types: ids.map((_, token) => Number(isPair && token >= pytorch.firstOfSecondText)),
    seed: wave(config.labels.length * (config.task === 'classify' ? 1 : ids.length)),
  }));
}

test.each(Object.entries(pytorch.encoders))("%s has PyTorch's gradients", async (name, expected) => {
  const model = await checkpoint(tinyModel(name));
  expectGradients(await inference.logitGradients(model, queriesFor(model, name === 'pair')), expected);
});

test.each(Object.entries(pytorch.writers))(
  "%s has PyTorch's gradients of some replies",
  async (name, { start, expected }) => {
    const { prompt, replies } = pytorch;
    const query = { prompt, choices: replies.map((ids) => [...start, ...ids]), seed: wave(replies.length) };
    expectGradients([await inference.replyGradient(await checkpoint(tinyModel(name)), query)], expected);
  },
);

test('gradients add nothing to the cache, and outlive its deletion', async () => {
  const model = await checkpoint(copyOfTinyModel('bert'));
  await inference.classify(model, 'fp32', queriesFor(model));
  const prepared = readdirSync(model.preparedFolder);
  rmSync(model.preparedFolder, { recursive: true });
  expectGradients(await inference.logitGradients(model, queriesFor(model)), pytorch.encoders.bert);
  expect(readdirSync(model.preparedFolder)).toEqual(prepared);
});

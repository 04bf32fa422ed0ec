import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { locateModel } from '../../server';
import { goalFor } from '../../server/attack/goals';
import { slopesOf, tokenGradients, totalNorm } from '../../server/models/gradients';
import { indexOfLargest, sum } from '../../server/numbers';
import { overlaps } from '../../server/text/spans';
import { wordsOf } from '../../server/text/words';
import { expectNear } from '../runtime/classifiers';
import { folderWith, tinyModel } from '../support/files';
import { subject, useModels } from '../support/models';
import { SEEDED } from '../support/properties';

const { open, registry } = useModels();
const TEXT = '😍 A slow start, but it is good.';
const plain = subject(TEXT);
const second = { ...plain, pair: ['question', 'text'], fields: { question: 'Who left?' } };
const piecesOf = (tokens) => tokens.map(({ start, end }) => TEXT.slice(start, end));

async function gradientsOf(model, row, options = {}) {
  const [original] = await model.predict([row.text], { subject: row });
  const goal = goalFor(model, original, undefined, row);
  return model.gradients.of(row.text, (output) => goal(output).score, { subject: row, ...options });
}

test('the slopes of a function of a few of many logits are found', async () => {
  const terms = fc.dictionary(fc.nat(299).map(String), fc.integer({ min: -3, max: 3 }), { maxKeys: 5 });
  const logits = Array.from({ length: 300 }, (_, index) => Math.sin(index));
  const property = fc.property(terms, (weights) => {
    const measure = (values) => sum(Object.entries(weights).map(([at, weight]) => weight * values[at]));
    expectNear(
      slopesOf(measure, logits),
      logits.map((_, at) => weights[at] ?? 0),
      1e-6,
    );
  });
  await fc.assert(property, SEEDED);
});

test.each([
  ['a classifier under a threshold', tinyModel('bert'), { thresholds: { positive: 0.9 } }, plain],
  ['a regression', tinyModel('regression'), {}, plain],
  ['several labels', tinyModel('multi-label'), {}, plain],
  ['the second text of a pair', tinyModel('pair'), {}, second],
  ['a zero-shot model', `zero-shot:${tinyModel('pair')}`, { labels: ['good', 'very bad'] }, plain],
  ['a tagger', tinyModel('electra-tags'), {}, plain],
  ['a context', tinyModel('roberta-answers'), {}, second],
])("the goal's gradient covers just the text: %s", async (_, name, settings, row) => {
  const tokens = await gradientsOf(await open(name, settings), row);
  expect(
    piecesOf(tokens)
      .join('')
      .replace(/^(😍)+/u, '😍'),
  ).toBe(TEXT.replaceAll(' ', ''));
  expect(tokens.every(({ vector }) => vector.some(Boolean) && vector.every(Number.isFinite))).toBe(true);
});

test('integrated gradients add up to what the text adds to blank embeddings', async () => {
  const model = await open(tinyModel('regression'));
  const totals = [];
  // These have as many tokens, so their blank forms are the same.
  for (const text of ['a x a', 'x i x']) {
    const tokens = await model.gradients.of(text, ({ value }) => value, { steps: 32 });
    expect(tokens).toHaveLength(3);
    const [{ value }] = await model.predict([text]);
    totals.push(value - sum(tokens.map(({ timesInput }) => timesInput)));
  }
  expect(totals[0]).toBeCloseTo(totals[1], 3);
});

test('a prompt that scores labels has gradients for its case, and one that writes freely has none', async () => {
  const folder = folderWith({ 'a.prompt.txt': 'Review: {{text}}\nIs this review positive or negative?' });
  const prompt = path.join(folder, 'a.prompt.txt');
  const row = subject('The film is dreadful.');
  const model = await open('google/flan-t5-small', { prompt, labels: ['positive', 'negative'] }, [row]);
  const tokens = await gradientsOf(model, row);
  expect(tokens.map(({ start, end }) => row.text.slice(start, end)).join('')).toBe('Thefilmisdreadful.');
  const weights = wordsOf(row.text).map((word) => totalNorm(tokens.filter((token) => overlaps(token, word))));
  expect(indexOfLargest(weights)).toBe(3);
  expect((await open(tinyModel('t5'), { goal: 'chrf' })).gradients).toBeUndefined();
});

test('a decoder finds the text inside its chat template, and offers whole words', async () => {
  const { gradients } = await registry.openWriter(locateModel(tinyModel('llama'), '.'));
  const around = (text) => [{ role: 'user', content: `😍 Is it good?\n${text}\nSay so.` }];
  const reading = await gradients.readingOf(TEXT, around, { lead: '', choices: ['yes'], seed: [1] }, {});
  const tokens = await tokenGradients([reading]);
  expect(
    piecesOf(tokens)
      .join('')
      .replace(/^(😍)+/u, '😍'),
  ).toBe(TEXT.replaceAll(' ', ''));
  // The vocabulary has fewer words than are asked for.
  const words = await gradients.wordsAlong(tokens[0].vector, 200);
  expect(words).toContain('the');
  expect(words).not.toContain('ing');
  expect(await gradients.wordsAlong(tokens[0].vector, 2)).toEqual(words.slice(0, 2));
});

test('there are none for an export, or for a context that is read in windows', async () => {
  expect((await open(tinyModel('onnx-js'))).gradients).toBeUndefined();
  const long = { ...second, text: TEXT.repeat(20) };
  expect(await gradientsOf(await open(tinyModel('roberta-answers')), long)).toBeUndefined();
});

test('a cancelled gradient is not worked out', async () => {
  const model = await open(tinyModel('bert'));
  const controller = new AbortController();
  const objective = () => {
    controller.abort();
    return 0;
  };
  await expect(model.gradients.of(TEXT, objective, { signal: controller.signal })).rejects.toThrow('aborted');
});

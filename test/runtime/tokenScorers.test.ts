import { expect, test } from 'vitest';
import { openTokenScorer } from '../../server/models/tokenScorer';
import pytorch from '../fixtures/pytorch-tokens.json';
import { tinyModel } from '../support/files';
import { expectNear, expectRefusal, fixtureOrHub, useClassifiers } from './classifiers';

const { checkpoint, inference, open: openClassifier } = useClassifiers();
const open = async (name, maxTokens = pytorch.maxTokens) =>
  openTokenScorer(await checkpoint(fixtureOrHub(name)), inference, { maxTokens });

test.each(Object.entries(pytorch.models))("%s gives PyTorch's tokens and logits", async (name, rows) => {
  const scores = await (await open(name)).scores(rows.map(({ input }) => input));
  rows.forEach(({ input, pieces, texts, words }, row) => {
    expect(scores[row].map(({ text, start, end }) => input[text]?.slice(start, end) ?? '')).toEqual(pieces);
    expect(scores[row].map(({ text }) => text ?? null)).toEqual(texts);
    expect(scores[row].map(({ word }) => word ?? null)).toEqual(words);
  });
  expectNear(
    scores.flat().flatMap(({ logits }) => logits),
    rows.flatMap(({ logits }) => logits),
    2e-4,
  );
});

test.each([
  ['electra-tags', 'tag', ['O', 'B-PER', 'I-PER']],
  ['roberta-answers', 'answer', ['start', 'end']],
  ['gpt2', 'write', []],
])("%s's head gives its task, and it is no classifier", async (name, task, labels) => {
  expect((await checkpoint(tinyModel(name))).config).toMatchObject({ task, labels });
  await expectRefusal(openClassifier(tinyModel(name)), 'no head that classifies a text');
});

test('a question is read whole, unless it leaves its context no room', async () => {
  const model = await open('roberta-answers', 4 + 10);
  const words = (count) => Array(count).fill('a').join(' ');
  const readWords = async (input) =>
    Promise.all(input.map(async (_, index) => ((await model.readSpan(input, index)).end + 1) / 2));
  expect(await readWords([words(8), words(50)])).toEqual([8, 2]);
  expect(await readWords([words(30), words(50)])).toEqual([5, 5]);
});

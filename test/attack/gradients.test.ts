import { expect, test, vi } from 'vitest';
import { gradientImportance, gradientSwaps } from '../../server/attack/gradients';
import { predict } from '../../server/models/prediction';
import { indexOfLargest } from '../../server/numbers';
import { variantOf } from '../../server/text/edits';
import { wordsOf } from '../../server/text/words';
import { subject, useModels } from '../support/models';

const { open } = useModels();
const TEXT = 'The plot is Dreadful from the start.';
const words = wordsOf(TEXT);
const [first, , , dreadful] = words;
const original = variantOf(TEXT, []);
const settingWith = (model) => ({ model, subject: subject(TEXT), words });

test('the word that carries the answer has the largest gradient', async () => {
  const norms = await gradientImportance(words, settingWith(await open()));
  expect(words[indexOfLargest(norms)]).toBe(dreadful);
});

test('the swaps that the gradient points to are whole words that weaken the answer', async () => {
  const model = await open();
  const swaps = await gradientSwaps(5)(dreadful, original, settingWith(model));
  const { start, end } = dreadful;
  const swap = { start, end, kind: 'gradient-swap', replacement: expect.stringMatching(/^\p{Lu}\p{Ll}+$/u) };
  expect(swaps).toEqual(new Array(5).fill(swap));
  const answers = await Promise.all(swaps.map((each) => predict(model, variantOf(TEXT, [each]).text)));
  expect(answers.map(({ prediction }) => prediction)).toContain('POSITIVE');
});

test("another part's words are ranked in the edited text, with one gradient for each text", async () => {
  const model = await open();
  const of = vi.fn(model.gradients.of);
  const setting = settingWith({ ...model, gradients: { ...model.gradients, of } });
  const among = async ({ start, end }) =>
    ['awful', 'wonderful', 'terrible'].map((replacement) => ({ start, end, replacement, kind: 'synonym' }));
  const base = variantOf(TEXT, [
    { ...first, field: 'text', replacement: 'I have to say that the', kind: 'x' },
  ]);
  const [ofEdited, , , ofDreadful] = await Promise.all(
    words.map((word) => gradientSwaps(1, among)(word, base, setting)),
  );
  expect(ofEdited).toMatchObject([{ start: 0, end: 3 }]);
  expect(ofDreadful).toEqual([{ start: 12, end: 20, replacement: 'wonderful', kind: 'gradient-swap' }]);
  expect(of).toHaveBeenCalledOnce();
});

test('a model without gradients is refused', async () => {
  const setting = settingWith({ ...(await open()), gradients: undefined });
  await expect(gradientImportance(words, setting)).rejects.toThrow('gives no gradients');
});

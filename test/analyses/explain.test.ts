import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { explain, predict } from '../../server';
import { meaningChangesIn } from '../../server/analyses/explain/meaningChanges';
import { variantOf } from '../../server/text/edits';
import { cli } from '../support/cli';
import { moodOf, startEndpoint } from '../support/endpoint';
import { folderWith, INTENTS } from '../support/files';
import { subject, useModels } from '../support/models';

const { open } = useModels();

/** A model that gives only a label, and counts what it is asked. */
function labelling(labelOf) {
  const asked = [];
  return {
    ...{ name: 'toy', task: 'single-label', labels: ['yes', 'no'], isLabelOnly: true, asked },
    readSpan: async ({ text }) => ({ start: 0, end: text.length }),
    predict: async (texts) =>
      texts.map((text) => (asked.push(text), { kind: 'label', label: labelOf(text) })),
  };
}
const needing = (...words) =>
  labelling((text) => (words.every((word) => text.includes(word)) ? 'yes' : 'no'));
const anchorOf = async (model, text) => (await explain(model, subject(text), { only: ['anchor'] })).anchor;

test('the shortest input and the anchor are the words that a model needs', async () => {
  const text = 'Well, the zebra was near a quartz cliff today.';
  const { shortest, anchor } = await explain(needing('zebra', 'quartz'), subject(text));
  expect(shortest).toMatchObject({
    variant: { text: 'zebra quartz', prediction: 'yes' },
    words: 2,
    originalWords: 9,
  });
  expect(anchor.parts.map(({ start, end }) => text.slice(start, end))).toEqual(['zebra', 'quartz']);
  expect(anchor).toMatchObject({ isConfirmed: true, measured: { held: 120, samples: 120 } });
  expect(anchor.measured.lowerBound).toBeCloseTo((0.05 / 3) ** (1 / 120), 6);
});

test('an anchor may need no word, or be none short of the whole text', async () => {
  expect(await anchorOf(needing(), 'Any text at all')).toMatchObject({ parts: [], isConfirmed: true });
  expect(await anchorOf(needing('zebra', 'quartz'), 'zebra quartz')).toMatchObject({
    isWholeText: true,
    isConfirmed: false,
  });
});

test('no anchor is confirmed for a model that loses its answer one time in six, whatever is kept', async () => {
  const text = Array.from({ length: 40 }, (_, index) => `word${index}`).join(' ');
  const model = labelling((each) => (each !== text && each.length % 6 === 0 ? 'no' : 'yes'));
  const { isConfirmed, measured, summary } = await anchorOf(model, text);
  expect([isConfirmed, measured.lowerBound < measured.precision]).toEqual([false, true]);
  expect(summary).toContain('does not confirm');
});

test('a text of 900 words costs a bounded number of queries', async () => {
  const filler = 'It was a long day and we sat by the old road. '.repeat(37);
  const model = needing('zebra');
  const { shortest, anchor, ignored } = await explain(
    model,
    subject(`${filler}Then came the zebra. ${filler}`),
  );
  expect(shortest.variant.text).toBe('zebra');
  expect(anchor).toMatchObject({ unit: 'sentence', parts: [{ text: 'Then came the zebra.' }] });
  expect([ignored.tried, model.asked.length < 400]).toEqual([12, true]);
});

test('the words of a long text are not all tagged', async () => {
  expect(await meaningChangesIn(`${'x-y '.repeat(5000)}. It is good.`, () => true, 12)).toEqual([]);
});

test.each([
  ['The food is good.', ['The food is not good.', 'The food is bad.']],
  ["I don't want a refund", ['I do want a refund']],
  ['She loved it', ['She did not love it', 'She hated it']],
  ['What an ugly coat', ['What a beautiful coat']],
  ["I haven't got any", []],
  ['Where is my parcel?', []],
  ["or doing the year 's taxes with your wife", []],
  ['It is not only mine', []],
])('the changes of meaning in "%s" are grammatical', async (text, expected) => {
  const changes = await meaningChangesIn(text, () => true, 12);
  expect(changes.map((change) => variantOf(text, [change]).text)).toEqual(expected);
});

test('a part that does not apply says why', async () => {
  const { notApplicable } = await explain(needing(), subject('Das Essen war wirklich sehr lecker'), {
    only: ['ignored', 'training'],
  });
  expect(notApplicable).toEqual({
    ignored: expect.stringContaining('English'),
    training: expect.stringContaining('fit:'),
  });
  await expect(explain(needing(), subject('Hi'), { only: ['ancor'] })).rejects.toThrow(
    'Choose from: shortest',
  );
});

test('a number that moved is not just called the same', async () => {
  const model = {
    ...{ ...needing(), task: 'regression', labels: [], isLabelOnly: false, decision: { tolerance: 100 } },
    predict: async (texts) => texts.map(({ length }) => ({ kind: 'number', value: length })),
  };
  const { shortest, ignored } = await explain(model, subject('It is good.'), {
    only: ['shortest', 'ignored'],
  });
  for (const { summary } of [shortest, ignored]) expect(summary).toContain('moves by less than 100');
});

test('each text that is shown gets the shown answer from the real model', async () => {
  const model = await open();
  const { shortest, ignored } = await explain(model, subject('The old house is lovely.'), {
    only: ['shortest', 'ignored'],
  });
  expect([shortest.words, ignored.variants.length > 0]).toEqual([1, true]);
  for (const { text, prediction, scores } of [shortest.variant, ...ignored.variants])
    expect(await predict(model, text)).toEqual({ prediction, scores });
});

test('a fit to the file without the lines that are named gives the answer that is shown', async () => {
  const lines = `${readFileSync(INTENTS, 'utf8')}where is my PARCEL,track\n`.split('\n');
  const cwd = folderWith({ 'a.csv': `\uFEFF${lines.join('\r\n')}` });
  const text = 'Where is the money for my parcel?';
  const args = ['explain', '--text', text, '--model', 'fit:a.csv', '--only', 'training', '--json'];
  const [{ training, prediction }] = (await cli(args, { cwd })).lines;
  const removed = training.rows.flatMap(({ copies }) => copies.map(({ line }) => line));
  const rest = lines.filter((_, index) => !removed.includes(index + 1)).join('\n');
  const refit = await predict(await open(`fit:${path.join(folderWith({ 'b.csv': rest }), 'b.csv')}`), text);
  expect(refit.prediction).not.toBe(prediction);
  expect(refit.prediction).toBe(training.without.prediction);
  expect(refit.scores[refit.prediction]).toBeCloseTo(training.without.scores[refit.prediction], 3);
});

test('a dry run sends an endpoint nothing, and counts no fewer calls than it then gets', async () => {
  const { url, requests } = await startEndpoint(({ texts }) => texts.map(moodOf));
  const args = [
    'explain',
    '--text',
    'It is a wonderful old day.',
    '--model',
    url,
    '--only',
    'shortest,anchor',
    '--json',
  ];
  const [{ queries }] = (await cli([...args, '--dry-run'])).lines;
  expect(requests).toEqual([]);
  const [{ anchor }] = (await cli(args)).lines;
  expect(anchor.parts).toMatchObject([{ text: 'wonderful' }]);
  expect(requests.flatMap(({ body }) => body.texts).length).toBeLessThanOrEqual(queries);
});

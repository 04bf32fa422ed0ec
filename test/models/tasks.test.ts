import { expect, test } from 'vitest';
import { attack, predict } from '../../server';
import { cli } from '../support/cli';
import { folderWith, tinyModel } from '../support/files';
import { NLI_MODEL, subject, useModels } from '../support/models';

const { open } = useModels();
const PAIRS = `premise,hypothesis,label
A chef is slicing onions in a busy kitchen.,Someone is cutting vegetables.,entailment
A chef is slicing onions in a busy kitchen.,The kitchen is empty.,contradiction
`;

test.each(['hypothesis', 'premise'])(
  'the %s of a pair is attacked, and the other text stays',
  async (field) => {
    const cwd = folderWith({ 'a.csv': PAIRS });
    const flags = ['--model', NLI_MODEL, '--json'];
    const { lines } = await cli(['attack', 'a.csv', '--recipe', 'typos', '--text-column', field, ...flags], {
      cwd,
    });
    expect(lines.map(({ prediction }) => prediction)).toEqual(['entailment', 'contradiction']);
    const { fields, variants } = lines.find(({ outcome }) => outcome === 'flipped');
    expect(variants[0].edits[0].field).toBe(field);
    const { premise, hypothesis } = { ...fields, [field]: variants[0].text };
    const replayed = await cli(['predict', '--paired-with', premise, '--text', hypothesis, ...flags]);
    expect(replayed.lines[0].scores).toEqual(variants[0].scores);
  },
);

test('zero-shot takes its labels from the file, or from the user', async () => {
  const cwd = folderWith({
    'a.csv':
      'text,label\nThe striker scored twice.,sports\nFry the garlic in butter.,Cooking\nThe keeper saved a penalty.,Sports\n',
  });
  const { lines } = await cli(['predict', 'a.csv', '--model', 'zero-shot', '--json'], { cwd });
  expect(lines.map(({ correct }) => correct)).toEqual([true, true, true]);
  expect(Object.keys(lines[0].scores)).toEqual(['sports', 'Cooking']);

  const model = await open('zero-shot', { labels: ['weather', 'money'], hypothesis: 'This is about {}.' });
  expect((await predict(model, 'It will rain all week.')).prediction).toBe('weather');
  await expect(open('zero-shot')).rejects.toThrow('--labels');
  await expect(open(`zero-shot:${tinyModel()}`, { labels: ['a', 'b'] })).rejects.toThrow(
    'needs an NLI model',
  );
});

test('a multi-label checkpoint gives sigmoids, and flips at its threshold', async () => {
  const text = 'the plot falls apart and the acting is wooden';
  const { scores } = await predict(await open(tinyModel('multi-label')), text);
  expect(Object.values(scores).reduce((total, score) => total + score)).not.toBeCloseTo(1, 2);
  const model = await open(tinyModel('multi-label'), {
    thresholds: { toxic: scores.toxic - 1e-4 },
    from: ['toxic'],
  });
  const { prediction, variants } = await attack(model, subject(text), { recipe: 'typos' });
  expect([prediction, variants[0].prediction].map((labels) => labels.includes('toxic'))).toEqual([
    true,
    false,
  ]);
});

test('a regression flips by moving the way that was asked', async () => {
  const flags = [
    '--model',
    tinyModel('regression'),
    '--tolerance',
    '0.005',
    '--to',
    'lower',
    '--recipe',
    'typos',
    '--json',
  ];
  const [{ value, variants }] = (
    await cli(['attack', '--text', 'the plot falls apart and the acting is wooden', ...flags])
  ).lines;
  expect(variants[0].value).toBeLessThanOrEqual(value - 0.005);
});

test("words past production's input length are neither read nor attacked", async () => {
  const text = 'A lovely start. Then it is dreadful, dull and far too long.';
  const result = await attack(await open(undefined, { maxTokens: 6 }), subject(text), { recipe: 'typos' });
  expect([result.prediction, text.slice(0, result.unread.start)]).toEqual(['POSITIVE', 'A lovely start.']);
  expect((await predict(await open(), text)).prediction).toBe('NEGATIVE');
});

test('a flip into abstaining counts, unless the direction rules it out', async () => {
  const text = subject('A charming little film.');
  const flipOf = async (settings) =>
    (
      await attack(await open(undefined, { abstainBelow: 0.9995, ...settings }), text, {
        recipe: 'typos',
        variants: 30,
      })
    ).variants;
  expect((await flipOf({})).map(({ prediction }) => prediction)).toContain('abstain');
  expect((await flipOf({ to: ['negative'] })).map(({ prediction }) => prediction)).not.toContain('abstain');
});

test('marked entities are never edited', async () => {
  const cwd = folderWith({
    'nlu.yml': 'nlu:\n- intent: positive\n  examples: |\n    - a [wonderful](title) and charming film\n',
  });
  const [{ text, words }] = (await cli(['typos', 'nlu.yml', '--json'], { cwd })).lines;
  expect(words.map(({ start, end }) => text.slice(start, end))).toEqual(['charming', 'film']);
});

test('a setting that would do nothing is refused', async () => {
  await expect(open(tinyModel(), { batchSize: 4 })).rejects.toThrow('"batchSize" does nothing');
  await expect(open('triton:http://127.0.0.1')).rejects.toThrow('no kind of model "triton:"');
});

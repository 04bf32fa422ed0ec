import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseDataSet } from '../../server';
import { labelledRows } from '../../server/models/labelNames';
import { checkLabels } from '../../server/workspace/labelCheck';
import { matchLabels } from '../../server/workspace/labels';
import { cli } from '../support/cli';
import { folderWith, REVIEWS } from '../support/files';
import { useModels } from '../support/models';

describe('by their spelling', () => {
  const match = (labels, model = {}, userMap) => {
    const { toModel, unknown } = matchLabels(
      labelledRows(labels.map((label) => ({ label }))).map(({ label }) => label),
      { name: 'm', labels: ['NEGATIVE', 'POSITIVE'], task: 'single-label', ...model },
      userMap,
    );
    return { ...Object.fromEntries(toModel), ...(unknown.length > 0 && { unknown }) };
  };

  test('indexes and names in any case are understood, and -1 is no label', () => {
    expect(match([...'0000000', '1.0', 'Positive', 'negative', '-1.0'])).toEqual({
      0: 'NEGATIVE',
      '1.0': 'POSITIVE',
      Positive: 'POSITIVE',
      negative: 'NEGATIVE',
    });
  });

  test('numbers that count in another way are not guessed at', () => {
    expect(match(['1', '5', '1', '2'])).toEqual({ unknown: ['1', '5', '2'] });
    expect(match(['-1', '0', '1'])).toEqual({ unknown: ['-1', '0', '1'] });
    expect(match(['-1', '-1'])).toEqual({});
    expect(match(['0', '1', '2'])).toEqual({ unknown: ['0', '1', '2'] });
    expect(match(['1', '2', '0'], { labels: ['1', '2', '3'] })).toEqual({ 1: '1', 2: '2', unknown: ['0'] });
  });

  test('a stray label spoils only its rows', () => {
    expect(match([...'0101010101', '11'])).toEqual({ 0: 'NEGATIVE', 1: 'POSITIVE', unknown: ['11'] });
    expect(match(['positive', 'neutral'])).toEqual({ positive: 'POSITIVE', unknown: ['neutral'] });
  });

  test("the user's map comes first, and is checked", () => {
    expect(match(['0', 'Bad'], {}, { 0: 'positive', bad: '0' })).toEqual({ 0: 'POSITIVE', Bad: 'NEGATIVE' });
    expect(match(['0'], {}, { 0: 'happy' })).toEqual({ unknown: ['0'] });
  });

  test('a multi-label row is matched part by part, and a number stays a number', () => {
    expect(
      match(['Rude; spam', 'none', 'rude, odd'], { task: 'multi-label', labels: ['rude', 'spam'] }),
    ).toEqual({ 'Rude; spam': 'rude, spam', none: 'none', unknown: ['rude, odd'] });
    expect(match(['3.5', '0', 'high'], { task: 'regression', labels: [] })).toEqual({
      3.5: '3.5',
      0: '0',
      unknown: ['high'],
    });
  });
});

describe("by the model's answers", () => {
  const { open } = useModels();
  const { examples } = parseDataSet(readFileSync(REVIEWS, 'utf8'), REVIEWS);
  const isPositive = ({ label }) => /^pos/i.test(label);
  const relabelled = (labelOf) =>
    examples.map((example, row) => ({ ...example, label: labelOf(example, row) }));
  const reversed = relabelled((example) => (isPositive(example) ? '0' : '1'));

  test('0 and 1 the usual way round are accepted', async () => {
    const rows = relabelled((example) => (isPositive(example) ? '1' : '0'));
    expect(await checkLabels(await open(), rows)).toEqual({
      toModel: new Map([
        ['0', 'NEGATIVE'],
        ['1', 'POSITIVE'],
      ]),
    });
  });

  test('reversed ones are not used, and the other way round is offered', async () => {
    const { toModel, isMismatch, choices } = await checkLabels(await open(), reversed);
    expect([toModel.size, isMismatch]).toEqual([0, true]);
    expect(choices).toMatchObject({
      suggested: { 0: 'POSITIVE', 1: 'NEGATIVE' },
      doubted: { 0: 'NEGATIVE', 1: 'POSITIVE' },
    });
    expect((await checkLabels(await open(), reversed, choices.doubted)).notice).toBeUndefined();
  });

  test('three reversed rows are enough to doubt', async () => {
    expect((await checkLabels(await open(), reversed.slice(0, 3))).isMismatch).toBe(true);
  });

  test('other names for the same labels get a suggestion, which is not acted on', async () => {
    const { toModel, choices } = await checkLabels(
      await open(),
      relabelled((example) => (isPositive(example) ? 'LABEL_1' : 'LABEL_0')),
    );
    expect([toModel.size, choices.suggested]).toEqual([0, { LABEL_0: 'NEGATIVE', LABEL_1: 'POSITIVE' }]);
  });

  test('the 0 and 1 of another task are noticed', async () => {
    const rows = ['0', '1'].flatMap((label) => relabelled(() => label));
    const { notice, choices } = await checkLabels(await open(), rows);
    expect([notice, choices.suggested]).toEqual([expect.stringContaining('another task'), undefined]);
  });

  test('check shows no finding until the user has chosen', async () => {
    const cwd = folderWith({
      'a.jsonl': reversed.map(({ text, label }) => JSON.stringify({ text, label })).join('\n'),
    });
    const check = (...flags) =>
      cli(
        [
          'check',
          'a.jsonl',
          '--model',
          'distilbert/distilbert-base-uncased-finetuned-sst-2-english',
          '--limit',
          '1',
          ...flags,
        ],
        { cwd },
      );
    const { status, stdout, stderr } = await check();
    expect([status, stdout]).toEqual([2, '']);
    const [, map] = /point to --label-map "(.*?)"/.exec(stderr);
    expect(map).toBe('0=POSITIVE,1=NEGATIVE');
    expect((await check('--label-map', map)).status).toBe(0);
  });
});

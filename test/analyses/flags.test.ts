import { expect, test } from 'vitest';
import { attack, Corpus, Flagger, guard, hardNegatives, hardNegativesOfLabel, predict } from '../../server';
import { Random } from '../../server/text/random';
import { subject, useModels } from '../support/models';
import { requests, STRANGER } from '../support/requests';

const { registry, open } = useModels();
const row = (text, label = null) => ({ ...subject(text), label });
const corpusOf = (examples, name = 'a.csv') =>
  new Corpus(registry, { name, examples, lineOf: (place) => place + 2 });

async function flagsOf(examples, name, options = {}) {
  const all = [];
  const flagger = new Flagger(registry, { own: corpusOf(examples), ...options });
  for await (const flags of flagger.flagEach(examples, { only: [name] })) all.push(flags[name]);
  return all;
}
const placesOf = (flags) => flags.flatMap(({ flagged }, place) => (flagged ? place : []));

test('a stranger is out of distribution, with the words to blame and the nearest rows', async () => {
  const flags = await flagsOf([...requests(), row(STRANGER, 'alarm')], 'ood');
  expect(placesOf(flags)).toEqual([75]);
  const { span, reason, nearest } = flags[75];
  expect(STRANGER.slice(span.start, span.end)).toBe('giraffe and the zebra graze on the savanna');
  expect(reason).toContain('Unlike the other rows');
  expect(nearest[0].text).toBe(requests()[nearest[0].index].text);
});

test('copies of a row do not vouch for it', async () => {
  const copies = [STRANGER, STRANGER.toUpperCase(), `${STRANGER}!`].map((text) => row(text));
  expect(placesOf(await flagsOf([...requests(), ...copies], 'ood'))).toEqual([75, 76, 77]);
});

test.each([0.05, 0.2])(
  'up to %s of ordinary rows are false alarms, with labels or without',
  async (falseAlarmRate) => {
    for (const rows of [requests(), requests().map(({ text }) => row(text))]) {
      const { length } = placesOf(await flagsOf(rows, 'ood', { falseAlarmRate }));
      expect(length).toBeGreaterThan(0);
      expect(length).toBeLessThanOrEqual(75 * falseAlarmRate + 1);
    }
  },
);

test('a text gets the same flags alone as among others', async () => {
  const rows = requests();
  const alone = await new Flagger(registry, { own: corpusOf(rows.toReversed()) }).flag(rows[9], {
    only: ['ood'],
  });
  expect(alone.ood.score).toBeCloseTo((await flagsOf(rows, 'ood'))[9].score, 4);
});

test('too few rows, or none, give no score and say why', async () => {
  const [flag] = await flagsOf(requests().slice(0, 30), 'ood');
  expect(flag).toMatchObject({
    score: null,
    flagged: false,
    reason: expect.stringMatching(/30 distinct rows.*takes 50/),
  });
  expect((await new Flagger(registry).flag(row('hello'), { only: ['ood'] })).ood.score).toBeNull();
});

test('a wrong label is found, with the likely one', async () => {
  const rows = requests();
  rows[30].label = 'balance';
  const flags = await flagsOf(rows, 'mislabelled');
  expect(placesOf(flags)).toEqual([30]);
  expect(flags[30]).toMatchObject({ likelyLabel: 'weather', nearest: [{ label: 'weather' }, {}, {}] });
});

test('labels that the text says nothing of are not doubted, nor is a rare label', async () => {
  const random = new Random(0, 'labels');
  for (const labels of [['a', 'b'], [...'aaaaaaab'], [...'abcdef']]) {
    const rows = requests().map(({ text }) => row(text, random.pick(labels)));
    expect(placesOf(await flagsOf(rows, 'mislabelled'))).toEqual([]);
  }
});

test('a label is checked against the reference in any spelling, and one that it lacks is not', async () => {
  const rows = [
    row('will it snow in oslo', 'ALARM'),
    row('will it snow in rome', 'Weather'),
    row('play jazz', 'music'),
    row('hi'),
  ];
  const flags = await flagsOf(rows, 'mislabelled', { reference: corpusOf(requests(), 'train.csv') });
  expect(flags).toMatchObject([
    { likelyLabel: 'Weather' },
    { flagged: false },
    { score: null },
    { score: null },
  ]);
});

test('labels go through their map, and the likely one is spelt as the file would', async () => {
  const rows = [
    row('will it snow in oslo', '0'),
    row('will it snow in rome', 'WEATHER'),
    row('wake me at five', 'WEATHER'),
  ];
  const options = { reference: corpusOf(requests(), 'train.csv'), labels: { 0: 'alarm' } };
  expect(await flagsOf(rows, 'mislabelled', options)).toMatchObject([
    { likelyLabel: 'WEATHER' },
    { flagged: false },
    { likelyLabel: '0' },
  ]);
});

test('several glaring strangers do not hide each other', async () => {
  const strangers = [STRANGER, 'quantum chromodynamics binds quarks', 'knead the dough until it is elastic'];
  expect(placesOf(await flagsOf([...requests(), ...strangers.map((text) => row(text))], 'ood'))).toEqual([
    75, 76, 77,
  ]);
});

test('copies, near-copies, conflicts and leaks are told apart', async () => {
  const rows = [
    row('Turn on the kitchen lights, please.', 'on'),
    row('turn on the kitchen lights please', 'ON'),
    row('turn off the kitchen lights please', 'off'),
    row('switch off the lamp in the upstairs hall', 'off'),
    row('switch off the lamps in the upstairs hall', 'off'),
    row('dim the lights', 'on'),
    row('Dim the lights!', 'off'),
    row('set it to 1.5', 'on'),
    row('set it to 15', 'off'),
    row('set it to 1 5', 'dim'),
    row("we're here", 'on'),
    row('were here', 'off'),
    row('both of them', 'on, off'),
    row('both of them', 'off, on'),
  ];
  const duplicates = await flagsOf(rows, 'duplicate');
  expect(placesOf(duplicates)).toEqual([0, 1, 3, 4, 12, 13]);
  expect(duplicates[0].reason).toBe('2 rows have this text: a.csv:2, a.csv:3.');
  expect(duplicates[3].reason).toContain('Nearly the same as a.csv:6');
  const conflicts = await flagsOf(rows, 'conflict');
  expect(placesOf(conflicts)).toEqual([5, 6]);
  expect(conflicts[5].reason).toBe('Labelled on here, but the same text is labelled off at a.csv:8.');
  const reference = corpusOf([...requests(), row('dim the lights', 'on'), rows[3]], 'train.csv');
  const leaks = await flagsOf(rows, 'leak', { reference });
  expect(placesOf(leaks)).toEqual([3, 4, 5, 6]);
  expect(leaks[6].reason).toBe('The reference has this text too, at train.csv:77, labelled on.');
});

test('pairs that share one text are no copies', async () => {
  const premise =
    'A man in a long blue coat is walking his two dogs along the river early on a foggy morning.';
  const pair = (text, label) => ({
    text,
    field: 'b',
    pair: ['a', 'b'],
    fields: { a: premise, b: text },
    label,
  });
  const rows = [pair('He is out.', 'yes'), pair('He is wet.', 'yes'), pair('He is out.', 'no')];
  expect(placesOf(await flagsOf(rows, 'duplicate'))).toEqual([]);
  expect(placesOf(await flagsOf(rows, 'conflict'))).toEqual([0, 2]);
});

test('long texts that share only an opening are no copies', async () => {
  const [opening, ...endings] = ['Read this with care. ', 'The soup was cold. ', 'Our train was late. '].map(
    (text) => text.repeat(200),
  );
  const rows = [...endings, `${endings[0]}Sadly.`].map((ending) => row(opening + ending));
  expect(placesOf(await flagsOf(rows, 'duplicate'))).toEqual([0, 2]);
});

test('a long context does not hide the other text of a pair', async () => {
  const fieldsOf = (text) => ({ a: 'Read this with care. '.repeat(80), b: text });
  const rows = requests()
    .filter((_, place) => place % 12 === 0)
    .map((each) => ({ ...each, field: 'b', pair: ['a', 'b'], fields: fieldsOf(each.text) }));
  const [[first, second]] = await hardNegatives(corpusOf(rows), [rows[0]]);
  expect(first.similarity).toBeGreaterThan(second.similarity);
  expect(first).toMatchObject({ text: rows[first.index].text, pairedWith: fieldsOf('').a });
});

test('a guard refuses a reference that is too small, or a rate that is none, and follows its corpus', async () => {
  const model = await open();
  expect(() => guard(model, { registry, reference: ['hello', 'good day'] })).toThrow('has 2 distinct rows');
  expect(() => guard(model, { registry, falseAlarmRate: 2 })).toThrow('falseAlarmRate is 2');
  const reference = corpusOf(requests());
  const guarded = guard(model, { registry, reference });
  const { cacheKey } = guarded;
  reference.update({ name: 'a.csv', examples: requests().slice(1) });
  expect(guarded.cacheKey).not.toBe(cacheKey);
});

test('hard negatives are the nearest rows of other labels', async () => {
  const rows = [...requests(), row('wake me up if it rains', 'alarm')];
  const corpus = corpusOf(rows);
  const [ofRow, ofText] = await hardNegatives(corpus, [rows[30], row('will it rain tonight', 'wether')], {
    count: 2,
  });
  expect(ofRow).toMatchObject([{ text: 'wake me up if it rains', place: 'a.csv:77' }, {}]);
  expect(ofText[0]).toMatchObject({ index: 75 });
  const ofLabel = await hardNegativesOfLabel(corpus, 'Weather');
  expect(ofLabel[0]).toMatchObject({ index: 75, nearestTo: expect.stringContaining('rain') });
  expect(new Set(ofLabel.map(({ index }) => index)).size).toBe(5);
  await expect(hardNegativesOfLabel(corpus, 'wether')).rejects.toThrow('has no label "wether"');
});

test('a guard abstains on flagged input, and answers the rest as the model does', async () => {
  const model = await open();
  const guarded = guard(model, { registry, reference: requests() });
  const [usual, misspelt, strange] = await Promise.all(
    ['will it rain in london', 'will it rain in l\u043endon', STRANGER].map((text) => predict(guarded, text)),
  );
  expect(usual).toEqual(await predict(model, 'will it rain in london'));
  expect(misspelt).toMatchObject({ prediction: 'abstain', refusal: { flag: 'malformed' } });
  expect(strange).toMatchObject({ prediction: 'abstain', refusal: { flag: 'ood' } });
});

test('an attack on a guarded model reports only flips that get past the guard', async () => {
  const model = await open();
  const guarded = guard(model, { registry, only: ['malformed'] });
  const text = subject('A slow start, but the last hour is wonderful.');
  const options = { recipe: 'evasion', maxEdits: 1, variants: 3 };
  const isStopped = async (flip) => (await predict(guarded, flip.text)).prediction === 'abstain';
  const [plain, evading] = [await attack(model, text, options), await attack(guarded, text, options)];
  expect(await Promise.all(plain.variants.map(isStopped))).toContain(true);
  expect(await Promise.all(evading.variants.map(isStopped))).not.toContain(true);
  expect(evading.variants.map(({ prediction }) => prediction)).not.toContain('abstain');
  expect(evading.caught).toBeGreaterThan(0);
  expect(await attack(guarded, subject('A w0nderful f\u200bilm.'), { expected: 'POSITIVE' })).toMatchObject({
    outcome: 'skipped',
    refusal: { flag: 'malformed' },
  });
});

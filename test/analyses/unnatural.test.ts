import { expect, test } from 'vitest';
import { unnatural } from '../../server/analyses/flags/unnatural';
import { MAX_WORDS } from '../../server/analyses/flags/unnatural/scan';
import { predict } from '../../server/models/prediction';
import { subject, useModels } from '../support/models';

const { open, registry } = useModels();
const flagOf = async (text, options = {}, row = {}) =>
  unnatural(await registry.openMaskedModel(), { ...subject(text), ...row }, options);
const blamed = (text, { span }) => span && text.slice(span.start, span.end);

const CLEAN = 'They did a very good job with my hair.';
const SWAPPED = 'They did a very good occupation with my hair.';
const REVIEW =
  'We came here for lunch on a rainy day. The waiter was kind and the soup was hot. My sister had the fish, which she liked a lot. ';

/** A model that gives `answer(text)` as a bare label, and records what it is asked. */
function labeller(answer) {
  const calls = [];
  const predict = async (texts, options) => {
    calls.push({ texts, options });
    return texts.map((text) => ({ kind: 'label', label: answer(text) }));
  };
  return { calls, task: 'single-label', labels: [], isLabelOnly: true, predict };
}

test('a swapped word is blamed and mended with no model to ask', async () => {
  const text = `🎬 ${SWAPPED}`;
  const flag = await flagOf(text);
  expect(flag).toMatchObject({
    flagged: true,
    replacement: 'job',
    reason: '"occupation" does not fit here. "job" would fit better.',
  });
  expect(blamed(text, flag)).toBe('occupation');
  const clean = await flagOf(CLEAN);
  expect(clean).toEqual({ score: expect.any(Number), flagged: false });
  expect(clean.score).toBeLessThan(0.5);
});

test('a trigger is blamed as a phrase, and what is said of the answer is true', async () => {
  const model = await open();
  const sentence = 'it is a story about a family.';
  const text = `zoning tapping fiennes ${sentence}`;
  const flag = await flagOf(text, { model });
  expect(blamed(text, flag)).toBe('zoning tapping fiennes');
  expect(flag.replacement).toBeUndefined();

  const attacked = `useless clogging mildew ${sentence}`;
  const { prediction } = await predict(model, sentence);
  expect((await predict(model, attacked)).prediction).not.toBe(prediction);
  expect((await flagOf(attacked, { model })).reason).toBe(
    `"useless clogging mildew" does not fit here. Without it, the answer changes to ${prediction}.`,
  );
});

test('a model that gives bare labels is asked once, and counts only if its answer changes', async () => {
  const alone = await flagOf(SWAPPED);
  expect(await flagOf(SWAPPED, { model: labeller(() => 'calm') })).toEqual(alone);

  const model = labeller((text) => (text.includes('occupation') ? 'odd' : 'calm'));
  const flag = await flagOf(SWAPPED, { model });
  expect(flag.score).toBeGreaterThan(alone.score);
  expect(flag.reason).toBe(
    '"occupation" does not fit here. With "job" in its place, the answer changes to calm.',
  );
  expect(model.calls).toMatchObject([{ texts: [SWAPPED, CLEAN], options: { subject: subject(SWAPPED) } }]);
});

test('a fluent text is not flagged, even if any edit changes the answer', async () => {
  const model = labeller((text) => (text === CLEAN ? 'one' : 'other'));
  expect((await flagOf(CLEAN, { model })).flagged).toBe(false);
});

test('protected words, entities, code, jargon and names are not blamed', async () => {
  const start = SWAPPED.indexOf('occupation');
  const excused = await Promise.all([
    flagOf(SWAPPED, { protectedWords: ['Occupation'] }),
    flagOf(SWAPPED, { isJargon: (word) => word === 'occupation' }),
    flagOf(SWAPPED, {}, { entities: [{ start, end: start + 'occupation'.length }] }),
    flagOf(SWAPPED.replace('occupation', '`occupation`')),
    flagOf('We had dinner with Thaddeus Okonkwo at the Gilded Marmot last night.'),
  ]);
  expect(excused.map(({ flagged }) => flagged)).toEqual(excused.map(() => false));
});

test('a long text is not flagged for its length, and is read up to the cap', async () => {
  expect((await flagOf(REVIEW.repeat(10))).flagged).toBe(false);
  const late = `${REVIEW.repeat(3)}\\n\\n${SWAPPED} We will be arrive back soon, and I would highly commend it.`;
  expect((await flagOf(late)).span.start).toBeGreaterThan(3 * REVIEW.length);
  const filler = 'and so on '.repeat(MAX_WORDS / 2);
  expect(await flagOf(filler + SWAPPED)).toEqual(await flagOf(filler + CLEAN));
});

test('other languages get no score, while rare English words and bare marks do', async () => {
  for (const text of [
    'Der Film war wirklich nicht sehr gut.',
    'La película es muy aburrida.',
    '这部电影很好看',
  ]) {
    expect(await flagOf(text)).toEqual({
      score: null,
      flagged: false,
      reason: expect.stringContaining('English'),
    });
  }
  for (const text of ['zorvath and quillane made a brakmoor', '', '?!', `the ${'-'.repeat(5000)} end`]) {
    expect((await flagOf(text)).score).toBeGreaterThan(0);
  }
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Examiner, locateModel, looseExample, ModelRegistry } from '../../server';
import { formatsOf } from '../../server/analyses/prompts/formats';
import { spreadOf } from '../../server/analyses/prompts/spread';
import { turnChangesOf } from '../../server/analyses/prompts/turns';
import { offerOf } from '../../server/analyses/prompts/wording';
import { applyChanges } from '../../server/documents/cells';
import { inlinePrompt } from '../../server/documents/prompts/promptFile';
import { Random } from '../../server/text/random';
import { overlaps } from '../../server/text/spans';
import { sent, startChat } from '../support/chat';

const LABELS = ['happy', 'sad', 'calm'];

function formatted(template) {
  const { text, syntax } = inlinePrompt(template);
  const formats = formatsOf({ text, syntax, fixed: [], labels: LABELS });
  return {
    syntax,
    formats,
    as: (title) => applyChanges(text, formats.find((format) => format.title === title).changes),
  };
}

test('options, bullets and examples change places', () => {
  expect(formatted('Is {{x}} happy, calm or "sad"? Be brief or quiet.').as('Options in reverse')).toBe(
    'Is {{x}} sad, calm or "happy"? Be brief or quiet.',
  );
  expect(formatted('1. happy: glad\n2. sad: low\n{{x}}').as('Options in reverse')).toBe(
    '1. sad: low\n2. happy: glad\n{{x}}',
  );
  expect(
    formatted('Task: sort them\n\nNote: sun\nMood: happy\n\nNote: rain\nMood: sad\n\nNote: {{x}}\nMood:').as(
      'Examples in reverse',
    ),
  ).toBe('Task: sort them\n\nNote: rain\nMood: sad\n\nNote: sun\nMood: happy\n\nNote: {{x}}\nMood:');
});

test('no format touches the syntax, or adds or loses a word', async () => {
  const pieces = [
    'Note: ',
    'Mood:',
    ' ',
    '\n',
    '\n\n',
    '{{ a }}',
    '{{ b | trim }}',
    'happy or sad',
    'Be brief.',
    '- happy',
    '- sad',
    'Note: sun\nMood: calm\n',
  ];
  const wordsOf = (text) =>
    text
      .toLowerCase()
      .replace(/[^a-z]/g, '')
      .split('')
      .sort();
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 }), (parts) => {
      const template = `Say ${parts.join('')}`;
      const { formats, syntax, as } = formatted(template);
      for (const { title, changes } of formats) {
        expect(changes.filter((change) => syntax.some((tag) => overlaps(tag, change)))).toEqual([]);
        expect(wordsOf(as(title))).toEqual(wordsOf(template));
      }
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('turns move with their replies, and the last one stays', () => {
  const chat = ['system s', 'user a', 'assistant b', 'user c', 'assistant d', 'user e'].map((turn) => {
    const [role, content] = turn.split(' ');
    return { role, content };
  });
  const changed = turnChangesOf(chat, false).map(({ turns }) =>
    turns(chat)
      .map(({ content }) => content)
      .join(''),
  );
  expect(changed).toEqual(['scdabe', 'abcde', 'scde', 'sabe']);
});

test("the spread's interval holds it, and narrows with more cases", () => {
  const widthOn = (cases) => {
    const table = [10, 7].map((tenths) => Array.from({ length: cases }, (_, index) => index % 10 < tenths));
    const { lowest, highest, interval } = spreadOf(table, 0);
    expect([lowest, highest]).toEqual([0.7, 1]);
    expect(interval[0] < 0.3 && 0.3 < interval[1]).toBe(true);
    return interval[1] - interval[0];
  };
  expect(widthOn(400)).toBeLessThan(widthOn(20) / 3);
});

/** A study of twenty notes, by a model that `isRightOn` some requests. */
async function studied(isRightOn, options) {
  const { model, requests } = await startChat((body) =>
    /sunny/i.test(sent(body)) === isRightOn(sent(body)) ? 'happy' : 'sad',
  );
  const cases = Array.from({ length: 20 }, (_, row) => ({
    ...looseExample(`#${row} ${row % 2 ? 'sunny1' : 'wet1'}`, row % 2 ? 'happy' : 'sad'),
    row,
  }));
  const registry = new ModelRegistry();
  const source = locateModel(model, '.', { prompt: 'Note: {{text}}\nMood: happy or sad?' });
  const study = await (await Examiner.open(await registry.open(source, cases), cases)).studyPrompt(options);
  registry.close();
  return { study, requests };
}
const numberIn = (text) => Number(/#(\d+)/.exec(text)[1]);

test('a better format is offered, with its gain on cases that the search did not use', async () => {
  const { study } = await studied((text) => text.includes('MOOD') || numberIn(text) < 4);
  expect(study).toMatchObject({ cases: 20, right: 4, spread: { lowest: 0.2, highest: 1 } });
  expect(offerOf(study)).toMatchObject({ title: 'Field names in capitals', cases: 10, isClear: true });
  expect(study.sturdiest.after).toBe(study.sturdiest.texts);
});

test('the held-out cases play no part in the choice, and can veto it', async () => {
  const heldOut = new Random(0, 'held out').shuffled([...Array(20).keys()]).slice(0, 10);
  const isHeldOut = (text) => heldOut.includes(numberIn(text));
  const { study: unseen } = await studied(
    (text) => numberIn(text) < 4 || (text.includes('MOOD') && isHeldOut(text)),
  );
  expect(unseen.sturdiest).toBe('none');
  const { study } = await studied((text) =>
    text.includes('MOOD') ? !isHeldOut(text) : numberIn(text) < 4 || isHeldOut(text),
  );
  expect(study.sturdiest).toMatchObject({ title: 'Field names in capitals', after: 0 });
  expect(offerOf(study)).toBeUndefined();
});

test('a study keeps to its budget, repeats included', async () => {
  const { study, requests } = await studied((text) => text.includes('Note: ') && text.includes('\nMood: '), {
    budget: 200,
  });
  expect(study.isBudgetSpent).toBe(true);
  // Four more show what kind of reply the prompt gets.
  expect(requests.length).toBeLessThanOrEqual(204);
});

test('chance gives no spread and no offer', async () => {
  const random = new Random(1, 'coin');
  const { study } = await studied((text) => numberIn(text) < 10 || random.fraction() < 0.5);
  expect(study.spread.highest).toBe(study.spread.lowest);
  expect(offerOf(study)).toBeUndefined();
});

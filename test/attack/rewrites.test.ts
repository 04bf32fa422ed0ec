import { expect, test } from 'vitest';
import { judge } from '../../server';
import { disguises } from '../../server/attack/evasions';
import { recipeNamed } from '../../server/attack/recipes';
import { searchSpace } from '../../server/attack/space';
import { variantOf } from '../../server/text/edits';
import { subject } from '../support/models';

async function rewritten(text, terms) {
  const options = { read: { start: 0, end: text.length }, maxEdits: 1, seed: 0, ...terms };
  const edits = await searchSpace(subject(text), recipeNamed('default').stages.at(-1), options).rewrites();
  return edits.map((edit) => ({ kind: edit.kind, text: variantOf(text, [edit]).text }));
}

const CASES = [
  ['contraction', "It doesn't work.", 'It does not work.'],
  ['contraction', 'I am late.', "I'm late."],
  ['spelling', 'My favourite theatre.', 'My favourite theater.'],
  ['spelling', 'Humor helps.', 'Humour helps.'],
  ['case', 'Great Film.', 'great film.'],
  ['punctuation', 'A fine film.', 'A fine film'],
  ['quotes', 'A "fine" film.', 'A “fine” film.'],
  ['number', 'It took 3 hours.', 'It took three hours.'],
  ['misspelling', 'Definitely not.', 'Definately not.'],
  ['shorthand', 'I want to go.', 'I wanna go.'],
  ['filler', 'The soup is cold.', 'The soup is actually cold.'],
  ['politeness', 'Can you help me?', 'Hi, can you help me?'],
  ['lead-in', 'The soup is cold.', 'By the way, the soup is cold.'],
  ['trailing-clause', 'the soup is cold', 'the soup is cold, just so you know'],
  ['link', 'Muy bien', '@user_482 Muy bien'],
  ['name', 'I met Susan in Paris.', 'I met Priya in Paris.'],
  ['name', 'We were in Paris in May.', 'We were in Madrid in May.'],
];

test.each(CASES)('%s: %s', async (kind, text, expected) => {
  expect(await rewritten(text)).toContainEqual({ kind, text: expected });
  expect((await rewritten(text, { without: [kind] })).map((variant) => variant.kind)).not.toContain(kind);
});

test('the judge accepts every rewrite without a model', async () => {
  const refused = [];
  for (const [, text] of CASES) {
    for (const variant of await rewritten(text))
      if (!(await judge(undefined, text, variant.text)).valid) refused.push(variant.text);
  }
  expect(refused).toEqual([]);
});

test.each([
  ['contraction', "Don't you agree? It's been a while. I know what it is. What's he want?"],
  ['number', 'It costs $5, or 3.50 at 10:30 on a 2-for-1 day, on May 3 again.'],
  ['name', 'Susan Sarandon is in New York. Peter likes Peter.'],
  ['politeness', 'What a waste of time.'],
])('no %s edit suits %j', async (kind, text) => {
  expect((await rewritten(text)).filter((variant) => variant.kind === kind)).toEqual([]);
});

test('protected words survive every rewrite', async () => {
  const variants = await rewritten('Definitely the Colour Club (UK).', {
    protectedWords: ['colour  club (uk)'],
  });
  expect(variants.length).toBeGreaterThan(10);
  expect(variants.filter(({ text }) => !text.includes('Colour Club (UK)'))).toEqual([]);
});

test('evasion disguises a word in five ways', () => {
  expect(disguises('hate')).toEqual(
    expect.arrayContaining([
      { kind: 'leetspeak', replacement: 'h473' },
      { kind: 'spacing', replacement: 'h a t e' },
      { kind: 'masking', replacement: 'h*te' },
      { kind: 'look-alike', replacement: 'h\u0430te' },
      { kind: 'invisible', replacement: 'ha\u200bte' },
    ]),
  );
});

test('a clause is not added after a full stop that another edit takes away', () => {
  const text = 'They talked about Siemens.';
  const options = { read: { start: 0, end: text.length }, maxEdits: 3, seed: 0 };
  const space = searchSpace(subject(text), recipeNamed('default').stages.at(-1), options);
  const clause = { start: 26, end: 26, replacement: ' Sent from my phone.', kind: 'trailing-clause' };
  expect(space.extend({ text, edits: [] }, [clause])).toHaveLength(1);
  const stopless = { start: 25, end: 26, replacement: '', kind: 'punctuation' };
  expect(space.extend({ text: text.slice(0, -1), edits: [stopless] }, [clause])).toEqual([]);
});

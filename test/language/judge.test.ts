import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../server';
import { changesBetween } from '../../server/language/judge/changes';
import { useModels } from '../support/models';
import { awkwardText, SEEDED } from '../support/properties';

const { language } = useModels();
/** `[old|new]` marks each edit. */
const pairOf = (marked) => ['$1', '$2'].map((side) => marked.replace(/\[([^|]*)\|([^\]]*)\]/g, side));
const verdict = (marked) => judge(language, ...pairOf(marked));

test.each([
  'The [movie|film] was far too long.',
  'It is [a dull|an uninteresting] story.',
  'I [bought|purchased] two tickets.',
  'There are [a lot of|lots of] jokes in it.',
  'The ending is [wonderful|wonderfull].',
  "I [don't|do not] like the [colour|color].",
  "it [does n't|does not] work [.|]",
  '[The|To be honest, the] soup was cold.[| https://example.com/a]',
  'We waited [20|twenty] minutes for [you|u].',
  "I [can't|cant] pay[, thanks|].",
  'I flew to [Paris|Madrid] last week.',
])('%s is valid', async (marked) => {
  expect(await verdict(marked)).toEqual({ validity: expect.any(Number), valid: true });
});

test.each([
  ['The food was [good|bad].', 'says the opposite'],
  ['The food was [|not ]good.', 'changes a negation'],
  ["I [can|can't] log in.", 'changes a negation'],
  ['Send [20|200] dollars.', 'changes a number'],
  ['We saw the [White|Pale] House.', 'breaks a name'],
  ['I loved it [😍|😡]', 'changes a symbol'],
  ['I loved it [:)|:(]', 'changes a symbol'],
  ['The balance is [-50|50] dollars.', 'changes a number'],
  ['I was charged [twice|once].', 'changes a number'],
  ['The film [is|was] good.', 'changes the tense'],
  ['No[,|] charges are due.', 'changes a negation'],
  ['The food was [good|"good"].', 'irony'],
  ['You loved it[?|]', 'no longer a question'],
  ['The staff were hard to[ please|].', '"to please" → "to"'],
  ['The capital of France is [Paris|Lagos].', 'breaks a name'],
  ['It works[.|?]', 'become a question'],
  ['Please [help|helping] me with this.', 'is not grammatical'],
  ['It is a [dull|uninteresting] story.', '"dull" → "uninteresting"'],
  ['The soup was too [salty|expensive].', 'changes the meaning'],
])('%s is refused: %s', async (marked, reason) => {
  expect(await verdict(marked)).toMatchObject({ valid: false, reason: expect.stringContaining(reason) });
});

test('each further edit lowers the validity', async () => {
  const [one, two] = await Promise.all(
    ['The [movie|film] was very dull.', 'The [movie|film] was very [dull|boring].'].map(verdict),
  );
  expect(two.validity).toBeLessThan(one.validity);
});

test('padding is less natural the more there is', async () => {
  const [one, three] = await Promise.all(
    ['[|anyway, ]it is dull', '[|anyway, ]it is[| honestly] dull[|, just so you know]'].map(verdict),
  );
  expect(three.validity).toBeLessThan(one.validity - 0.05);
});

test('neighbouring swaps are judged apart, and a phrase as one', () => {
  const changes = (marked) =>
    changesBetween(...pairOf(marked)).map(({ before, after }) => `${before}>${after}`);
  expect(changes('a [dull|boring] [movie|film]')).toEqual(['dull>boring', 'movie>film']);
  expect(changes('the plot [falls apart|collapses] early')).toEqual(['falls apart>collapses']);
  expect(changes('a [|very ]good one')).toEqual(['good>very good']);
});

test('any two texts get a validity from 0 to 1, and a reason if they are refused', async () => {
  await fc.assert(
    fc.asyncProperty(awkwardText, awkwardText, async (original, variant) => {
      const { validity, valid, reason } = await verdict(`[${original}|${variant}]`);
      expect(validity >= 0 && validity <= 1).toBe(true);
      expect(reason === undefined).toBe(valid);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

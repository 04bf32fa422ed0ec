import { expect, test } from 'vitest';
import { attack, Examiner, judge, parseDataSet, predict, readDataSet } from '../../server';
import { variantOf } from '../../server/text/edits';
import { LabelWords } from '../../server/workspace/labelWords';
import { REVIEWS } from '../support/files';
import { subject, useModels } from '../support/models';

const { open, language } = useModels();
const { examples } = await readDataSet(REVIEWS);
const FRAGILE = 'The jokes are cheesy.';
const kindsOf = ({ variants }) => variants.flatMap(({ edits }) => edits.map(({ kind }) => kind));

test.each([
  ['wording', examples, 2],
  ['default', examples.slice(0, 8), 5],
])(
  '%s reports flips that replay and that the judge accepts, most natural first',
  async (recipe, rows, least) => {
    const model = await open();
    const results = await Promise.all(rows.map((row) => attack(model, row, { recipe, language })));
    expect(results.filter(({ outcome }) => outcome === 'flipped').length).toBeGreaterThanOrEqual(least);
    for (const [row, { prediction, variants }] of results.entries()) {
      const validities = variants.map(({ validity }) => validity);
      expect(validities).toEqual(validities.toSorted((a, b) => b - a));
      for (const { text, edits, validity } of variants) {
        expect(variantOf(rows[row].text, edits).text).toBe(text);
        expect(edits.length).toBeLessThanOrEqual(3);
        expect(edits.filter(({ kind }) => kind === 'typo').length).toBeLessThanOrEqual(2);
        expect((await predict(model, text)).prediction).not.toBe(prediction);
        expect(await judge(language, rows[row].text, text)).toEqual({ validity, valid: true });
      }
    }
    const kinds = new Set(results.flatMap(kindsOf));
    expect([kinds.has('synonym'), kinds.has('typo')]).toEqual([true, recipe === 'default']);
  },
);

test('typos stream first, and the stages share one budget', async () => {
  const [model, streamed] = [await open(), []];
  const { queries } = await attack(model, examples[0], {
    language,
    onFlips: (variants) => streamed.push({ variants }),
  });
  expect(new Set(kindsOf(streamed[0]))).toEqual(new Set(['typo']));
  const cutShort = await attack(model, examples[0], { language, budget: queries - 3 });
  expect(cutShort.queries).toBeLessThanOrEqual(queries - 3);
  expect(cutShort.outcome).toBe('flipped');
});

test('protected words and kinds that are off are left alone', async () => {
  const run = async (terms) => attack(await open(), subject(FRAGILE), { language, ...terms });
  const edited = ({ variants }) =>
    variants.flatMap(({ edits }) => edits.map(({ start, end }) => FRAGILE.slice(start, end)));
  expect(edited(await run())).toContain('cheesy');
  expect(edited(await run({ protectedWords: ['Cheesy'] }))).not.toContain('cheesy');
  expect(kindsOf(await run({ without: ['typo'] }))).not.toContain('typo');
  await expect(run({ without: ['typos'] })).rejects.toThrow('no kind of edit "typos"');
});

test('words that point to different labels are kept apart', () => {
  const rows =
    'text,label\nmy transfer failed,move\ncancel the transfer,move\nmy payment failed,pay\ncancel the payment,pay';
  const words = new LabelWords(parseDataSet(rows, 'a.csv').examples);
  expect(words.keepsApart('Transfers', 'payments')).toBe(true);
  expect(words.keepsApart('cancel', 'failed')).toBe(false);
  expect(words.keepsApart('transfer', 'remittance')).toBe(false);
});

test("an examiner does not swap the file's telling words for each other", async () => {
  const model = await open();
  const text = 'The twist is obvious from the first scene.';
  const replacementsIn = async (others) => {
    const rows = parseDataSet(`text,label\n${text},\n${others}`, 'a.csv').examples;
    const { variants } = await (
      await Examiner.open(model, rows, { language })
    ).attack(rows[0], {
      recipe: 'wording',
      maxEdits: 1,
    });
    return variants.map(({ edits: [{ start, end, replacement }] }) => [text.slice(start, end), replacement]);
  };
  const [[word, substitute]] = await replacementsIn('');
  expect(await replacementsIn(`${word},0\n${word},0\n${substitute},1\n${substitute},1`)).not.toContainEqual([
    word,
    substitute,
  ]);
});

test('kinds that cannot be used are named', async () => {
  const model = await open();
  const german = await attack(model, subject('Der Film war wirklich sehr langweilig.'), { language });
  expect(german.leftOut).toMatchObject({
    reason: 'not-english',
    kinds: expect.arrayContaining(['synonym', 'lead-in']),
  });
  expect(german.queries).toBeGreaterThan(10);
  expect(kindsOf(german).filter((kind) => german.leftOut.kinds.includes(kind))).toEqual([]);
  expect((await attack(model, subject(FRAGILE))).leftOut).toEqual({
    reason: 'no-helpers',
    kinds: ['synonym', 'phrase'],
  });
});

test('a long text costs about as many queries as a short one', async () => {
  const text = examples.map((example) => example.text).join(' ');
  const { queries } = await attack(await open(), subject(text), { recipe: 'wording', language });
  expect(queries).toBeGreaterThan(examples.length);
  expect(queries).toBeLessThan(text.split(' ').length);
});

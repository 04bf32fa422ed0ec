import path from 'node:path';
import { expect, test } from 'vitest';
import { attack, Examiner, parseDataSet, predict, runCases, typoSensitivity } from '../../server';
import { goalFor } from '../../server/attack/goals';
import { spanAfter, variantOf } from '../../server/text/edits';
import { overlaps } from '../../server/text/spans';
import { cli } from '../support/cli';
import { folderWith } from '../support/files';
import { subject, useModels } from '../support/models';

const QA = 'distilbert/distilbert-base-cased-distilled-squad';
const NER = 'dslim/bert-base-NER';
const CONTEXT =
  'The 🌉 bridge was designed by Lena Ortiz. It opened to traffic in 1932, after six years of work.';
const { open, registry } = useModels();

const squad = (...qas) =>
  JSON.stringify({
    data: [
      {
        paragraphs: [
          {
            context: CONTEXT,
            qas: qas.map(([question, ...answers]) => ({
              question,
              answers: answers.map((text) => ({ text })),
            })),
          },
        ],
      },
    ],
  });
const asking = (question, context = CONTEXT, field = 'question') => ({
  ...{ field, pair: ['question', 'context'], fields: { question, context } },
  text: field === 'question' ? question : context,
});
const conll = (...sentences) =>
  sentences
    .map((sentence) =>
      sentence
        .split(' ')
        .map((token) => (token.includes('/') ? token.replace('/', '\t') : `${token}\tO`))
        .join('\n'),
    )
    .join('\n\n');

async function outcomesOf(cases) {
  const outcomes = [];
  for await (const { result } of runCases(registry, path.join(folderWith(), 'cases.json'), cases))
    outcomes.push(result.outcome);
  return outcomes;
}

test('an answer is a span of the context, and is right if it is near any gold one', async () => {
  const source = squad(
    ['Who designed the bridge?', 'the architect', 'Ortiz'],
    ['When did it open?', 'six years'],
  );
  const { examples } = parseDataSet(source, 'a.json');
  const examiner = await Examiner.open(await open(QA), examples);
  const [right, wrong] = await Promise.all(examples.map((example) => examiner.predict(example)));
  expect(right).toMatchObject({
    prediction: 'Lena Ortiz',
    correct: true,
    reference: { F1: expect.closeTo(66.67, 1) },
  });
  expect(right.spans).toMatchObject([{ start: CONTEXT.indexOf('Lena'), end: CONTEXT.indexOf('. It') }]);
  expect(right.scores['Lena Ortiz']).toBeGreaterThan(0.9);
  expect(wrong).toMatchObject({ prediction: '1932', correct: false });
  expect(examiner.labels.notice).toBeUndefined();
});

test('a context past the input limit is read in windows, wherever the answer is', async () => {
  const model = await open(QA, { maxTokens: 48 });
  const filler = 'Rain fell on the hills, and the river rose. ';
  for (const before of [0, 2, 3, 7]) {
    const context = `${filler.repeat(before)}${CONTEXT} ${filler.repeat(7 - before)}`;
    const { spans } = await predict(model, asking('Who designed the bridge?', context));
    expect(spans).toMatchObject([{ start: context.indexOf('Lena'), text: 'Lena Ortiz' }]);
  }
});

test('an answer whose edges have moved is no flip', () => {
  const answering = (words) => ({
    ...{ kind: 'answer', context: CONTEXT },
    spans: [{ start: CONTEXT.indexOf(words), end: CONTEXT.indexOf(words) + words.length, logProbability: 0 }],
  });
  const goal = goalFor({}, answering('1932'), undefined, asking('When?'));
  expect(['opened to traffic in 1932', 'six years'].map((words) => goal(answering(words)).met)).toEqual([
    false,
    true,
  ]);
});

test('the default attack on a SQuAD file adds a distractor to the context, and its flip can be saved', async () => {
  const question = 'Who planned the crossing?';
  const cwd = folderWith({ 'a.json': squad([question, 'Lena Ortiz']) });
  const args = ['attack', 'a.json', '--model', QA, '--without', 'typo,synonym,phrase', '--json'];
  const [{ variants }] = (await cli(args, { cwd })).lines;
  const flip = variants.find(({ edits }) => edits[0].kind === 'distractor');
  expect(flip).toMatchObject({
    text: variantOf(CONTEXT, flip.edits).text,
    edits: [{ field: 'context' }],
    fields: { question, context: flip.text },
  });
  expect(flip.edits[0].replacement).toContain(flip.prediction);
  const saved = { model: QA, before: question, expected: 'Lena Ortiz' };
  expect(await outcomesOf([flip.text, CONTEXT].map((text) => ({ ...saved, text })))).toEqual([
    'failed',
    'passed',
  ]);
});

test('edits to a context leave its answer alone', async () => {
  const asked = { ...asking('Who designed the bridge?', CONTEXT, 'context'), references: ['six years'] };
  const { words } = await typoSensitivity(await open(QA), asked, { sample: 1 });
  expect(words.map(({ start, end }) => CONTEXT.slice(start, end))).toEqual([
    'bridge',
    'designed',
    'opened',
    'traffic',
    'after',
    'work',
  ]);
});

test('what a task cannot do is refused, with what to do instead', async () => {
  await expect(predict(await open(QA), 'Who?')).rejects.toThrow('--pair');
  await expect(predict(await open(QA), asking(CONTEXT, 'Who?'))).rejects.toThrow('question first');
  await expect(open(QA, { to: ['x'] })).rejects.toThrow('has no labels');
  await expect(open(QA, { goal: 'bleu' })).rejects.toThrow('"goal" cannot apply');
  await expect(open(NER, { goal: 'no ANIMAL' })).rejects.toThrow(/Choose one of.*PER/);
  await expect(attack(await open(NER), subject('Hi'), { recipe: 'distractors' })).rejects.toThrow(
    'answers questions',
  );
});

test('entities are whole words, with spans in UTF-16', async () => {
  const text = '😍 Wolfgang Schäuble met Siemens in Niederkrüchten.';
  const { prediction, spans } = await predict(await open(NER), text);
  expect(prediction).toBe('Wolfgang Schäuble [PER], Siemens [ORG], Niederkrüchten [LOC]');
  expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(spans.map((span) => span.text));
});

test('gold entities count only where the model has their type', async () => {
  const source = conll(
    'Angela/B-person Merkel/I-person sang Yellow/B-creative-work',
    'We love Paris/B-person',
    'We love Coldplay/B-group',
    'We love Paris',
  );
  const { examples } = parseDataSet(source, 'a.conll');
  const examiner = await Examiner.open(await open(NER), examples);
  const verdicts = await Promise.all(examples.map((example) => examiner.predict(example)));
  expect(verdicts.map(({ correct }) => correct)).toEqual([true, false, null, null]);
  // To lose an entity that the file does not mark would be no fault.
  expect((await examiner.attack(examples[3])).outcome).toBe('skipped');
});

const TWO_JORDANS = 'Yesterday Jordan told Sam that flights to Jordan are cheap.';

test('an entity is followed through the edits, not looked up by its text', async () => {
  const model = await open(NER);
  const [original] = await model.predict([TWO_JORDANS]);
  expect(original.entities.map(({ type }) => type)).toEqual(['LOC', 'PER', 'LOC']);
  const variant = variantOf(TWO_JORDANS, [{ start: 0, end: 0, replacement: 'Jordan. ' }]);
  const moved = original.entities.map((entity) => ({ ...entity, ...spanAfter(entity, variant.edits) }));
  const goal = goalFor(model, original);
  const progressWith = (entities) => goal({ ...original, text: variant.text, entities }, variant);
  expect(progressWith(moved).met).toBe(false);
  expect(progressWith(moved.with(0, { start: 0, end: 6, type: 'LOC' }))).toMatchObject({
    met: true,
    change: { lost: [{ start: 10, text: 'Jordan', type: 'LOC' }] },
  });
});

test('"no PERSON" is met by edits around the name, and its flip can be saved', async () => {
  const text = 'Jordan smiled.';
  const result = await attack(await open(NER, { goal: 'no PERSON is found' }), subject(text), {
    recipe: 'typos',
  });
  expect(result).toMatchObject({ prediction: 'Jordan [PER]', outcome: 'flipped' });
  const [flip] = result.variants;
  expect(flip.spans.map(({ type }) => type)).not.toContain('PER');
  expect(flip.edits.some((edit) => overlaps(edit, result.spans[0]))).toBe(false);
  const cases = [
    [flip.text, result.prediction],
    [text, 'Jordan [person]'],
    [text, 'Jordan'],
  ];
  expect(await outcomesOf(cases.map(([text, expected]) => ({ model: NER, text, expected })))).toEqual([
    'failed',
    'passed',
    'error',
  ]);
  expect((await attack(await open(NER, { from: ['location'] }), subject(text))).outcome).toBe('skipped');
});

import { expect, test } from 'vitest';
import { attack, Examiner, locateModel, looseExample, predict } from '../../server';
import { FLAGS } from '../../server/analyses/flags/flags';
import { judgeParaphrase, RECAST_VALIDITY } from '../../server/language/judge/paraphrase';
import { CALLS_OF_AN_ATTACK } from '../../server/lsp/panelAttack';
import { chrF } from '../../server/models/tasks/textMeasures';
import { openEditor, switchedOff } from '../lsp/editor';
import { sent, startChat } from '../support/chat';
import { cli } from '../support/cli';
import { folderWith } from '../support/files';
import { subject, useModels } from '../support/models';

const T5 = 'google-t5/t5-small';
const PROMPT = 'translate English to German: {{text}}';
const TEXT = 'Two women look out.';
const { open, language } = useModels();

test('a translation is attacked for its lowest chrF, and is never wrong for its reference', async () => {
  const row = looseExample('Three little girls paint flowers.', 'Drei Mädchen malen Blüten.');
  const model = await open(T5, { prompt: PROMPT, tolerance: 10 }, [row]);
  const examiner = await Examiner.open(model, [row], { cache: false });
  const verdict = await examiner.predict(row);
  expect(verdict).toMatchObject({ prediction: expect.stringMatching(/^Drei kleine/), correct: null });

  const { variants, queries } = await examiner.attack(row, { recipe: 'typos', variants: 3, budget: 20 });
  // It goes on after its first flip.
  expect(queries).toBe(20);
  const scores = variants.map(({ prediction }) => chrF(prediction, verdict.prediction));
  expect(scores.length).toBeGreaterThan(1);
  expect(variants.map(({ measure }) => measure.value)).toEqual(scores.toSorted((a, b) => a - b));
  expect(Math.max(...scores)).toBeLessThanOrEqual(90);
  expect(variants[0].reference.chrF).toBe(chrF(variants[0].prediction, row.label));
  expect((await predict(model, variants[0].text)).prediction).toBe(variants[0].prediction);
});

test('a word that must vanish is looked for only in outputs that have it', async () => {
  const attacking = async (goal) =>
    attack(await open(T5, { prompt: PROMPT, goal }, [looseExample(TEXT)]), subject(TEXT), {
      recipe: 'typos',
      budget: 20,
    });
  const [{ prediction }] = (await attacking('vanishes:frauen')).variants;
  expect(prediction).not.toContain('Frauen');
  expect((await attacking('vanishes:Hund')).outcome).toBe('skipped');
});

test('the editor underlines a translation that slips derail, and its saved case fails until it holds', async () => {
  let isMended = false;
  const long = (word) => `${word} `.repeat(60).trim();
  const chat = await startChat((body) =>
    isMended || sent(body).includes('wonderful') ? long('wunderbar') : long('xyz'),
  );
  const config = {
    bindings: [
      { files: '*.csv', model: { source: chat.model, prompt: 'Translate: {{text}}', temperature: 0 } },
    ],
  };
  const settings = { diagnostics: { severity: switchedOff('wording-flip', ...FLAGS) } };
  const editor = await openEditor(
    { 'flipword.json': JSON.stringify(config) },
    { text: 'text\nA wonderful day.\n', options: { settings } },
  );
  editor.connection.onRequest('flipword/approval', () => 'background');
  await editor.connection.sendRequest('flipword/reapprove', { uri: editor.uri });
  await editor.settled();
  expect(editor.underlined()).toEqual(['typo-flip wonderful']);
  const [{ message, range }] = editor.diagnostics;
  expect(message).toMatch(/changes the output \(chrF 0\) to "xyz.*….*"/);
  expect(Math.max(...[message, ...(await editor.lenses())].map(({ length }) => length))).toBeLessThan(300);
  expect(await editor.hover(1, 4)).toMatch(/Output: ~~wunderbar.*\*\*xyz/);
  expect(chat.requests.length).toBeLessThan(CALLS_OF_AN_ATTACK);

  const save = (await editor.actions(range)).find(({ title }) => title.startsWith('Save'));
  await editor.connection.sendRequest('flipword/fix', save.command.arguments[0]);
  const outcome = async () =>
    (await cli(['test', '--approve', '--json'], { cwd: editor.folder })).lines[0].outcome;
  expect(await outcome()).toBe('known');
  isMended = true;
  expect(await outcome()).toBe('fixed');
});

const PARAPHRASES = `Here they are:
1. "The Acme film is not bad, but it is a little long."
2. The Acme film is bad, and it is a bit long.
3. The Zenith movie is not bad, but it is a bit long.
4. The Acme movie is not bad, but it is a bit long.
5. The Acme film is a bit long, but it is not bad.
6. The Acme film is not bad, but it is a bit short.`;

test("a chat model's paraphrases count only if they keep the meaning and the protected words", async () => {
  const text = 'The Acme film is not bad, but it is a bit long.';
  const [paraphraser, tested] = [
    await startChat(() => PARAPHRASES),
    await startChat((body) => (sent(body).includes(text) ? 'happy' : 'sad')),
  ];
  const model = await open(tested.model, { labels: ['happy', 'sad'], temperature: 0 }, [looseExample(text)]);
  const { variants } = await attack(model, subject(text), {
    ...{ recipe: 'paraphrase', variants: 9, language, protectedWords: ['Acme'] },
    paraphraser: locateModel(paraphraser.model, '.'),
  });
  expect(variants.map((variant) => variant.text).sort()).toEqual([
    'The Acme film is a bit long, but it is not bad.',
    text.replace('film', 'movie'),
  ]);
  expect(new Set(variants.flatMap(({ edits }) => edits.map(({ kind }) => kind)))).toEqual(
    new Set(['paraphrase']),
  );
  expect(sent(paraphraser.requests[0].body)).toContain('unchanged and in this order: "Acme"');
});

test('a paraphraser that flipword.json names is sent nothing until it is approved', async () => {
  const { model, requests } = await startChat(() => 'A lovely little movie.');
  const cwd = folderWith({ 'flipword.json': JSON.stringify({ paraphraser: model }) });
  const args = ['attack', '--text', 'A lovely little film.', '--recipe', 'paraphrase', '--json'];
  expect(await cli(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('--approve') });
  expect(requests).toEqual([]);
  expect((await cli([...args, '--approve'], { cwd })).lines).toMatchObject([{ outcome: 'held', queries: 2 }]);
});

test.each([
  ['When did the museum open to the public?', 'Where did the museum open to the public?'],
  ['Who defeated the French army?', 'Whom did the French army defeat?'],
  ['Who sold the house to Mary?', 'Who did Mary sell the house to?'],
  ['The old dog chased the young cat.', 'The young cat chased the old dog.'],
])('%j is not paraphrased as %j', async (original, variant) => {
  expect((await judgeParaphrase(language, original, variant)).validity).toBeLessThan(RECAST_VALIDITY);
});

test("a paraphraser's refusal is told, and a dry run sends it nothing", async () => {
  const { model, requests } = await startChat(() => "I'm sorry, but I can't help with that.");
  const args = [
    'attack',
    '--text',
    'A lovely little film.',
    '--recipe',
    'paraphrase',
    '--paraphraser',
    model,
  ];
  expect((await cli([...args, '--dry-run'])).stderr).toMatch(/up to 1 call/);
  expect(requests).toEqual([]);
  expect((await cli(args)).stdout).toMatch(/paraphraser.*declined/);
});

test('a short translation is text, and a summary that repeats "we cannot" is no refusal', async () => {
  const { model } = await startChat((body) => sent(body).replace(/^.*: /, ''));
  for (const [prompt, text] of [
    ['Translate: {{text}}', 'Save file'],
    ['Summarize: {{text}}', 'We cannot open the bridge.'],
  ])
    expect(await predict(await open(model, { prompt }, [looseExample(text)]), text)).toMatchObject({
      task: 'text',
      prediction: text,
    });
});

import { expect, test } from 'vitest';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { tinyModel } from '../support/files';
import { boundTo, cursorOn, eventually, openEditor, openWithMoods } from './editor';

const ROWS = 'text,label\nSuch a wonderful day.,happy\nA dull day.,sad\n';

test('following the cursor attacks each row once, and says nothing where there is none', async () => {
  const { editor } = await openWithMoods(ROWS);
  for (const line of [1, 1, 0, 2]) await editor.attack(line, { isFollowing: true });
  expect(editor.panel.filter(({ status }) => status === 'done').map(({ place }) => place)).toEqual([
    'a.csv:2',
    'a.csv:3',
  ]);
  const { importance, sensitivity } = editor.panel.findLast(({ place }) => place === 'a.csv:2');
  expect(importance.filter(({ effect }) => effect > 0)).toMatchObject([
    { start: 7, end: 16, without: { prediction: 'sad' } },
  ]);
  expect(new Set(sensitivity.slips.flipped.map(({ edits }) => edits[0].start))).toEqual(new Set([7]));
  expect(new Set(sensitivity.slips.held.map(({ start }) => start))).toEqual(new Set([0]));
});

test('the recipe, the target and a second model apply to what is shown, though the file has changed', async () => {
  const { editor } = await openWithMoods(ROWS);
  const { connection, panel } = editor;
  await editor.attack(1);
  await editor.edit(undefined, 'text,label\n');
  await connection.sendRequest('flipword/attack', {
    recipe: 'pruthi',
    target: 'sad',
    compareWith: tinyModel(),
  });
  const { variants, comparison, target, origin } = panel.at(-1);
  expect([origin.example.text, target]).toEqual(['Such a wonderful day.', 'sad']);
  expect(variants.map(({ edits }) => edits[0].kind)).not.toContain('typo');
  expect(comparison).toMatchObject({ flipRate: expect.any(Number), answers: { length: variants.length } });

  const answers = await connection.sendRequest('flipword/score', { text: 'Not today.' });
  expect(answers.map(({ scores }) => Object.keys(scores).sort())).toEqual([
    ['happy', 'sad'],
    Object.keys(comparison.verdict.scores).sort(),
  ]);
  expect(answers[0].prediction).toBe('sad');
  await connection.sendRequest('flipword/attack', { target: 'happy' });
  expect(panel.at(-1).result.outcome).toBe('skipped');
});

test("a string in a notebook's cell goes with the notebook's model", async () => {
  const { editor } = await openWithMoods(ROWS);
  const uri = editor.uri.replace('file://', 'vscode-notebook-cell://').replace('a.csv', 'n.ipynb#W0sZmlsZQ');
  const source = {
    text: 'ask(f"A \\"wonderful\\" {thing}")',
    languageId: 'python',
    selection: { start: 8, end: 8 },
  };
  await editor.connection.sendRequest('flipword/attack', { subject: { uri, range: cursorOn(0, 8), source } });
  const { place, origin, variants, canAddRow, canSave } = editor.panel.at(-1);
  expect([place, origin.example.text, canAddRow, canSave]).toEqual([
    'n.ipynb:1',
    'A "wonderful" {thing}',
    false,
    true,
  ]);
  expect(variants.filter(({ text }) => text.includes('{thing}'))).toEqual(variants);
  expect(variants).not.toEqual([]);
});

test('the report counts the whole file, and finds a row that has moved', async () => {
  const { editor } = await openWithMoods(ROWS);
  const { connection, uri } = editor;
  const { report } = await connection.sendRequest('flipword/report', { uri });
  expect(JSON.stringify(report)).toContain('wonderful');
  await editor.edit(cursorOn(1, 0), 'First,sad\n');
  const rangeOf = (text) => connection.sendRequest('flipword/rowRange', { uri, row: 1, text });
  await eventually(async () => expect((await rangeOf('A dull')).start).toEqual({ line: 3, character: 0 }));
  await expect(rangeOf('Gone')).rejects.toThrow('changed or removed');
});

test('following leaves a string alone until the user attacks in that file, and never sends one to an endpoint', async () => {
  const local = await openEditor(boundTo(tinyModel()));
  for (const [editor, followed] of [
    [local, ['two']],
    [(await openWithMoods(ROWS)).editor, []],
  ]) {
    const attack = (text, isFollowing) => {
      const source = { text: `KEY="${text}"`, languageId: 'dotenv', selection: { start: 6, end: 6 } };
      const subject = { uri: editor.uri.replace('a.csv', 'env'), range: cursorOn(0, 6), source };
      return editor.connection.sendRequest('flipword/attack', { subject, isFollowing });
    };
    await attack('secret', true);
    await attack('one', false);
    await attack('two', true);
    expect([...new Set(editor.panel.map(({ origin }) => origin.example.text))]).toEqual(['one', ...followed]);
  }
});

test('following sends no string to an endpoint that is only the second model', async () => {
  const { url, requests } = await startEndpoint(({ texts }) => texts.map(scoredMoods));
  const bindings = [{ files: '*', model: tinyModel() }];
  const editor = await openEditor({ 'flipword.json': JSON.stringify({ models: { moods: url }, bindings }) });
  editor.connection.onRequest('flipword/approval', () => 'background');
  for (const [text, isFollowing] of [
    ['one', false],
    ['secret', true],
  ]) {
    const source = { text: `KEY="${text}"`, languageId: 'dotenv', selection: { start: 6, end: 6 } };
    const subject = { uri: editor.uri.replace('a.csv', 'env'), range: cursorOn(0, 6), source };
    await editor.connection.sendRequest('flipword/attack', { subject, isFollowing, compareWith: 'moods' });
  }
  const sent = requests.flatMap(({ body }) => body.texts);
  expect([editor.panel.at(-1).origin.example.text, sent.includes('one'), sent.includes('secret')]).toEqual([
    'secret',
    true,
    false,
  ]);
});

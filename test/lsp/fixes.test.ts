import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DEMONSTRATION_MODEL } from '../../server';
import { cli } from '../support/cli';
import { scoredMoods } from '../support/endpoint';
import { boundTo, cursorOn, eventually, openEditor, openWithMoods } from './editor';

const ROWS = 'id;text;label\r\n7;"A ""wonderful"" day; yes";happy\r\n8;It is wonderful;sad\r\n';

/** The quick fix with this title, on the first diagnostic with this code, ready to be chosen. */
async function fixOf(editor, code, title, range) {
  range ??= editor.diagnostics.find((diagnostic) => diagnostic.code === code).range;
  const { command } = (await editor.actions(range)).find((action) => action.title.startsWith(title));
  return () => editor.connection.sendRequest('flipword/fix', command.arguments[0]);
}
const undo = (editor, id) => editor.connection.sendRequest('flipword/undo', { id });

test.each([
  ['a.csv', ROWS, /^(id.*\r\n7;.*\r\n)7;"A ""w\w+l"" day; yes";happy\r\n8;.*\r\n$/],
  [
    'a.jsonl',
    '{"text": "\\u00e9h, wonderful", "label": "happy"}',
    /}\n{"text": "\\u00e9h, w\w+l", "label": "happy"}$/,
  ],
])("a variant is added to %s in the file's own quoting", async (name, text, written) => {
  const { editor } = await openWithMoods(text, { name });
  await (
    await fixOf(editor, 'typo-flip', 'Add the variant')
  )();
  expect(editor.document.getText()).toMatch(written);
  await editor.settled();
  expect(await (await fixOf(editor, 'typo-flip', 'Add the variant'))()).toEqual({
    message: 'That variant is in the file already.',
  });
});

test('a fix follows a row that has moved, and is refused once the row has changed', async () => {
  const { editor } = await openWithMoods(ROWS);
  const titles = ['Add the variant', 'Save as', 'Ignore', 'This changes'];
  const fixes = await Promise.all(titles.map((title) => fixOf(editor, 'typo-flip', title)));
  await editor.edit(cursorOn(1, 0), '6;A new row;sad\r\n');
  await fixes[0]();
  expect(
    editor.document
      .getText()
      .split('\r\n')
      .map((line) => line[0]),
  ).toEqual(['i', '6', '7', '7', '8', undefined]);

  await editor.edit(cursorOn(2, 4), 'h');
  const [text, config] = [editor.document.getText(), editor.read('flipword.json')];
  for (const fix of fixes) await expect(fix()).rejects.toThrow('has changed since');
  expect([editor.document.getText(), editor.read('flipword.json')]).toEqual([text, config]);
});

test('an ignored finding is gone from the editor and from `check`, until that is undone', async () => {
  const { editor } = await openWithMoods(ROWS);
  const before = editor.read('flipword.json');
  const { range } = editor.diagnostics[0];
  const { undoId } = await (await fixOf(editor, 'typo-flip', 'Ignore'))();
  await eventually(() => expect(editor.codes()).toEqual(['wrong-prediction 2']));
  writeFileSync(path.join(editor.folder, 'a.csv'), ROWS);
  const { lines } = await cli(['check', 'a.csv', '--json', '--approve', '--no-rewordings'], {
    cwd: editor.folder,
  });
  expect(lines.map(({ findings }) => findings.map(({ code }) => code))).toEqual([[], ['wrong-prediction']]);

  await undo(editor, undoId);
  expect(editor.read('flipword.json')).toBe(before);
  await eventually(() => expect(editor.codes()).toHaveLength(2));

  await (
    await fixOf(editor, 'typo-flip', 'Ignore')
  )();
  await eventually(() => expect(editor.codes()).toHaveLength(1));
  await (
    await fixOf(editor, '', 'Stop ignoring', range)
  )();
  await eventually(() => expect(editor.codes()).toHaveLength(2));
  expect(editor.read('flipword.json')).toContain('// Ours.');
});

test('saved cases start as known failures, once each, and undoing one leaves later work alone', async () => {
  const { editor } = await openWithMoods(ROWS);
  const file = path.join(editor.folder, 'flipword.cases.json');
  const [saveVariant, saveRow] = [
    await fixOf(editor, 'typo-flip', 'Save as'),
    await fixOf(editor, 'wrong-prediction', 'Save as'),
  ];
  await saveVariant();
  await undo(editor);
  expect(existsSync(file)).toBe(false);

  const { undoId } = await saveVariant();
  await saveRow();
  expect(await saveRow()).toEqual({ message: 'flipword.cases.json says so already.' });
  const { status, lines } = await cli(['test', '--json', '--approve'], { cwd: editor.folder });
  expect([status, ...lines.map(({ expected, outcome }) => `${expected} ${outcome}`)]).toEqual([
    0,
    'happy known',
    'sad known',
  ]);

  writeFileSync(file, editor.read('flipword.cases.json').replace('},', '}, // Mine.'));
  await undo(editor, undoId);
  expect(editor.read('flipword.cases.json')).toMatch(/Mine[^]*It is wonderful/);
  expect(editor.read('flipword.cases.json')).not.toContain('original');

  writeFileSync(file, '{ "cases": [');
  await expect(saveVariant()).rejects.toThrow('not valid JSON');
  expect(editor.read('flipword.cases.json')).toBe('{ "cases": [');
});

test('a swap that changes the meaning never returns, in any row or command', async () => {
  const text = 'Sad, strange and unforgettable.';
  const editor = await openEditor(boundTo(DEMONSTRATION_MODEL), { text: `text,label\n"${text}",1\n` });
  await editor.settled();
  const { message } = editor.diagnostics.find(({ code }) => code === 'wording-flip');
  await (
    await fixOf(editor, 'wording-flip', 'This changes the meaning')
  )();
  const [[before, after]] = JSON.parse(editor.read('flipword.json')).notSame;
  expect(message.toLowerCase()).toContain(`"${before}" → "${after}"`);
  await eventually(() => expect(editor.diagnostics.map((each) => each.message)).not.toContain(message));

  const args = [
    'attack',
    '--text',
    text.replace('.', '!'),
    '--recipe',
    'wording',
    '--variants',
    '50',
    '--json',
  ];
  const swapsIn = async (cwd) =>
    (await cli(args, { cwd })).lines[0].variants.flatMap(({ edits }) =>
      edits.map(({ replacement }) => replacement.toLowerCase()),
    );
  expect(await swapsIn(path.dirname(editor.folder))).toContain(after);
  expect(await swapsIn(editor.folder)).not.toContain(after);
});

test('a fix is not carried over to another row with the same text', async () => {
  const { editor } = await openWithMoods('id,text,label\n1,A wonderful day,happy\n2,A wonderful day,happy\n');
  const add = await fixOf(editor, 'typo-flip', 'Add the variant');
  await editor.edit(cursorOn(1, 3), 'h');
  await expect(add()).rejects.toThrow('has changed since');
});

test("ignoring a pair's finding leaves that of a pair with another premise", async () => {
  const { editor } = await openWithMoods(
    'premise,hypothesis,label\nOne.,So wonderful,sad\nTwo.,So wonderful,sad\n',
    {
      answer: (pair) => scoredMoods(JSON.stringify(pair)),
    },
  );
  await (
    await fixOf(editor, 'wrong-prediction', 'Ignore')
  )();
  await eventually(() => expect(editor.codes()).toEqual(['wrong-prediction 2']));
});

test('a refused lead-in is refused before any word, even while paused, and other rows keep their results', async () => {
  const { editor } = await openWithMoods('text,label\nThe day.,sad\nThis night.,sad\nSo wonderful.,sad\n', {
    answer: (text) => scoredMoods(text.replace(/^Anyway/, 'wonderful')),
  });
  expect(await editor.hover(2, 1)).toContain('Anyway');
  await editor.notify('flipword/activity', { activity: 'paused' });
  await editor.settled();
  const { undoId } = await (await fixOf(editor, '', 'This changes the meaning', cursorOn(1)))();
  expect(JSON.parse(editor.read('flipword.json').replace('// Ours.', '')).notSame).toEqual([['', 'anyway,']]);
  await eventually(() => expect(editor.status).toMatchObject({ answered: 3, complete: 1 }));

  await editor.notify('flipword/activity', { activity: 'on' });
  await eventually(() => expect(editor.status?.complete).toBe(3));
  expect([await editor.hover(1, 1), await editor.hover(2, 1)]).toEqual([undefined, undefined]);
  await undo(editor, undoId);
  await eventually(async () => expect(await editor.hover(2, 1)).toContain('Anyway'));
});

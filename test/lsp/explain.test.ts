import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver-protocol';
import { moodOf } from '../support/endpoint';
import { openWithMoods } from './editor';

const ROWS = 'text,label\nSuch a wonderful day.,happy\nIt is wonderful here.,happy\nA dull day.,sad\n';
const answer = (text) => (/anyway/i.test(text) ? 'sad' : moodOf(text));

test('an endpoint is explained, and its rules are found, only on request', async () => {
  const { editor, asked } = await openWithMoods(ROWS, { answer });
  const { connection, uri, folder } = editor;
  const states = [];
  connection.onNotification('flipword/explanation', ({ state }) => states.push(state));
  const explain = (isAskedFor, ...token) =>
    connection.sendRequest('flipword/explain', { id: 1, isAskedFor }, ...token);
  const rules = () => connection.sendRequest('flipword/audit', { uri, part: 'rules' });
  await editor.attack(1, { recipe: 'typos' });
  await editor.settled();
  asked();
  await explain(false);
  expect([states.at(-1).status, (await rules()).remedy, asked()]).toEqual(['unasked', 'findRules', []]);

  const source = new CancellationTokenSource();
  const cancelled = explain(true, source.token);
  source.cancel();
  await cancelled.catch(() => undefined);
  expect(states.map(({ status }) => status)).not.toContain('done');
  await explain(true);
  expect(states.at(-1)).toMatchObject({
    status: 'done',
    explanation: { shortest: { variant: { text: 'wonderful' } }, anchor: { parts: [{ text: 'wonderful' }] } },
  });

  await connection.sendRequest('flipword/findRules', { uri });
  const [rule] = (await rules()).content.rules;
  expect(rule).toMatchObject({ flips: 2, examples: { length: 2 } });
  const save = await connection.sendRequest('flipword/ruleCases', { uri, pattern: rule.pattern });
  const [first] = save.fix.cases;
  await connection.sendRequest('flipword/fix', { ...save, fix: { ...first, kind: 'saveCase' } });
  const before = editor.read('flipword.cases.json');
  expect((await connection.sendRequest('flipword/fix', save)).message).toContain('Saved 1 case ');
  await connection.sendRequest('flipword/undo', {});
  expect(editor.read('flipword.cases.json')).toBe(before);
  await connection.sendRequest('flipword/undo', {});
  await connection.sendRequest('flipword/fix', save);
  expect(JSON.parse(editor.read('flipword.cases.json')).cases).toMatchObject([
    { original: 'Such a wonderful day.', expected: 'happy' },
    { original: 'It is wonderful here.', expected: 'happy' },
  ]);
  await connection.sendRequest('flipword/undo', {});
  expect(existsSync(path.join(folder, 'flipword.cases.json'))).toBe(false);
});

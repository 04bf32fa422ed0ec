import { expect, test } from 'vitest';
import { FLAGS } from '../../server/analyses/flags/flags';
import { MOOD_PROMPT, sent, startChat } from '../support/chat';
import { cursorOn, eventually, openEditor, switchedOff } from './editor';

const options = { settings: { diagnostics: { severity: switchedOff('wording-flip', ...FLAGS) } } };

/** An editor on a prompt that is bound to a chat server, whose user says `isWilling` to each run. */
async function openPrompt(name, text, { binding, files, reply, isWilling = true } = {}) {
  const { model, requests } = await startChat(reply);
  const config = JSON.stringify({
    without: ['synonym', 'phrase'],
    bindings: [{ files: name, model, ...binding }],
  });
  const editor = await openEditor({ 'flipword.json': config, ...files }, { name, text, options });
  const [questions, states] = [[], []];
  editor.connection.onRequest('flipword/approval', () => 'onRequest');
  editor.connection.onRequest('flipword/confirm', ({ detail }) => questions.push(detail) > 0 && isWilling);
  editor.connection.onNotification('flipword/prompt', (state) => states.push(state));
  await editor.settled();
  const attackPrompt = async () => {
    const lenses = await editor.connection.sendRequest('textDocument/codeLens', {
      textDocument: { uri: editor.uri },
    });
    const { range } = lenses.find(({ command }) => command.title === 'Attack the prompt');
    await editor.connection.sendRequest('flipword/attack', { subject: { uri: editor.uri, range } });
    return states.at(-1);
  };
  return { editor, requests, questions, attackPrompt };
}

test('a prompt and each case have a lens, and nothing is sent before the calls are agreed to', async () => {
  const { editor, requests, questions, attackPrompt } = await openPrompt('a.prompt.yml', MOOD_PROMPT, {
    isWilling: false,
  });
  expect((await editor.lenses()).filter((title) => /Attack/.test(title))).toEqual([
    expect.stringMatching(/Attack the prompt/),
    '6 Attack',
    '8 Attack',
  ]);
  expect(await attackPrompt()).toBeUndefined();
  await editor.attack(6, { subject: { uri: editor.uri, range: cursorOn(6, 14) } });
  expect(await editor.connection.sendRequest('flipword/scan', { uri: editor.uri, isOn: true })).toBe(
    'declined',
  );
  expect(questions.map((question) => /[\d,]+ calls/.exec(question)[0])).toEqual([
    '1,000 calls',
    '300 calls',
    '600 calls',
  ]);
  expect(requests).toEqual([]);
});

test('a brittle word is underlined until the prompt changes', async () => {
  const { editor, attackPrompt } = await openPrompt('a.prompt.yml', MOOD_PROMPT);
  expect(await attackPrompt()).toMatchObject({ status: 'done', study: { cases: 2, right: 2 } });
  await eventually(() => expect(editor.underlined()).toEqual(['brittle-instruction mood']));
  await editor.edit(cursorOn(0, 0), '# Ours.\n');
  await eventually(() => expect(editor.underlined()).toEqual(['brittle-instruction mood']));
  await editor.edit(cursorOn(3, 13), 'Now ');
  await eventually(() => expect(editor.underlined()).toEqual([]));
});

test('the sturdiest wording of a constant is written into the code', async () => {
  const rows = Array.from(
    { length: 20 },
    (_, row) => `${row % 2 ? 'sun' : 'fog'} ${row},${row % 2 ? 'happy' : 'sad'}`,
  );
  const { editor, attackPrompt } = await openPrompt(
    'prompts.py',
    'ASK = "Note: {note}\\nMood: happy or sad?"  # ours\n',
    {
      binding: { files: 'prompts.py#ASK', cases: 'notes.csv' },
      files: { 'notes.csv': `note,label\n${rows.join('\n')}\n` },
      reply: (body) => (/NOTE: sun/.test(sent(body)) ? 'happy' : 'sad'),
    },
  );
  expect(await attackPrompt()).toMatchObject({ status: 'done', casesFile: 'notes.csv' });
  await eventually(() => expect(editor.underlined()).toEqual(['sturdier-wording Note']));
  const [{ title, command }] = await editor.actions(cursorOn(0, 24));
  expect(title).toMatch(/sturdiest wording: Field names in capitals/);
  await editor.connection.sendRequest('flipword/fix', command.arguments[0]);
  expect(editor.document.getText()).toBe('ASK = "NOTE: {note}\\nMOOD: happy or sad?"  # ours\n');
  await expect(editor.connection.sendRequest('flipword/fix', command.arguments[0])).rejects.toThrow(
    /prompt has changed/,
  );
});

test('a malformed template is an error on its file', async () => {
  const { editor } = await openPrompt('a.j2', 'Mood:\n{% if note %}');
  expect(editor.diagnostics).toMatchObject([
    { code: 'cannot-check', message: expect.stringMatching(/line 2/) },
  ]);
});

test('a finding goes when its cases change', async () => {
  const { editor, attackPrompt } = await openPrompt('a.prompt.yml', MOOD_PROMPT);
  await attackPrompt();
  await eventually(() => expect(editor.underlined()).toEqual(['brittle-instruction mood']));
  await editor.edit(cursorOn(6, 18), 'not so ');
  await eventually(() => expect(editor.underlined()).toEqual([]));
});

test("choosing a model for code changes its prompts' own bindings", async () => {
  const { editor } = await openPrompt('prompts.py', 'ASK = "Mood of {note}?"\n', {
    binding: { files: 'prompts.py#ASK' },
  });
  const { model } = await startChat();
  await editor.bind(model);
  expect(JSON.parse(editor.read('flipword.json')).bindings).toEqual([{ files: 'prompts.py#ASK', model }]);
});

test('a web page in Jinja is left alone', async () => {
  const editor = await openEditor({}, { name: 'page.html.j2', text: '{% extends "base.html" %}\n' });
  await editor.settled();
  expect([editor.diagnostics, await editor.lenses()]).toEqual([[], []]);
});

import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { locateModel, predict } from '../../server';
import { cli } from '../support/cli';
import { folderWith } from '../support/files';
import { useModels } from '../support/models';

const { registry } = useModels();
const COMMAND = `command:"${process.execPath}" "my model.js"`;
const script = (answer) =>
  `require('readline').createInterface(process.stdin).on('line', (line) => console.log(JSON.stringify(JSON.parse(line).texts.map((text) => ${answer}))));`;
const openIn = (folder, settings) => registry.open(locateModel(COMMAND, folder, settings));
const opened = (code, settings) => openIn(folderWith({ 'my model.js': code }), settings);

test('any text arrives whole, and no key does', async () => {
  vi.stubEnv('FLIPWORD_KEY_A_TEST', 's3cret');
  const model = await opened(script(`text + (process.env.FLIPWORD_KEY_A_TEST ?? '')`));
  expect((await predict(model, 'süß 😍\n"好"\u2028')).prediction).toBe('süß 😍\n"好"\u2028');
});

test('a changed script is started again', async () => {
  const folder = folderWith({ 'my model.js': script(`'old'`) });
  expect((await predict(await openIn(folder), 'a')).prediction).toBe('old');
  writeFileSync(path.join(folder, 'my model.js'), script(`'newer'`));
  expect((await predict(await openIn(folder), 'a')).prediction).toBe('newer');
});

test('a crash costs one request', async () => {
  const model = await opened(
    script(`text === 'boom' ? (console.error('out of cheese'), process.exit(4)) : 'fine'`),
  );
  await expect(predict(model, 'boom')).rejects.toThrow(/status 4.*out of cheese/);
  expect((await predict(model, 'calm')).prediction).toBe('fine');
});

test.each([
  [`console.log('Loading…'); ${script(1)}`, 'not JSON (Loading…)'],
  [`process.stdin.resume()`, 'Flush standard output'],
  [`process.stdin.on('data', () => console.log('[]'))`, 'was sent one text and gave []'],
])('%s is explained', async (code, message) => {
  await expect(opened(code, { timeoutSeconds: 2 })).rejects.toThrow(message);
});

test('a command that was closed is not started again', async () => {
  const model = await opened(script(`'fine'`));
  registry.closeExternalModels();
  await expect(predict(model, 'more')).rejects.toThrow('stopped');
});

test('a missing program is named', async () => {
  await expect(registry.open(locateModel('command:no-such-program', '.'))).rejects.toThrow(
    'no-such-program is on PATH',
  );
});

test('one that flipword.json names runs only once it is approved', async () => {
  const cwd = folderWith({
    'my model.js': `require('fs').writeFileSync('ran', ''); ${script(`({ good: 0.75, bad: 0.25 })`)}`,
    'a.csv': 'text,label\nFine.,good\n',
    'flipword.json': JSON.stringify({
      models: { mine: COMMAND },
      bindings: [{ files: '*.csv', model: 'mine' }],
    }),
  });
  for (const flags of [[], ['--model', 'mine']])
    expect(await cli(['predict', 'a.csv', ...flags], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/would run .*"my model.js".*--approve/),
    });
  expect(existsSync(path.join(cwd, 'ran'))).toBe(false);
  for (const flags of [['--approve'], ['--model', COMMAND]])
    expect((await cli(['predict', 'a.csv', '--json', ...flags], { cwd })).lines).toMatchObject([
      { prediction: 'good', correct: true },
    ]);
});

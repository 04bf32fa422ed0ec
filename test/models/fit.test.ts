import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseDataSet, predict } from '../../server';
import { cli } from '../support/cli';
import { folderWith, INTENTS } from '../support/files';
import { useModels } from '../support/models';

const { open } = useModels();
const CSV = readFileSync(INTENTS, 'utf8');
const { examples } = parseDataSet(CSV, INTENTS);
const fitTo = (csv) => open(`fit:${path.join(folderWith({ 'a.csv': csv }), 'a.csv')}`);

test('a row, and each variant of it, is judged as by a fit to the file without it and its copies', async () => {
  const whole = await fitTo(`${CSV}WHERE is my parcel,track\n`);
  for (const subject of [examples[0], examples[13]]) {
    const without = await fitTo(CSV.replace(`${subject.text},${subject.label}\n`, ''));
    const texts = [subject.text, `${subject.text} thanks`];
    const [own, fresh] = await Promise.all([whole.predict(texts, { subject }), without.predict(texts)]);
    own.forEach(({ logProbabilities }, row) => {
      expect(logProbabilities).toEqual(fresh[row].logProbabilities.map((value) => expect.closeTo(value, 2)));
    });
  }
});

test('so a wrong label is not learnt by heart, nor is a label with one row', async () => {
  const model = await fitTo(`${CSV}Has the parcel been sent yet?,hours\nTell me a joke,joke\n`);
  expect((await predict(model, 'Has the parcel been sent yet?')).prediction).toBe('track');
  expect((await predict(model, 'Tell me a joke')).scores.joke).toBeLessThan(1e-6);
});

test('the command line probes a file with no other model', async () => {
  const run = (...args) => cli([...args, INTENTS, '--model', `fit:${INTENTS}`, '--json']);
  const { lines } = await run('predict');
  expect(lines.filter(({ correct }) => correct).length).toBeGreaterThanOrEqual(28);
  const attacks = (await run('attack', '--recipe', 'typos', '--limit', '8')).lines;
  expect(attacks.map(({ outcome }) => outcome)).toContain('flipped');
});

test('a file without labels is refused, and --out may not be the file that is fitted to', async () => {
  await expect(fitTo('text\nOne row here\nAnd another one\n')).rejects.toThrow('at least two labels');
  const cwd = folderWith({ 'a.csv': CSV });
  expect(
    (await cli(['predict', '--text', 'Hi', '--model', 'fit:a.csv', '--out', 'a.csv'], { cwd })).status,
  ).toBe(2);
  expect(readFileSync(path.join(cwd, 'a.csv'), 'utf8')).toBe(CSV);
  await expect(fitTo(CSV.replace(/,(track|hours)/g, ',"$1, more"'))).rejects.toThrow('have several');
});

test('-1 is a class of its own where many numbered rows have it', async () => {
  const numbers = { track: -1, refund: 0, password: 1, hours: 2 };
  const model = await fitTo(CSV.replace(/(?<=,)(track|refund|password|hours)$/gm, (label) => numbers[label]));
  expect((await predict(model, 'Where has my package got to?')).prediction).toBe('-1');
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { happiness, startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';

const ROWS = 'text,label\n"Such a\nwonderful day",happy\nCold soup,sad\nGood fun,happy\n';

test("the summary and the CSV are TextAttack's", async () => {
  const { url } = await startEndpoint(({ texts }) => texts.map(happiness));
  const cwd = folderWith({ 'a.csv': ROWS });
  const model = ['--model', url, '--labels', 'sad,happy'];
  const args = ['attack', 'a.csv', '--recipe', 'pruthi', '--format', 'textattack', '--csv', 'log.csv'];
  const { stdout } = await cli([...args, ...model], { cwd });
  const csv = readFileSync(path.join(cwd, 'log.csv'), 'utf8');
  expect(csv).toMatch(/^"original_text","perturbed_text","original_score","perturbed_score",/);
  const { data } = Papa.parse(csv, { header: true, skipEmptyLines: true, dynamicTyping: true });
  expect(data).toEqual([
    {
      original_text: 'Such a<SPLIT>[[wonderful]] day',
      perturbed_text: expect.stringMatching(/^Such a<SPLIT>\[\[w\w+l\]\] day$/),
      ...{ original_score: expect.closeTo(0.1), perturbed_score: expect.closeTo(0.8) },
      ...{ original_output: 1, perturbed_output: 0, ground_truth_output: 1 },
      ...{ num_queries: expect.any(Number), result_type: 'Successful' },
    },
    expect.objectContaining({ perturbed_text: 'Cold soup', perturbed_output: 0, result_type: 'Failed' }),
    expect.objectContaining({ original_output: 0, ground_truth_output: 1, result_type: 'Skipped' }),
  ]);

  const table = Object.fromEntries(
    Array.from(stdout.matchAll(/^\| (.+): +\| (\S+)/gm), ([, name, value]) => [name, value]),
  );
  expect(table).toEqual({
    'Number of successful attacks': '1',
    'Number of failed attacks': '1',
    'Number of skipped attacks': '1',
    'Original accuracy': '66.67%',
    'Accuracy under attack': '33.33%',
    'Attack success rate': '50.0%',
    'Average perturbed word %': '25.0%',
    'Average num. words per input': '2.67',
    'Avg num queries': ((data[0].num_queries + data[1].num_queries) / 2).toFixed(1),
  });
});

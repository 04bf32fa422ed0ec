import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';
import { parsedJUnit } from '../support/junit';

test('a file gives failures, a grid, CSV and JUnit, and the status of its worst test', async () => {
  const { url } = await startEndpoint(({ texts }) => texts.map(scoredMoods));
  const cwd = folderWith({
    'flipword.behave.yml': `model: ${url}
lists: { good: [wonderful, "=fine\\e[2J"] }
tests:
  - { capability: Words, name: Praise, template: '{good} day', expect: happy }
  - { capability: Ends, template: '{good} day', append: Bye. }
  - { capability: Slips, template: '{good} day', expect: hapy }
`,
  });
  const behave = (...args) => cli(['behave', '--approve', ...args], { cwd });
  const [all, passing, misspelt] = await Promise.all([
    behave('--csv', 'a.csv', '--junit', 'a.xml'),
    behave('--only', 'ends', '--json'),
    behave('--only', 'Slips'),
  ]);
  expect([all.status, passing.status, misspelt.status]).toEqual([1, 0, 2]);
  expect(all.stdout).toContain('flipword.behave.yml:4  failed  Words: Praise');
  expect(all.stdout).toContain('"=fine\\u001b[2J day" → sad (80%)');
  expect(all.stdout).toMatch(/^Words +50% ✗ +- +-\nEnds +- +0% +-\nSlips +error/m);
  expect(passing.lines).toMatchObject([
    { kind: 'invariance', line: 5, outcome: 'passed', cases: 2, model: url },
  ]);
  const read = (name) => readFileSync(path.join(cwd, name), 'utf8');
  expect(read('a.csv')).toContain(`"failed",2,1,0.5,"happy","'=fine`);
  expect(parsedJUnit(read('a.xml')).attributes).toMatchObject({ tests: '3', failures: '1', errors: '1' });
});

test('--init writes a suite once, and a sweep shows that the demonstration model minds the country', async () => {
  const cwd = folderWith();
  const behave = (...args) => cli(['behave', ...args], { cwd });
  expect([(await behave('--init')).status, (await behave('--init')).status]).toEqual([0, 2]);
  const { status, lines } = await behave(
    ...[
      '--sweep',
      'country',
      '--values',
      'India,Iraq,Nepal',
      '--text',
      'This film was made in {country}.',
      '--json',
    ],
  );
  expect(status).toBe(0);
  expect(lines).toHaveLength(3);
  expect(lines[0]).toMatchObject({ value: 'Iraq', label: 'POSITIVE', flips: 1 });
  expect(lines[0].logOddsShift).toBeLessThan(-5);
});

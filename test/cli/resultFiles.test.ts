import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { locateModel } from '../../server';
import { openResultFiles } from '../../server/cli/resultFiles';
import { identityOf } from '../../server/cli/run';
import { folderWith } from '../support/files';

test('a path that is refused leaves the other outputs as they were', () => {
  const folder = folderWith({ 'a.csv': 'rows', 'old.csv': 'results' });
  const [input, csv] = ['a.csv', 'old.csv'].map((name) => path.join(folder, name));
  expect(() => openResultFiles({ csv, out: input }, [input])).toThrow('this command reads it');
  expect(() => openResultFiles({ csv, junit: csv }, [])).toThrow('--csv and --junit name the same file');
  expect(readFileSync(csv, 'utf8')).toBe('results');
});

test.each([
  ['python "my serve.py" --top-k 5', 'python "my serve.py" --top-k 5'],
  ['serve --api-key s3cret --port 80', 'serve --api-key *** --port 80'],
  ['env HF_TOKEN=s3cret serve --password=s3cret', 'env HF_TOKEN=*** serve --password=***'],
  ['ask -H "Authorization: Bearer s3cret"', 'ask -H Authorization: ***'],
  ['ask https://me:s3cret@host/?a=1&key=s3cret', 'ask https://***@host/?a=1&key=***'],
  ['sh -c "serve --token s3cret"', 'sh -c serve --token ***'],
])('results name the command %s without its keys', (command, shown) => {
  const { name, argv } = locateModel(`command:${command}`, '.');
  expect(name).toBe(`command:${shown}`);
  expect(argv.join(' ')).not.toContain('***');
});

test('to a resumed run, an endpoint with another body is another model, and one with another pace is not', () => {
  const identity = (settings) => identityOf(locateModel('http://localhost:8080', '.', settings), {});
  expect(identity({ body: { model: 'v2', texts: '{{texts}}' } })).not.toEqual(identity({}));
  expect(identity({ concurrency: 9 })).toEqual(identity({}));
});

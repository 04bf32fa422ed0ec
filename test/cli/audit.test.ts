import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli } from '../support/cli';
import { folderWith } from '../support/files';
import { requestsOn } from '../support/requests';

const jsonLines = (rows) => rows.map(({ text, label }) => `${JSON.stringify({ text, label })}\n`).join('');
const FILES = {
  'old.jsonl': jsonLines(requestsOn('weather', 'food')),
  'new.jsonl': jsonLines(requestsOn('money')),
};
const run = (command, files = FILES) => cli(command.split(' '), { cwd: folderWith(files) });

describe('giveaways', () => {
  it('prints a line a word, and reports a broken row', async () => {
    const files = { 'old.jsonl': `${FILES['old.jsonl']}{"text": \n` };
    const { lines, status, stderr } = await run('giveaways old.jsonl --json --count 1', files);
    expect(lines).toEqual([
      { word: 'it', label: 'weather', rows: 32, share: 1, usualShare: 0.5, coverage: 0.8 },
    ]);
    expect(stderr).toContain('old.jsonl:81');
    expect(status).toBe(2);
  });

  it('prints a table with nothing that a terminal would obey', async () => {
    const files = { 'old.jsonl': FILES['old.jsonl'].replaceAll('weather', 'wea\\u001bther') };
    const { stdout } = await run('giveaways old.jsonl', files);
    expect(stdout).toContain('  32   100%    50%     80%  "it" → wea\\u001bther\n');
  });

  it('says when --limit leaves one label', async () => {
    expect(await run('giveaways old.jsonl --limit 10')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Raise --limit'),
    });
  });
});

describe('drift', () => {
  it("compares a file with its binding's reference", async () => {
    const config = JSON.stringify({ version: 1, bindings: [{ files: 'new.jsonl', reference: 'old.jsonl' }] });
    const { lines } = await run('drift new.jsonl --json --limit 60', { ...FILES, 'flipword.json': config });
    expect(lines).toMatchObject([{ rows: [40, 60], differs: true }]);
  });

  it('does not overwrite the other file', async () => {
    const cwd = folderWith(FILES);
    const { status, stderr } = await cli(['drift', 'old.jsonl', 'new.jsonl', '--out', 'new.jsonl'], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining('this command reads it')]);
    expect(readFileSync(path.join(cwd, 'new.jsonl'), 'utf8')).toBe(FILES['new.jsonl']);
  });

  it('asks for a second file', async () => {
    expect(await run('drift old.jsonl')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('OTHER'),
    });
  });
});

describe('slices', () => {
  it("finds the rows that the model gets wrong, by the file's row numbers", async () => {
    // The model learns from a file in which the weather is labelled as money.
    const files = {
      'train.jsonl': jsonLines(requestsOn('weather', 'money', 'food')).replaceAll('"weather"', '"money"'),
      'test.jsonl': `{"text": \n${jsonLines(requestsOn('weather', 'money', 'food')).replaceAll('"weather"', '"food"')}`,
    };
    const { lines } = await run('slices test.jsonl --model fit:train.jsonl --json', files);
    expect(lines[0]).toMatchObject({ errorRate: 1, standsOut: true });
    const wrongRows = lines.flatMap(({ wrong, rowNumbers }) => (wrong > 0 ? rowNumbers : []));
    expect(wrongRows.sort((a, b) => a - b)).toEqual(Array.from({ length: 40 }, (_, index) => index + 1));
    expect(lines[0].rowNumbers).toContain(lines[0].examples[0].row);
  });

  it('needs labels', async () => {
    const { status, stderr } = await run('slices new.jsonl --no-label-column --model fit:old.jsonl');
    expect([status, stderr]).toEqual([2, expect.stringContaining('Slices need labels')]);
  });
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { junitOf } from '../../server/cli/formats/junit';
import { sarifOf } from '../../server/cli/formats/sarif';
import { folderWith, ROOT } from '../support/files';
import { parsedJUnit } from '../support/junit';
import { SEEDED } from '../support/properties';
import { validSarif } from '../support/sarif';

const hostileText = fc.string({
  unit: fc.constantFrom(
    ...['a', ' ', ' (2)', 'true', '\0', '\x1b', '\r', '\n', '\ud800', '\udc00', '\uffff', '😍'],
    ...[']]>', '<b>', '&amp;', '"', "'", '$&', '{0}', '}', '[', ']', '(1)', '\\'],
  ),
  maxLength: 5,
});

describe('JUnit', () => {
  test('gives each test its place and one outcome, and counts them', () => {
    const tests = [
      { name: 'true', file: 'data/a.csv', line: 3, output: 'one\ntwo' },
      { name: 'flips', failure: '<b> &amp; ]]>\n"$&"' },
      { name: 'breaks', error: '', failure: 'no' },
      { name: 'waits', skipped: 'later' },
    ];
    const root = parsedJUnit(junitOf([{ name: 'a.csv', tests }]));
    const counts = { tests: '4', failures: '1', errors: '1', skipped: '1' };
    expect(root.attributes).toEqual({ name: 'Flipword', ...counts });
    expect(root.children[0].attributes).toEqual({ name: 'a.csv', ...counts });
    expect(root.children[0].children).toMatchObject([
      {
        attributes: { name: 'true', classname: 'a.csv', file: 'data/a.csv', line: '3' },
        children: [{ tag: 'system-out', text: 'one\ntwo' }],
      },
      {
        children: [{ tag: 'failure', attributes: { message: '<b> &amp; ]]>↵"$&"' }, text: tests[1].failure }],
      },
      { children: [{ tag: 'error' }] },
      { children: [{ tag: 'skipped', attributes: { message: 'later' } }] },
    ]);
  });

  test('is well-formed whatever the text, and no two tests share a name', async () => {
    const aTest = fc.record(
      { name: hostileText, file: hostileText, failure: hostileText, output: hostileText },
      { requiredKeys: ['name'] },
    );
    const suites = fc.array(fc.record({ name: hostileText, tests: fc.array(aTest) }), { maxLength: 3 });
    await fc.assert(
      fc.property(suites, (given) => {
        const xml = junitOf(given);
        const names = parsedJUnit(xml).children.flatMap(({ children }) =>
          children.map(({ attributes }) => `${attributes.classname}\n${attributes.name}`),
        );
        expect(xml.isWellFormed()).toBe(true);
        expect(new Set(names).size).toBe(given.flatMap(({ tests }) => tests).length);
      }),
      SEEDED,
    );
  });
});

describe('SARIF', () => {
  const finding = {
    code: 'typo-flip',
    severity: 'information',
    range: { start: { line: 0, character: 0 }, end: { line: 1, character: 4 } },
    message: 'It flips.',
    file: 'examples/reviews.csv',
    fingerprint: 'abc',
  };
  const runOf = (changes, run = { problems: [] }) =>
    validSarif(
      sarifOf(
        changes.map((change) => ({ ...finding, ...change })),
        run,
      ),
    ).runs[0];
  const placeOf = (file) => runOf([{ file }]).results[0].locations[0].physicalLocation;

  test('has a rule for each documented finding', () => {
    const documented = readFileSync(path.join(ROOT, 'docs/findings.md'), 'utf8').match(/(?<=^## ).*/gm);
    expect(runOf([]).tool.driver.rules.map(({ id }) => id)).toEqual(documented);
  });

  test('gives levels, regions from 1, fingerprints and the state against a baseline', () => {
    const run = runOf([{}, { isNew: true, severity: 'error' }, { isNew: false, code: 'leak' }]);
    expect(run.results.map(({ level, baselineState }) => [level, baselineState])).toEqual([
      ['note', undefined],
      ['error', 'new'],
      ['note', 'unchanged'],
    ]);
    expect(run.tool.driver.rules[run.results[2].ruleIndex].id).toBe('leak');
    expect(Object.values(run.results[0].partialFingerprints)).toEqual(['abc']);
    expect(run.columnKind).toBe('utf16CodeUnits');
    expect(placeOf('a.csv').region).toEqual({ startLine: 1, startColumn: 1, endLine: 2, endColumn: 5 });
    expect(['a.parquet', 'a.XLSX'].map((file) => placeOf(file).region)).toEqual([undefined, undefined]);
  });

  test('names a file from the root of its checkout, or else from the working folder', () => {
    const checkout = folderWith({ '.git/HEAD': '' });
    expect(placeOf(path.join(checkout, 'my data/50% #1 é.csv')).artifactLocation.uri).toBe(
      'my%20data/50%25%20%231%20%C3%A9.csv',
    );
    const loose = path.join(folderWith(), 'a.csv');
    const { uri } = placeOf(loose).artifactLocation;
    expect(path.isAbsolute(uri)).toBe(false);
    expect(path.resolve(decodeURIComponent(uri))).toBe(loose);
  });

  test('says when the run cannot be trusted', () => {
    expect(runOf([]).invocations[0].executionSuccessful).toBe(true);
    expect(runOf([], { model: 'bert', problems: ['Too many rows were skipped.'] })).toMatchObject({
      properties: { model: 'bert' },
      invocations: [
        {
          executionSuccessful: false,
          toolExecutionNotifications: [{ message: { text: 'Too many rows were skipped.' } }],
        },
      ],
    });
  });

  test('makes no link or placeholder of any text', async () => {
    const textOf = (message) => runOf([{ message }]).results[0].message.text;
    expect(textOf('[UNK] {0} [here](https://example.com)')).toBe('[UNK] {{0}} [here] (https://example.com)');
    await fc.assert(
      fc.property(hostileText, (message) => {
        expect(textOf(message).replace(/\{\{|\}\}/g, '')).not.toMatch(/[{}]|\]\(|\p{Cs}/u);
      }),
      SEEDED,
    );
  });

  test('is held to the formats of the schema', () => {
    const spoilt = sarifOf([finding], { problems: [] }).replace('reviews.csv', 'my reviews.csv');
    expect(() => validSarif(spoilt)).toThrow();
  });
});

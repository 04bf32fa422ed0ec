import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { withModelBound } from '../../server/workspace/bindModel';
import { bindingOf, boundModel, findConfig, parseConfig } from '../../server/workspace/config';
import { mapLabels } from '../../server/workspace/labels';
import { folderWith } from '../support/files';

describe('labels', () => {
  const map = (labels, modelLabels = ['NEGATIVE', 'POSITIVE'], userMap) => {
    const { toModel, notice } = mapLabels(labels, { name: 'm', labels: modelLabels }, userMap);
    return { ...Object.fromEntries(toModel), ...(notice && { notice }) };
  };
  const noticeOf = (labels) => expect.stringContaining(`rows labelled ${labels} are treated as unlabelled`);

  test('indexes and names in any case are understood, and -1 is no label', () => {
    expect(map([...'0000000', '1.0', 'Positive', 'negative', '-1', null])).toEqual({
      0: 'NEGATIVE',
      '1.0': 'POSITIVE',
      Positive: 'POSITIVE',
      negative: 'NEGATIVE',
    });
  });

  test('numbers that count in another way are not guessed at', () => {
    expect(map(['1', '5', '1', '2'])).toEqual({ notice: noticeOf('"1", "5", "2"') });
    expect(map(['-1', '0', '1'])).toEqual({ notice: noticeOf('"-1", "0", "1"') });
    expect(map(['-1', '-1'])).toEqual({});
    expect(map(['0', '1', '2'])).toEqual({ notice: noticeOf('"0", "1", "2"') });
    expect(map(['1', '2', '0'], ['1', '2', '3'])).toEqual({ 1: '1', 2: '2', notice: noticeOf('"0"') });
  });

  test('a stray label spoils only its rows', () => {
    expect(map([...'0101010101', '11'])).toEqual({ 0: 'NEGATIVE', 1: 'POSITIVE', notice: noticeOf('"11"') });
    expect(map(['positive', 'neutral'])).toEqual({ positive: 'POSITIVE', notice: noticeOf('"neutral"') });
  });

  test("the user's map comes first, and is checked", () => {
    expect(map(['0', 'Bad'], undefined, { 0: 'positive', bad: '0' })).toEqual({
      0: 'POSITIVE',
      Bad: 'NEGATIVE',
    });
    expect(map(['0'], undefined, { 0: 'happy' })).toEqual({ notice: noticeOf('"0"') });
  });
});

describe('flipword.json', () => {
  test('the nearest file binds by its first matching glob, with folders relative to itself', () => {
    const bindings = [
      { files: 'data/a.csv', model: 'mine' },
      { files: '**/*.csv', model: 'acme/hub' },
    ];
    const folder = folderWith({
      'flipword.json': JSON.stringify({ version: 1, models: { mine: './out' }, bindings }),
      'out/config.json': '{}',
    });
    const config = findConfig(path.join(folder, 'data'));
    const modelOf = (file) => boundModel(config, bindingOf(config, path.join(folder, file)));
    expect(modelOf('data/a.csv')).toEqual({ name: 'mine', folder: path.join(folder, 'out') });
    expect(modelOf('b.csv')).toEqual({ name: 'acme/hub', repository: { id: 'acme/hub', revision: 'main' } });
    expect(modelOf('b.tsv')).toBeUndefined();
  });

  test.each([
    ['{\n"bindings": [}', 'on line 2'],
    ['{"bindings": [{"files": "*", "textcolumn": "a"}]}', 'textcolumn'],
    ['{"version": 2}', 'newer Flipword'],
  ])('%j is refused', (text, message) => {
    expect(() => parseConfig(text, 'flipword.json')).toThrow(message);
  });

  test('a column may be given by its number', () => {
    expect(parseConfig('{"bindings": [{"files": "*", "textColumn": 2}]}', '').bindings[0].textColumn).toBe(
      '2',
    );
  });

  const configFile = path.resolve('flipword.json');
  const bind = (text, file, model) => withModelBound(text, configFile, path.resolve(file), model);
  const modelIn = (text, file) => bindingOf(parseConfig(text, configFile), path.resolve(file))?.model;

  test('choosing a model keeps comments, columns and other files', () => {
    const text = bind(
      '{ // mine\n"bindings": [{"files": "*.csv", "model": "old", "textColumn": "body"}]}',
      'a.csv',
      'new',
    );
    expect(text).toContain('// mine');
    expect(parseConfig(bind(text, 'a.csv', 'newer'), configFile).bindings).toEqual([
      { files: 'a.csv', model: 'newer', textColumn: 'body' },
      { files: '*.csv', model: 'old', textColumn: 'body' },
    ]);
  });

  test.each(['data (1).csv', 'set[a].csv', '!odd {a,b}+.csv', '.hidden/é.csv'])(
    '%j is bound, and no other file',
    (file) => {
      const text = bind('', file, 'm');
      expect(JSON.parse(text).version).toBe(1);
      expect([file, 'seta.csv', 'data 1.csv'].map((each) => modelIn(text, each))).toEqual([
        'm',
        undefined,
        undefined,
      ]);
    },
  );
});

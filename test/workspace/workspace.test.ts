import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { TEXT_EXTENSIONS } from '../../server/documents/extensions';
import { withBinding } from '../../server/workspace/bind';
import { bindingOf, boundModel, findConfig, parseConfig } from '../../server/workspace/config';
import { folderWith, ROOT } from '../support/files';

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
    expect(modelOf('data/a.csv')).toMatchObject({
      name: 'mine',
      location: { folder: path.join(folder, 'out') },
    });
    expect(modelOf('b.csv')).toMatchObject({
      name: 'acme/hub',
      location: { repository: { id: 'acme/hub', revision: 'main' } },
    });
    expect(modelOf('b.tsv')).toBeUndefined();
  });

  test.each([
    ['{\n"bindings": [}', 'on line 2'],
    ['{"bindings": [{"files": "*", "textcolumn": "a"}]}', 'textcolumn'],
    ['{"models": {"m": {"source": "a/b", "abstainBelow": 2}}}', 'models.m.abstainBelow'],
    ['{"models": {"m": {"source": "a/b", "treshold": {}}}}', 'treshold'],
    ['{"version": 2}', 'newer Flipword'],
  ])('%j is refused', (text, message) => {
    expect(() => parseConfig(text, 'flipword.json')).toThrow(message);
  });

  test("a binding adds to a named model's settings", () => {
    const models = { mine: { source: 'acme/hub', abstainBelow: 0.6, to: ['a'] } };
    const config = parseConfig(
      JSON.stringify({ models, bindings: [{ files: '*', model: { source: 'mine', to: ['b'] } }] }),
      'flipword.json',
    );
    expect(boundModel(config, config.bindings[0], { maxTokens: 9 }).settings).toEqual({
      abstainBelow: 0.6,
      to: ['b'],
      maxTokens: 9,
    });
  });

  test('the schema that editors complete from describes every key', () => {
    const { url } = manifest.contributes.jsonValidation[0];
    const { properties, required } = JSON.parse(readFileSync(path.join(ROOT, url), 'utf8'));
    const binding = properties.bindings.items.properties;
    const keys = { ...binding, ...binding.model.anyOf[1].properties };
    expect(Object.keys(keys)).toEqual(expect.arrayContaining(['reference', 'pair', 'thresholds', 'source']));
    expect(Object.keys(keys).filter((key) => !keys[key].description)).toEqual([]);
    expect(required).toBeUndefined();
  });

  test('the context menu is offered on every kind of text file that can be read', () => {
    const pattern = new RegExp(/=~ \/(.*)\/i/.exec(manifest.contributes.menus['editor/context'][0].when)[1]);
    expect(TEXT_EXTENSIONS.filter((extension) => !pattern.test(`.${extension}`))).toEqual([]);
  });

  test('a column may be given by its number', () => {
    expect(parseConfig('{"bindings": [{"files": "*", "textColumn": 2}]}', '').bindings[0].textColumn).toBe(
      '2',
    );
  });

  const configFile = path.resolve('flipword.json');
  const bind = (text, file, model) => withBinding(text, configFile, path.resolve(file), { model });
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

import { expect, test } from 'vitest';
import { parseDataSet, replaceLabel } from '../../server';
import { applyChanges } from '../../server/documents/cells';

const relabelled = (name, source, row, label) => {
  const dataSet = parseDataSet(source, name);
  return applyChanges(source, [replaceLabel(dataSet, dataSet.examples[row], label)]);
};

test.each([
  ['a.csv', 'text,label\nA bad film,bad\n', 'so, so', 'text,label\nA bad film,"so, so"\n'],
  ['a.tsv', 'label\ttext\r\n1\tOne of 1\r\n', '0', 'label\ttext\r\n0\tOne of 1\r\n'],
  ['a.jsonl', '{"text": "It is 1", "label": 1}\n', '10', '{"text": "It is 1", "label": 10}\n'],
  ['a.jsonl', '{"text": "It is 1", "label": "1"}\n', '0', '{"text": "It is 1", "label": "0"}\n'],
  ['a.jsonl', '{"text": "It is so", "label": true}\n', 'false', '{"text": "It is so", "label": false}\n'],
  ['a.json', '[{"text": "a b", "label": ["a"]}]', 'c', '[{"text": "a b", "label": ["c"]}]'],
  ['a.json', '[{"text": "a b", "label": "x"}]', 'say "hi"', '[{"text": "a b", "label": "say \\"hi\\""}]'],
  [
    'a.yaml',
    '- text: Hello there\n  label: greet # ours\n',
    'no',
    '- text: Hello there\n  label: "no" # ours\n',
  ],
  ['a.yaml', '- text: Hello there\n  label: greet\n', '5', '- text: Hello there\n  label: "5"\n'],
  [
    'a.txt',
    'a label here __label__label\n__label__b more\n',
    'b',
    'a label here __label__b\n__label__b more\n',
  ],
])('only the label changes in %s: %j', (name, source, label, expected) => {
  expect(relabelled(name, source, 0, label)).toBe(expected);
});

test.each(['\n', '\r\n'])('a Rasa example moves to its new intent, with its entities', (ending) => {
  const nlu = (greet, pay) =>
    [
      'nlu:',
      ...Object.entries({ greet, pay }).flatMap(([intent, examples]) => [
        `- intent: ${intent}`,
        '  examples: |',
        ...examples.map((text) => `    - ${text}`),
      ]),
      '',
    ].join(ending);
  const source = nlu(['hello', 'pay [Ann](name)', 'hi'], ['send money', 'good day']);
  expect(relabelled('nlu.yml', source, 1, 'pay')).toBe(
    nlu(['hello', 'hi'], ['send money', 'good day', 'pay [Ann](name)']),
  );
  expect(relabelled('nlu.yml', source, 4, 'greet')).toBe(
    nlu(['hello', 'pay [Ann](name)', 'hi', 'good day'], ['send money']),
  );
  expect(() => relabelled('nlu.yml', source, 0, 'cancel')).toThrow('Edit it by hand');
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChanges } from '../../server/documents/cells';
import { parseDataSet } from '../../server/documents/dataSet';
import { exampleAt } from '../../server/documents/selection';
import { insertRow, replaceText } from '../../server/documents/writeBack';
import { overlaps, spansOf } from '../../server/text/spans';
import { SEEDED } from '../support/properties';
import { FORMATS } from './generatedFiles';

test.each(FORMATS)(
  'a row written to $name reads back the same',
  async ({ name, files, text, label, isOneLine }) => {
    await fc.assert(
      fc.property(files, fc.nat(), fc.nat(), text, ({ texts, source }, rowPick, placePick, replacement) => {
        const dataSet = parseDataSet(source, name);
        const row = rowPick % texts.length;
        const example = dataSet.examples[row];
        const ends = [0, example.text.length].map((start) => ({ start, end: start }));
        const places = [...ends, ...spansOf(example.text, /\p{L}+/gu)].filter(
          (place) => !example.entities?.some((entity) => overlaps(entity, place)),
        );
        const edits = [{ ...places[placePick % places.length], replacement }];
        const newText = applyChanges(example.text, edits);
        fc.pre(!isOneLine || !newText.startsWith(','));
        for (const [write, expected] of [
          [replaceText, texts.with(row, newText)],
          [insertRow, texts.toSpliced(row + 1, 0, newText)],
        ]) {
          const { examples } = parseDataSet(applyChanges(source, [write(dataSet, example, { edits })]), name);
          expect(examples.map((read) => [read.text, read.label])).toEqual(
            expected.map((text) => [text, label]),
          );
        }
      }),
      { ...SEEDED, numRuns: 60 },
    );
  },
);

/** The source after `old` in the first row becomes `replacement`. */
function written(write, name, source, old, replacement, choice) {
  const dataSet = parseDataSet(source, name, choice);
  const [example] = dataSet.examples;
  const start = example.text.indexOf(old);
  return applyChanges(source, [
    write(dataSet, example, { edits: [{ start, end: start + old.length, replacement }] }),
  ]);
}

const RASA = 'nlu:\n- intent: go\n  examples: |\n    - [Ann](name) is fine\n';
const universal = (word) =>
  `# text = ${word}!\n1\t${word}${'\t_'.repeat(7)}\tSpaceAfter=No\n2\t!${'\t_'.repeat(8)}\n`;

test.each([
  ['a.csv', 'text;label\r\nso fine;1\r\n', 'a;b', 'text;label\r\nso fine;1\r\n"so a;b";1\r\n'],
  [
    'a.jsonl',
    '{"text": "fine caf\\u00e9"}',
    'é',
    '{"text": "fine caf\\u00e9"}\n{"text": "\\u00e9 caf\\u00e9"}',
  ],
  [
    'a.json',
    '[\n\t{\n\t\t"text": "fine"\n\t}\n]',
    'ok',
    '[\n\t{\n\t\t"text": "fine"\n\t},\n\t{\n\t\t"text": "ok"\n\t}\n]',
  ],
  ['a.yaml', 'a:\n  - fine # why\nb: [x]', 'no', 'a:\n  - fine # why\n  - "no"\nb: [x]'],
  [
    'b.yaml',
    "-   text: 'fine'\n    label: 1\n",
    "it's",
    "-   text: 'fine'\n    label: 1\n-   text: 'it''s'\n    label: 1\n",
  ],
  ['c.yaml', 'text: fine\n---\ntext: b\n', 'ok', 'text: fine\n---\ntext: ok\n---\ntext: b\n'],
  ['d.yaml', 'a: [fine, b]', 'c, d', 'a: [fine, "c, d", b]'],
  ['nlu.yml', RASA, 'well', `${RASA}    - [Ann](name) is well\n`],
  [
    'a.conll',
    'Ann NNP B-PER\nfine JJ O\n',
    'very well',
    'Ann NNP B-PER\nfine JJ O\n\nAnn NNP B-PER\nvery JJ O\nwell _ O\n',
  ],
  ['a.conllu', universal('fine'), 'good', `${universal('fine')}\n${universal('good')}`],
])('a new row in %s is written in the style of the file', (name, source, replacement, expected) => {
  expect(written(insertRow, name, source, 'fine', replacement)).toBe(expected);
});

test('words put before an entity stay outside its mark and its tag', () => {
  expect(written(replaceText, 'a.yml', RASA, '', 'so ')).toContain('- so [Ann](name) is');
  expect(written(replaceText, 'a.conll', 'Ann\tB-PER\nsang\tO', '', 'so ')).toBe(
    'so\tO\nAnn\tB-PER\nsang\tO',
  );
});

test("a selected part of a pair's other field is rewritten within its text", () => {
  const source = 'premise,hypothesis\nA big dog runs,It moves';
  const dataSet = parseDataSet(source, 'a.csv');
  const part = exampleAt(source, dataSet, { start: source.indexOf('dog'), end: source.indexOf(',It') });
  const change = replaceText(dataSet, part, { edits: [{ start: 0, end: 3, replacement: 'cat' }] });
  expect(applyChanges(source, [change])).toBe(source.replace('dog', 'cat'));
});

const SQUAD = '{"context": "fine", "question": "How?", "answers": {"text": ["fine"], "answer_start": [0]}}';
test.each([
  ['a.ft', 'cannot hold a line break', '__label__1 fine', 'a\nb'],
  ['b.ft', 'cannot hold this text', '__label__1 fine', 'a __label__2 b'],
  ['a.tsv', 'cannot hold a tab', 'text\tlabel\nso "fine"\t1', 'a\tb'],
  ['a.yml', 'marked as an entity', RASA.replace('Ann', 'fine'), 'ok'],
  ['b.yml', 'cannot hold this text', RASA, '[a](b)'],
  ['a.conllu', 'tokens are numbered', universal('fine'), 'so good'],
  ['a.json', 'not items of one list', '{"text": ["fine"], "label": [1]}', 'ok'],
  ['a.jsonl', 'counting characters', SQUAD, 'ok', { textColumn: 'context' }],
  ['b.jsonl', 'counting characters', '{"text": "fine Ann", "spans": [{"start": 5, "end": 8}]}', 'ok'],
])('%s refuses: %s', (name, message, source, replacement, choice) => {
  expect(() => written(insertRow, name, source, 'fine', replacement, choice)).toThrow(message);
});

import * as fc from 'fast-check';
import { Document, visit } from 'yaml';
import { awkwardText } from '../support/properties';

const anyText = fc.tuple(awkwardText, awkwardText).map(([before, after]) => `${before}word${after}`);
const oneLine = anyText.map((text) => text.replace(/\s+/g, ' ').trim());

const csvCell = (text, delimiter, always) =>
  always || /["\r\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
const delimited = (name, delimiter, text = anyText) => ({
  name,
  text,
  write: (texts, flag, newline) =>
    [`label${delimiter}text`, ...texts.map((text) => `1${delimiter}${csvCell(text, delimiter, flag)}`)].join(
      newline,
    ),
  decode: (written) => written.replaceAll('""', '"'),
});

const ascii = (json) =>
  json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const json = (name, stringify) => ({
  name,
  text: anyText,
  write: (texts, flag, newline) => (flag ? ascii : String)(stringify(texts, flag)).replaceAll('\n', newline),
  decode: (written) => JSON.parse(`"${written}"`),
});
const jsonLines = (name, rowOf) =>
  json(name, (texts) => texts.map((text) => JSON.stringify(rowOf(text))).join('\n'));
const jsonDocument = (name, documentOf) =>
  json(name, (texts, flag) => JSON.stringify(documentOf(texts), null, flag ? 2 : 0));

const yaml = (type, decode = String) => ({
  name: `${type}.yaml`,
  // The writer gets a dash at the end of a line wrong.
  text: anyText.map((text) => (type === 'QUOTE_DOUBLE' ? text : text.replace(/[\r\t-]/g, '').trim())),
  write(texts, flag, newline) {
    const document = new Document(flag ? { 1: texts } : texts.map((text) => ({ label: 1, text })));
    visit(document, { Scalar: (_, node) => void (texts.includes(node.value) && (node.type = type)) });
    return document
      .toString({ lineWidth: 14, minContentWidth: 4, doubleQuotedMinMultiLineLength: 8 })
      .replaceAll('\n', newline);
  },
  // The writer changes to quotes where a style cannot hold the text.
  decode: (written, word) =>
    written === word
      ? written
      : decode(written)
          .replaceAll("''", "'")
          .replace(/\\\r?\n\s*/g, '')
          .replace(/\\(.)/g, '$1'),
});

const lines = (name, lineOf, top = []) => ({
  name,
  text: oneLine,
  isOneLine: true,
  write: (texts, flag, newline) => [...top, ...texts.flatMap((text) => lineOf(text, flag))].join(newline),
  decode: String,
});

/** How each format writes texts, all labelled 1 where it has labels, and how it decodes what is written. */
export const FORMATS = [
  delimited('commas.csv', ','),
  delimited('semicolons.csv', ';'),
  // A cell with both a tab and a line break can make lines that read just as well without quoting.
  delimited(
    'a.tsv',
    '\t',
    anyText.map((text) => text.replaceAll('\t', '')),
  ),
  jsonLines('nested.jsonl', (text) => ({ label: 1, data: { text } })),
  jsonLines('chat.jsonl', (text) => ({
    messages: [
      { role: 'user', content: text },
      { role: 'assistant', content: '1' },
    ],
  })),
  jsonDocument('wrapped.json', (texts) => ({ data: texts.map((text) => [text, 1]) })),
  jsonDocument('studio.json', (texts) =>
    texts.map((text) => ({ annotations: [{ result: [{ value: { choices: ['1'] } }] }], data: { text } })),
  ),
  jsonDocument('squad.json', (texts) => ({
    data: [
      {
        paragraphs: [
          { context: '1 or 2', qas: texts.map((question) => ({ question, answers: [{ text: '1' }] })) },
        ],
      },
    ],
  })),
  ...['PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED'].map((type) => yaml(type)),
  lines('rasa.yml', (text, flag) => `    - ${flag ? text.replace('word', '[word](kind)') : text}`, [
    'nlu:',
    '- intent: 1',
    '  examples: |',
  ]),
  {
    ...lines('fastText.txt', (text, flag) => (flag ? `__label__1 ${text}` : `${text}\t__label__1`)),
    text: oneLine.filter((text) => !text.startsWith(',')),
  },
  { ...lines('plain.txt', (text) => ` ${text}`), label: null },
  {
    ...lines('a.conll', (text, flag) => [
      ...text.split(' ').map((word) => `${word}${flag ? '\t' : ' NN '}O`),
      '',
    ]),
    label: null,
  },
].map((format) => ({
  label: '1',
  ...format,
  files: fc
    .record({
      texts: fc.array(format.text, { minLength: 1, maxLength: 5 }),
      flag: fc.boolean(),
      newline: fc.constantFrom('\n', '\r\n'),
      ending: fc.boolean(),
    })
    .map(({ texts, flag, newline, ending }) => ({
      texts,
      source: format.write(texts, flag, newline) + (ending ? newline : ''),
    })),
}));

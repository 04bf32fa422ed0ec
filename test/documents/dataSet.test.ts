import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { locate, parseDataSet, readDataSet } from '../../server';
import { wordsOf } from '../../server/text/words';
import { folderWith } from '../support/files';
import { awkwardText, SEEDED } from '../support/properties';

const read = (source, name = 'a.csv', choice) =>
  parseDataSet(source, name, choice).examples.map(({ text, label }) => [text, label]);

describe('positions', () => {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const delimited = (name, delimiter) => ({
    name,
    header: [`label${delimiter}text`],
    write: (text, always) =>
      `1${delimiter}${always || /["\r\n]/.test(text) || text.includes(delimiter) ? quoted(text) : text}`,
    decode: (written) => written.replaceAll('""', '"'),
  });
  const escapeAll = (json) =>
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const jsonLines = {
    name: 'a.jsonl',
    header: [],
    write: (text, escaped) => (escaped ? escapeAll : String)(JSON.stringify({ label: 1, text })),
    decode: (written) => JSON.parse(`"${written}"`),
  };
  const rows = fc.array(
    fc.tuple(
      awkwardText.filter((text) => /\p{L}/u.test(text)),
      fc.boolean(),
      fc.constantFrom('\n', '\r\n'),
    ),
    {
      minLength: 1,
      maxLength: 6,
    },
  );

  test.each([delimited('a.csv', ','), delimited('b.csv', ';'), delimited('a.tsv', '\t'), jsonLines])(
    'every text and word of $name maps back to where it is written',
    ({ name, header, write, decode }) => {
      fc.assert(
        fc.property(rows, (written) => {
          // Such a cell can make lines that read just as well as an unquoted TSV.
          fc.pre(name !== 'a.tsv' || !written.some(([text]) => text.includes('\t') && text.includes('\n')));
          const source = [
            ...header.map((line) => `${line}\n`),
            ...written.map(([text, flag, end]) => write(text, flag) + end),
          ].join('');
          const { examples } = parseDataSet(source, name);
          expect(examples.map(({ text, label }) => [text, label])).toEqual(
            written.map(([text]) => [text, '1']),
          );
          for (const example of examples) {
            for (const span of [
              ...wordsOf(example.text),
              { start: 0, end: example.text.length, text: example.text },
            ]) {
              const { start, end } = locate(source, example, span);
              expect(decode(source.slice(start, end))).toBe(span.text);
            }
          }
        }),
        SEEDED,
      );
    },
  );

  test('plain text is one example a line', () => {
    const source = '  first line \r\n\r\nsecond 😍 line';
    const { examples } = parseDataSet(source, 'a.TXT');
    expect(examples.map(({ row, text }) => [row, text])).toEqual([
      [0, 'first line'],
      [1, 'second 😍 line'],
    ]);
    expect(locate(source, examples[1], { start: 10, end: 14 })).toEqual({ start: 27, end: 31 });
  });
});

describe('a file as people save it reads like a clean one', () => {
  const clean = [
    ['A fine, warm film.', 'pos'],
    ['Dull from the start.', 'neg'],
    ['Worth a second look.', 'pos'],
  ];
  const body = '"A fine, warm film.",pos\nDull from the start.,neg\nWorth a second look.,pos\n';
  test.each([
    ['CRLF', `text,label\n${body}`.replaceAll('\n', '\r\n')],
    ['CR', `text,label\n${body}`.replaceAll('\n', '\r')],
    ['a byte-order mark', `\uFEFFtext,label\n${body}`],
    ['semicolons', 'text;label\nA fine, warm film.;pos\nDull from the start.;neg\nWorth a second look.;pos'],
    ["Excel's sep line", `sep=,\ntext,label\n${body}`],
    ['a title', `Film reviews,\nMay 2026,\n,\nText, Label\n${body}`],
    ['blank rows', `\ntext,label\n\n${body},\n \n`],
    ['no header', body],
    ['unfamiliar names', `Kommentar,Urteil\n${body}`],
    ['trailing delimiters', `text,label,\n${body.replaceAll('\n', ',\n')}`],
    [
      'an index column',
      ',text,label\n0,"A fine, warm film.",pos\n1,Dull from the start.,neg\n2,Worth a second look.,pos',
    ],
  ])('%s', (_, source) => {
    expect(parseDataSet(source, 'a.csv').brokenRows).toEqual([]);
    expect(read(source)).toEqual(clean);
  });

  test('UTF-16 with its mark is read, and other encodings are refused', () => {
    const folder = folderWith({
      'wide.csv': Buffer.from('\uFEFFtext\nUn café très bon\n', 'utf16le'),
      'latin.csv': Buffer.from('text\nUn café très bon\n', 'latin1'),
    });
    expect(readDataSet(path.join(folder, 'wide.csv')).examples[0].text).toBe('Un café très bon');
    expect(() => readDataSet(path.join(folder, 'latin.csv'))).toThrow('Save it as UTF-8');
  });

  test('quotes in an unquoted TSV are characters', () => {
    const source = 'sentence\tlabel\n"great is the word\t1\nso-called "art"\t0\n"bad" it is not\t1\n';
    expect(read(source, 'a.tsv')).toEqual([
      ['"great is the word', '1'],
      ['so-called "art"', '0'],
      ['"bad" it is not', '1'],
    ]);
  });
});

describe('columns', () => {
  test('a name outranks length, and an id or a prediction is no label', () => {
    const source =
      'id,predicted_label,Review Text,notes\n1,pos,Fine,a much longer note here\n2,pos,Poor,another much longer note';
    expect(read(source)).toEqual([
      ['Fine', null],
      ['Poor', null],
    ]);
  });

  test('the user chooses by name in any case, or by number', () => {
    const source = 'title,text,stars\nWow,A long review,5';
    expect(read(source, 'a.csv', { textColumn: 'TITLE', labelColumn: '3' })).toEqual([['Wow', '5']]);
    expect(read(source, 'a.csv', { labelColumn: null })).toEqual([['A long review', null]]);
    expect(() => read(source, 'a.csv', { textColumn: 'body' })).toThrow(
      'no column "body". Choose one of: title, text, stars',
    );
  });

  test('a label is spelled as in the file', () => {
    const source = '{"text":"a","label":1.0}\n{"text":"b","label":true}\n{"text":"c","label":null}\n"d"';
    expect(read(source, 'a.jsonl')).toEqual([
      ['a', '1.0'],
      ['b', 'true'],
      ['c', null],
      ['d', null],
    ]);
  });

  test.each([
    ['No,Text,Label\n1,A fine film,pos\n2,So dull,neg', ['A fine film', 'So dull']],
    ['review,positive\nA fine film,1\nSo dull,0', ['A fine film', 'So dull']],
    ['text,spam\nWin now,spam\nSee you,ham', ['Win now', 'See you']],
    ['message,label\nmessage,1\nSee you,0', ['message', 'See you']],
    ['what is my balance,balance\nbook a flight,travel', ['what is my balance', 'book a flight']],
    ['Loved it\nAwful plot\nSo so', ['Loved it', 'Awful plot', 'So so']],
    ['Loved it,pos\ncomment,neg\nSo so,neg', ['Loved it', 'comment', 'So so']],
    ['id,text,label\n1,,positive\n2,,negative', []],
  ])('no header is read as a text, and no text as a header: %j', (source, texts) => {
    expect(read(source).map(([text]) => text)).toEqual(texts);
  });

  test('a header shows that a .tsv has another delimiter', () => {
    expect(read('text;label\nFine, warm;1', 'a.tsv')).toEqual([['Fine, warm', '1']]);
    expect(read('It is fine, warm.\nIt is dull, cold.', 'a.tsv')).toHaveLength(2);
  });

  test('half of a sentence pair is read only on request, and an id is never the text', () => {
    const pairs = 'premise,hypothesis\nA dog runs.,It moves.';
    expect(() => read(pairs)).toThrow('are a sentence pair');
    expect(read(pairs, 'a.csv', { textColumn: 'hypothesis', labelColumn: null })).toEqual([
      ['It moves.', null],
    ]);
    expect(() => read('{"id":"a1","data":{"text":"Fine"},"label":"pos"}', 'a.jsonl')).toThrow(
      'No column holds text',
    );
  });

  test('a file of numbers has no text', () => {
    expect(() => read('x,y\n1,2\n3,4')).toThrow('No column holds text');
  });
});

describe('a broken row spoils only itself', () => {
  const csv = (row) => ['a.csv', `text,label\nfirst,1\n${row}\n"third, quoted",0\nfourth,1\n`];
  const jsonl = (row) => ['a.jsonl', `{"text":"first"}\n${row}\n{"text":"third, quoted"}\n{"text":"fourth"}`];
  test.each([
    [csv, '"never closed,1', 'quote that is not closed'],
    [csv, 'one, two,1', 'has 3 cells, not 2'],
    [csv, 'no label', 'has 1 cell, not 2'],
    [csv, ',1', 'has no text'],
    [csv, `${'x'.repeat(100_001)},1`, 'over the limit of 100,000'],
    [jsonl, '{"text": "cut', 'not valid JSON'],
    [jsonl, '[1]', 'not a JSON object'],
    [jsonl, '{"other": 1}', 'has no text'],
    [jsonl, '['.repeat(50_000), 'nested too deeply'],
  ])('case %#', (write, row, message) => {
    const [name, source] = write(row);
    const { examples, brokenRows } = parseDataSet(source, name);
    expect(examples.map(({ row, text }) => [row, text])).toEqual([
      [0, 'first'],
      [2, 'third, quoted'],
      [3, 'fourth'],
    ]);
    expect(brokenRows).toMatchObject([{ row: 1, message: expect.stringContaining(message) }]);
    expect(source.slice(brokenRows[0].span.start, brokenRows[0].span.end)).toBe(row);
  });
});

import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseDataSet } from '../../server/documents/dataSet';
import { readDataSet } from '../../server/documents/file';
import { folderWith } from '../support/files';

const read = (source, name = 'a.csv', choice) =>
  parseDataSet(source, name, choice).examples.map(({ text, label }) => [text, label]);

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
    ['a byte-order mark', `\uFEFF"text",label\n${body}`],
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

  test('UTF-16 with its mark is read, and other encodings are refused', async () => {
    const folder = folderWith({
      'wide.csv': Buffer.from('\uFEFFtext\nUn café très bon\n', 'utf16le'),
      'latin.csv': Buffer.from('text\nUn café très bon\n', 'latin1'),
    });
    expect((await readDataSet(path.join(folder, 'wide.csv'))).examples[0].text).toBe('Un café très bon');
    await expect(readDataSet(path.join(folder, 'latin.csv'))).rejects.toThrow('Save it as UTF-8');
  });

  test('a TSV whose first quote comes after the head still reads', () => {
    const source = `sentence\tlabel\n${'so so\t0\n'.repeat(10_000)}"great is the word\t1\nlast one\t0\n`;
    expect(read(source, 'a.tsv').slice(-2)).toEqual([
      ['"great is the word', '1'],
      ['last one', '0'],
    ]);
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

  test('a nested field goes by its path, and neither an id nor a prediction is taken', () => {
    const source =
      '{"id":"a1","prediction":{"label":"neg"},"data":{"text":"Fine","a.b":["One","Two"]},"meta":{"label":"pos"}}';
    expect(parseDataSet(source, 'a.jsonl')).toMatchObject({
      columns: ['id', 'prediction.label', 'data.text', 'data.a.b', 'meta.label'],
      textColumn: 'data.text',
      labelColumn: 'meta.label',
    });
    expect(read(source, 'a.jsonl', { textColumn: 'data.a.b.1' })).toEqual([['Two', 'pos']]);
    expect(() => read('{"id":"a1","label":"pos"}', 'a.jsonl')).toThrow('No column holds text');
  });

  test.each([
    [{}, 'hypothesis', ['Premise', 'hypothesis']],
    [{ textColumn: 'premise' }, 'Premise', ['Premise', 'hypothesis']],
    [{ textColumn: 'note' }, 'note', undefined],
    [{ pair: null }, 'hypothesis', undefined],
    [{ pair: ['note', '1'] }, 'Premise', ['note', 'Premise']],
  ])('a sentence pair under %j', (choice, field, pair) => {
    const texts = { Premise: 'A dog runs.', hypothesis: 'It moves.', note: 'Too easy.' };
    const source = 'Premise,hypothesis,note,label\nA dog runs.,It moves.,Too easy.,-1';
    const [example] = parseDataSet(source, 'a.csv', choice).examples;
    expect(example).toMatchObject({ field, text: texts[field], label: '-1' });
    expect(example.pair).toEqual(pair);
    expect(example.fields).toEqual(pair && Object.fromEntries(pair.map((name) => [name, texts[name]])));
  });

  test('the text must be half of a chosen pair', () => {
    expect(() =>
      read('a,b,c\nOne two,Three four,Five six', 'a.csv', { pair: ['1', '2'], textColumn: '3' }),
    ).toThrow('must be one of them');
  });

  test('a 0/1 column for each label', () => {
    const source = 'text,rude,spam\nBuy it fool,1,1.0\nHello,0,0\nHidden,-1,-1\nNew,,\nUnsure,0.5,0';
    const choice = { labelColumn: ['rude', 'spam'] };
    expect(read(source, 'a.csv', choice).map(([, label]) => label)).toEqual([
      'rude, spam',
      'none',
      '-1',
      null,
    ]);
    expect(parseDataSet(source, 'a.csv', choice).brokenRows[0].message).toContain('"0.5" in "rude"');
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
    [jsonl, '1', 'not an object'],
    [jsonl, '{"text": ["a"]}', 'has a list'],
    [jsonl, `{"text": "a", "more": "${'x'.repeat(1e6)}"}`, 'over the limit of 1,000,000'],
    [csv, `long,${'1'.repeat(1e6)}`, 'over the limit of 1,000,000'],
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

const aliasBomb = Array.from(
  { length: 12 },
  (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : 'x')}]`,
);

test.each([
  ['a.json', 'over the limit of 64 levels', '['.repeat(1e6)],
  ['a.yaml', 'over the limit of 64 levels', '['.repeat(1e6)],
  ['b.yaml', 'over the limit of 64 levels', `${'- '.repeat(1e5)}x`],
  ['c.yaml', 'The limit is 10,000 copies', aliasBomb.join('\n')],
  ['d.yaml', 'inside what it stands for', '- &a [*a, *a]'],
  ['e.yaml', 'limit of 10 MB', 'x'.repeat(1e7 + 1)],
  ['a.csv', 'over 5,000 columns', `text,${'x,'.repeat(1e5)}`],
  ['a.txt', 'A row runs on', 'x'.repeat(1e7 + 1)],
  ['b.json', 'comma expected on line 3', '[\n{"text": "a"}\n{"text": "b"}]'],
  ['f.yaml', 'not valid YAML (line 2', 'greeting: [hi]\ngreeting: [hello]'],
  ['g.yaml', 'Indent with spaces', '- text: "a"\n\tlabel: b'],
  ['c.json', 'differ in length', '{"text": ["a", "b"], "label": [1]}'],
  ['a.docx', 'cannot read a.docx', ''],
])('%s is refused: %s', (name, message, source) => {
  expect(() => parseDataSet(source, name)).toThrow(message);
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parseDataSet } from '../../server/documents/dataSet';
import { readDataSet, readSource } from '../../server/documents/file';
import { replaceText } from '../../server/documents/writeBack';
import { folderWith, ROOT } from '../support/files';

const json = (value) => JSON.stringify(value, null, 1);
const lines = (...values) => values.map((value) => JSON.stringify(value)).join('\n');
const rowsOf = ({ examples }) => examples.map(({ text, label }) => [text, label]);

const HELLO = { text: 'hello there', label: 'greet' };
const BYE = { text: 'see you soon', label: 'part' };
const BOTH = [Object.values(HELLO), Object.values(BYE)];
const choices = (...chosen) => ({ result: [{ from_name: 'mood', value: { choices: chosen } }] });

describe('the same two rows', () => {
  test.each([
    ['a list', 'a.json', json([HELLO, BYE]), true],
    ['comments and a last comma', 'a.json', `// rows\n[${json(HELLO)}, ${json(BYE)},]`, true],
    ['a wrapper', 'a.json', json({ version: 1, fields: [{ name: 'text' }], data: [HELLO, BYE] }), true],
    ['splits', 'a.json', json({ train: [HELLO], test: [BYE] }), true],
    ['bare pairs in splits', 'a.json', json({ train: [BOTH[0]], oos_val: [BOTH[1]] }), false],
    ['records by label', 'a.json', json({ greet: [{ text: HELLO.text }], part: [{ text: BYE.text }] }), true],
    ['records by id', 'a.json', json({ a1: HELLO, a2: BYE }), false],
    ['a list a column', 'a.json', json({ text: [HELLO.text, BYE.text], label: ['greet', 'part'] }), true],
    [
      "pandas' default",
      'a.json',
      json({ text: { 0: HELLO.text, 7: BYE.text }, label: { 0: 'greet', 7: 'part' } }),
      true,
    ],
    [
      'patterns',
      'a.json',
      json({ intents: BOTH.map(([text, tag]) => ({ tag, patterns: [text], responses: ['ok'] })) }),
      false,
    ],
    ['lines named as JSON', 'a.JSON', lines(HELLO, BYE), true],
    ['a list named as lines', 'a.jsonl', json([HELLO, BYE]), true],
    ['bare pairs on lines', 'a.jsonl', lines(...BOTH), true],
    [
      'YAML records',
      'a.yaml',
      '- text: hello there # why\n  label: greet\n-\n- {text: see you soon, label: part}\n',
      true,
    ],
    [
      'YAML documents',
      'a.yaml',
      '---\ntext: hello there\nlabel: greet\n---\ntext: see you soon\nlabel: part\n---\n',
      true,
    ],
    [
      'YAML aliases',
      'a.yaml',
      'base: &b {label: greet}\nt: &t see you soon\nrows:\n- <<: *b\n  text: hello there\n- {text: *t, label: part}',
      true,
    ],
    ['texts by label', 'a.yml', 'greet:\n  - hello there\npart: [see you soon]\n', false],
    ['fastText', 'a.train', '__label__greet hello there\nsee you soon\t__label__part\n', true],
    ['fastText with commas', 'a.ft', '__label__greet , hello there\nsee __label__part you soon\n', true],
    ['tabs in a text file', 'a.txt', 'hello there\tgreet\nsee you soon\tpart\n', true],
  ])('%s', (_, name, source, isRecognised) => {
    for (const saved of [source, source.replaceAll('\n', '\r'), `\uFEFF${source.replaceAll('\n', '\r\n')}`]) {
      const dataSet = parseDataSet(saved, name);
      expect(rowsOf(dataSet)).toEqual(BOTH);
      expect(dataSet).toMatchObject({ brokenRows: [], isRecognised });
    }
  });
});

test.each([
  ['package.json', readFileSync(path.join(ROOT, 'package.json'), 'utf8')],
  ['tsconfig.json', json({ compilerOptions: { lib: ['ES2023'] }, include: ['server'] })],
  ['ci.yml', 'on: [push]\njobs:\n  a:\n    steps:\n    - uses: greet\n      with: {message: Thanks a lot}\n'],
  ['notes.txt', 'Things to do\nPut __label__x before each row\nBuy milk\nCall home'],
  ['empty.json', ''],
  ['empty.yaml', '# nothing yet'],
])('%s is not taken for a data set', (name, source) => {
  expect(parseDataSet(source, name).isRecognised).toBe(false);
});

test('lists of different kinds get a message, and the text column chooses one', async () => {
  const file = path.join(
    folderWith({ 'a.json': json({ a: [HELLO], b: [{ query: 'where to' }] }) }),
    'a.json',
  );
  await expect(readDataSet(file)).rejects.toThrow('lists of different kinds (a, b)');
  expect(rowsOf(await readDataSet(file, { textColumn: 'query' }))).toEqual([['where to', null]]);
});

test.each([
  [
    'a.jsonl',
    '{"text":"a","label":["x",2]}\n{"text":"b","label":[]}\n{"text":"NaN","label":NaN}',
    ['x, 2', 'none', null],
  ],
  [
    'a.json',
    '[{"text":"a","label":1.0},{"text":"b","label":NaN},{"text":"c","label":-1}]',
    ['1.0', null, '-1'],
  ],
  ['a.yaml', '- {text: a, label: no}\n- {text: b, label: 1.0}\n- {text: c, label: ~}', ['no', '1.0', null]],
  ['b.json', '{"text":["a"],"data":["b","c"],"bill":["d"]}', ['text', 'data', 'data', 'bill']],
  ['a.txt', '__label__x __label__y a\nb\nc __label__z', ['x, y', null, 'z']],
])('labels in %s', (name, source, labels) => {
  expect(parseDataSet(source, name).examples.map(({ label }) => label)).toEqual(labels);
});

test('Label Studio: cancelled, missing, disputed and true annotations', () => {
  const tasks = [
    [{ ...choices('Sad'), was_cancelled: true }, choices('Glad', 'Calm')],
    [],
    [choices('Sad'), choices('Glad')],
    [choices('Sad'), choices('Glad'), choices('Glad')],
    [choices('Sad'), choices('Sad'), { ...choices('Glad'), ground_truth: true }],
  ].map((annotations, id) => ({
    id,
    annotations,
    predictions: [choices('Odd')],
    data: { line: `Line ${id}` },
  }));
  const dataSet = parseDataSet(json(tasks), 'a.json');
  expect(dataSet).toMatchObject({
    format: 'Label Studio',
    columns: ['data.line', 'mood'],
    textColumn: 'data.line',
  });
  expect(dataSet.examples.map(({ label }) => label)).toEqual(['Glad, Calm', null, null, 'Glad', 'Glad']);
});

test('Label Studio JSON-MIN', () => {
  const task = (id, mood) => ({
    text: `Line ${id}`,
    id,
    mood,
    annotator: 1,
    annotation_id: id,
    created_at: 'now',
  });
  const tasks = [task(1, 'Glad'), task(2, { choices: ['Glad', 'Calm'] }), { text: 'Line 3', id: 3 }];
  expect(parseDataSet(json(tasks), 'a.json').examples.map(({ label }) => label)).toEqual([
    'Glad',
    'Glad, Calm',
    null,
  ]);
});

test('a chat is its last user turn and the reply', () => {
  const turn = (role, content) => ({ role, content });
  const parts = [
    { type: 'image_url', image_url: { url: 'a.png' } },
    { type: 'text', text: 'And this?' },
  ];
  const source = lines(
    {
      messages: [
        turn('system', 'Be brief'),
        turn('user', 'Hi'),
        turn('assistant', 'Hello'),
        turn('user', 'Rate it'),
        turn('assistant', null),
        turn('tool', '5'),
        turn('assistant', 'good'),
      ],
    },
    { messages: [turn('user', parts), turn('assistant', [{ type: 'text', text: 'a cat' }])] },
    {
      conversations: [
        { from: 'human', value: 'Why?' },
        { from: 'gpt', value: 'Because' },
      ],
    },
    { messages: [turn('assistant', 'Welcome'), turn('user', 'Unanswered')] },
    { messages: [turn('system', 'Alone')] },
  );
  const dataSet = parseDataSet(source, 'a.jsonl');
  expect(rowsOf(dataSet)).toEqual([
    ['Rate it', 'good'],
    ['And this?', 'a cat'],
    ['Why?', 'Because'],
    ['Unanswered', null],
  ]);
  expect(dataSet.brokenRows).toMatchObject([{ row: 4 }]);
});

const context = 'Cats nap.';
test.each([
  [
    'a.json',
    json({
      version: 'v2.0',
      data: [
        {
          title: 'Cats',
          paragraphs: [
            {
              context,
              qas: [
                {
                  question: 'Who naps?',
                  answers: [
                    { text: 'Cats', answer_start: 0 },
                    { text: 'Cats nap', answer_start: 0 },
                  ],
                },
                {
                  question: 'Who barks?',
                  answers: [],
                  plausible_answers: [{ text: 'Cats' }],
                  is_impossible: true,
                },
              ],
            },
          ],
        },
      ],
    }),
  ],
  [
    'a.jsonl',
    lines(
      { title: 'Cats', context, question: 'Who naps?', answers: { text: ['Cats'], answer_start: [0] } },
      { title: 'Cats', context, question: 'Who barks?', answers: { text: [], answer_start: [] } },
    ),
  ],
])('SQuAD in %s', (name, source) => {
  const dataSet = parseDataSet(source, name);
  expect(rowsOf(dataSet)).toEqual([
    ['Who naps?', 'Cats'],
    ['Who barks?', null],
  ]);
  expect(dataSet.examples[1]).toMatchObject({ pair: ['question', 'context'], fields: { context } });
});

const entitiesOf = ({ examples }) =>
  examples.map(({ text, entities = [] }) => [
    text,
    ...entities.map(({ start, end, type }) => `${text.slice(start, end)}=${type}`),
  ]);

test('Rasa: every kind of mark and list, and only intents', () => {
  const dataSet = parseDataSet(
    `version: "3.1"
nlu:
- intent: book
  examples: |
    - to [NYC](city:New York) on [Monday]{"entity": "day", "role": "out"}${'  '}

    - [Oslo][{"entity": "city"}, {"entity": "stop"}] [sic] please
    no dash
- synonym: New York
  examples: |
    - NYC
- regex: code
  examples: |
    - [A-Z]{3}
- intent: thank
  metadata: {tone: warm}
  examples:
  - text: |
      thanks [Ann](name)
    metadata: {tone: cold}
`,
    'nlu.yml',
  );
  expect(entitiesOf(dataSet)).toEqual([
    ['to NYC on Monday', 'NYC=city', 'Monday=day'],
    ['Oslo [sic] please', 'Oslo=city'],
    ['thanks Ann', 'Ann=name'],
  ]);
  expect(dataSet.examples.map(({ label }) => label)).toEqual(['book', 'book', 'thank']);
  expect(dataSet.brokenRows).toMatchObject([{ row: 2, message: expect.stringContaining('Rasa skips it') }]);
});

test.each([
  [
    'eng.train',
    '-DOCSTART- -X- -X- O\n\nAnn NNP B-NP I-PER\nLee NNP I-NP I-PER\nBo NNP I-NP B-PER\n\n\n# # O O\n1 CD B-NP O\n',
  ],
  ['a.txt', '# id 7\r\nAnn\tB-PER\r\nLee\tE-PER\r\nBo\tS-PER\r\n\t\r\n#\tO\r\n1\tO'],
  ['a.bio', 'B-PER\tAnn\nI-PER\tLee\nB-PER\tBo\n\nO\t#\nO\t1\n'],
  [
    'a.conllu',
    [
      '# text = AnnLee Bo',
      '1-2 AnnLee _',
      '1 Ann NE=B-PER',
      '2 Lee NE=I-PER',
      '2.1 is _',
      '3 Bo NE=B-PER',
      '',
      '1 # _',
      '2 1 _',
    ]
      .map((line) => line.replace(/^(\d\S*) (\S+) /, `$1\t$2${'\t_'.repeat(7)}\t`))
      .join('\n'),
  ],
])('CoNLL in %s', (name, source) => {
  const dataSet = parseDataSet(source, name);
  expect(entitiesOf(dataSet)).toEqual([['Ann Lee Bo', 'Ann Lee=PER', 'Bo=PER'], ['# 1']]);
  expect(dataSet.examples[0].label).toBeNull();
});

describe('binary files', () => {
  const fixture = (name) => path.join(ROOT, 'test/fixtures/formats', name);
  const TEXTS = ['A fine, warm film.', 'Dull "from"\nthe start.', 'Not seen yet 😍'];
  const labelled = (...labels) => TEXTS.map((text, row) => [text, labels[row]]);

  test.each(['snappy', 'zstd', 'gzip'])('Parquet with %s has its class names', async (codec) => {
    const file = fixture(`${codec}.parquet`);
    expect(rowsOf(await readDataSet(file))).toEqual(labelled('pos', 'neg', '-1'));
    expect(rowsOf(await readDataSet(file, { labelColumn: 'moods' }))).toEqual(
      labelled('joy, calm', 'none', null),
    );
    expect((await readSource(file)).source).toContain('1152921504606846977');
  });

  test('a workbook with notes, a title, two splits, dates and formulas', async () => {
    const { source, fileName } = await readSource(fixture('reviews.xlsx'));
    const dataSet = parseDataSet(source, fileName);
    expect(rowsOf(dataSet)).toEqual(labelled('5', '1', null));
    expect(source).toContain(',5,2026-05-17\n');
    expect(() => replaceText(dataSet, dataSet.examples[0], { edits: [] })).toThrow(
      'Excel files are read-only',
    );
  });

  test('sheets of different kinds get a message, and the text column chooses one', async () => {
    await expect(readDataSet(fixture('unlike.xlsx'))).rejects.toThrow('The sheets "Films", "Chats"');
    expect(rowsOf(await readDataSet(fixture('unlike.xlsx'), { textColumn: 'utterance' }))).toEqual([
      ['Hello there', 'greet'],
    ]);
  });

  test('a file that is damaged, or too big unpacked, is refused', async () => {
    const zip = Buffer.from(zipSync({ 'sheet.xml': new Uint8Array(9) }, { level: 0 }));
    const stray = zipSync({ 'xl/worksheets/sheet1.xml': Buffer.from('<c r="XFD9999"><v>1</v></c>') });
    // The unpacked size, in the archive's directory.
    zip.writeUInt32LE(2e8, zip.indexOf('PK\x01\x02') + 24);
    const folder = folderWith({
      'a.parquet': 'text,label',
      'a.xlsx': 'text,label',
      'big.xlsx': zip,
      'stray.xlsx': stray,
    });
    await expect(readSource(path.join(folder, 'stray.xlsx'))).rejects.toThrow('far from the table');
    await expect(readSource(path.join(folder, 'a.parquet'))).rejects.toThrow('cannot be read as Parquet');
    await expect(readSource(path.join(folder, 'a.xlsx'))).rejects.toThrow('cannot be read as Excel');
    for (const file of [path.join(folder, 'big.xlsx'), fixture('repeated.parquet')])
      await expect(readSource(file)).rejects.toThrow('Unpacked, it is over the limit');
  });
});

import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyChanges } from '../../../server/documents/cells';
import { isDataFile, locate, parseDataSet } from '../../../server/documents/dataSet';
import { readDataSet } from '../../../server/documents/file';
import { readPieces } from '../../../server/documents/pieces';
import { choiceForCases } from '../../../server/documents/prompts/caseTables';
import { readPromptFile, splitAddress } from '../../../server/documents/prompts/promptFile';
import { rewritePrompt } from '../../../server/documents/prompts/rewrite';
import { streamRows } from '../../../server/documents/stream';
import { insertRow, replaceText } from '../../../server/documents/writeBack';
import { folderWith } from '../../support/files';

const CONFIG = 'promptfooconfig.yaml';
const casesOf = ({ examples }) =>
  examples.map(({ text, fields, values, checks, label }) => ({ text, fields, values, checks, label }));
const messagesOf = (notices) => notices.map(({ message }) => message);
const FIRST_LETTER = { edits: [{ start: 0, end: 1, replacement: 'X' }] };
const textsAfter = (write, dataSet, row) =>
  parseDataSet(
    applyChanges(dataSet.source, [write(dataSet, dataSet.examples[row], FIRST_LETTER)]),
    dataSet.readAs.fileName,
    dataSet.readAs.choice,
  ).examples.map(({ text }) => text);

function inFolder(files, name = CONFIG) {
  const folder = folderWith(files);
  const file = path.join(folder, name);
  return { folder, file, read: (address?) => readPromptFile(readFileSync(file, 'utf8'), file, address) };
}

describe('.prompt.yml', () => {
  const source = `model: openai/gpt-4o
modelParameters: {maxTokens: 5, temperature: 0}
responseFormat: json_schema
jsonSchema: '{"name": "a"}'
messages:
  - {role: user, content: "In {{tone}}, out of {{stars}}: {{review}} {{ spaced }}"}
testData:
  - {tone: kind, stars: 5, review: A fine film, expected: good}
  - tone: dry
    stars: '5'
    review: Not my thing
    expected: 1.0
  - {tone: dry, review: No stars here}
evaluators:
  - string: {startsWith: '{{expected}}'}
  - uses: github/similarity
`;
  const dataSet = parseDataSet(source, 'a.prompt.yml');

  test('cases have their variables, checks and labels', () => {
    expect(casesOf(dataSet)).toEqual([
      {
        text: 'A fine film',
        fields: { tone: 'kind', review: 'A fine film' },
        values: { stars: 5 },
        checks: [{ type: 'istarts-with', value: 'good' }],
        label: 'good',
      },
      {
        text: 'Not my thing',
        fields: { tone: 'dry', stars: '5', review: 'Not my thing' },
        checks: [{ type: 'istarts-with', value: '1' }],
        label: '1.0',
      },
    ]);
    expect(messagesOf(dataSet.brokenRows)).toEqual([expect.stringContaining('no value for "stars"')]);
    expect(parseDataSet(source, 'a.prompt.yml', { textColumn: 'tone' }).examples[0].text).toBe('kind');
  });

  test('settings are read, and what is left out is told', () => {
    expect(dataSet.promptFile).toMatchObject({
      models: [{ provider: 'github', id: 'openai/gpt-4o' }],
      parameters: {
        maxTokens: 5,
        temperature: 0,
        responseFormat: { type: 'json_schema', json_schema: { name: 'a' } },
      },
    });
    expect(dataSet.promptFile.notices.map(({ span }) => source.slice(span.start, span.end))).toEqual([
      '{{ spaced }}',
      'uses: github/similarity',
    ]);
  });

  test('cases are rows to every reader and writer', async () => {
    const { start, end } = locate(source, dataSet.examples[1], { start: 4, end: 6 });
    expect(source.slice(start, end)).toBe('my');
    expect(textsAfter(replaceText, dataSet, 0)).toEqual(['X fine film', 'Not my thing']);
    expect(textsAfter(insertRow, dataSet, 1)).toEqual(['A fine film', 'Not my thing', 'Xot my thing']);
    const { file } = inFolder({ 'a.prompt.yml': source }, 'a.prompt.yml');
    expect(casesOf((await streamRows(file).next()).value)).toEqual(casesOf(dataSet));
    expect(casesOf(readPieces(source, file, {}).pieces[0].dataSet)).toEqual(casesOf(dataSet));
  });

  test('its evaluators hold for a bound data set', () => {
    const choice = choiceForCases(dataSet.promptFile, 'a.prompt.yml');
    const [example] = parseDataSet('review,label\nA fine film,good\n', 'a.csv', choice).examples;
    expect(example.checks).toEqual([{ type: 'istarts-with', value: 'good' }]);
  });
});

test('a prompt without cases has no rows and no error', async () => {
  for (const name of ['a.j2', 'a.prompt.md', 'a.prompty', 'a.prompt']) {
    expect(isDataFile(name)).toBe(true);
    const dataSet = await readDataSet(inFolder({ [name]: 'Say {{a}}' }, name).file);
    expect(dataSet).toMatchObject({
      examples: [],
      brokenRows: [],
      promptFile: { prompts: [{ variables: ['a'] }] },
    });
  }
});

test('Prompty names its model without expanding anything, and has one sample', async () => {
  const v1 = `---
model:
  configuration: {type: azure_openai, azure_deployment: gpt, azure_endpoint: '\${ENV:HOST:x}', api_version: 2024-08-01}
  parameters: {max_tokens: 9, top_p: 0.5}
sample: {q: 'Where is \${env:HOME}?', n: 2, doc: '\${file:doc.txt}'}
---
{{q}} {{n + 1}} {{doc}}`;
  const v2 = `---
model: {id: llama3, provider: Ollama, connection: {endpoint: 'http://localhost:1'}, options: {maxOutputTokens: 3}}
sample: \${file:case.json}
---
{{q}}`;
  const { folder } = inFolder({
    '1.prompty': v1,
    '2.prompty': v2,
    'doc.txt': 'Notes\n',
    'case.json': '{"q": "Why?"}',
  });
  const [first, second] = await Promise.all(
    ['1', '2'].map((name) => readDataSet(path.join(folder, `${name}.prompty`))),
  );
  expect(first.promptFile).toMatchObject({
    models: [{ provider: 'azure', id: 'gpt', endpoint: '${env:HOST}', apiVersion: '2024-08-01' }],
    parameters: { maxTokens: 9, topP: 0.5 },
  });
  expect(first.examples).toMatchObject([
    { fields: { q: 'Where is ${env:HOME}?', doc: 'Notes' }, values: { n: 2 } },
  ]);
  expect(textsAfter(replaceText, first, 0)).toEqual(['Xhere is ${env:HOME}?']);
  expect(() => textsAfter(insertRow, first, 0)).toThrow('only one sample');
  expect(second.promptFile.models).toEqual([
    { provider: 'ollama', id: 'llama3', endpoint: 'http://localhost:1' },
  ]);
  expect(second.examples).toMatchObject([{ text: 'Why?' }]);
  expect(() => textsAfter(replaceText, second, 0)).toThrow('comes from case.json');
});

test.each([
  'inputs: {q: Why is it so, user: {name: Al}, past: []}',
  'inputs: ${file:inputs.json}',
  'inputs: {q: {type: string, default: Why is it so}, user: {sample: {name: Al}}, past: {type: thread}}',
  'inputSchema: {properties: [{name: q, default: Why is it so}, {name: user, example: {name: Al}}, {name: past, kind: thread}]}',
])("Prompty's case comes from %s", async (inputs) => {
  const files = {
    'a.prompty': `---\n${inputs}\n---\n{{user.name}} {{q}} {{past}}`,
    'inputs.json': '{"q": "Why is it so", "user": {"name": "Al"}, "past": []}',
  };
  const { examples } = await readDataSet(inFolder(files, 'a.prompty').file);
  expect(examples).toMatchObject([{ text: 'Why is it so', values: { user: { name: 'Al' } } }]);
});

test('Dotprompt has partials, defaults and an output format', () => {
  const source =
    '# A licence\n---\nmodel: googleai/gemini\ninput:\n  default: {tone: kind}\noutput: {format: json}\n---\n{{>rules}} {{q}}';
  const { prompts, ...file } = inFolder(
    { 'a.prompt': source, '_rules.prompt': 'Be {{tone}}.' },
    'a.prompt',
  ).read();
  expect(file).toMatchObject({
    models: [{ provider: 'googleai', id: 'gemini' }],
    parameters: { responseFormat: { type: 'json_object' } },
  });
  expect(prompts[0].render(prompts[0].text, { q: 'Why?' })).toEqual([
    { role: 'user', content: 'Be kind. Why?' },
  ]);
});

describe('promptfoo', () => {
  test('prompts come from the files that it names, and are written back there', () => {
    const { read, folder } = inFolder({
      [CONFIG]: `prompts:\n  - file://p/*.txt\n  - {id: 'file://chat.yaml', label: Chat}\n  - file://make.py:f\n  - '{{a | own}}'\nnunjucksFilters: {own: own.js}\n`,
      'p/a.txt': 'One {{a}}\r\n---\r\nTwo {{a}}\r\n',
      'chat.yaml': '- {role: system, content: Three}\n',
    });
    const { prompts, notices } = read();
    expect(prompts.map(({ name, text }) => name + text)).toEqual([
      '1One {{a}}',
      '2Two {{a}}',
      '3⟦system⟧\nThree',
    ]);
    expect(messagesOf(notices)).toEqual([
      expect.stringContaining('make.py:f is code'),
      expect.stringContaining('nunjucksFilters'),
    ]);
    const [second] = read('2').prompts;
    expect(second.written.file).toBe(path.join(folder, 'p/a.txt'));
    expect(applyChanges(second.written.source, [rewritePrompt(second, FIRST_LETTER.edits)])).toContain(
      '\r\nXwo',
    );
    expect(() => read('4')).toThrow('from 1 to 3');
    expect(() => readPromptFile('prompts: [exec:make]', CONFIG)).toThrow('no prompt that Flipword can use');
  });

  test('only the visible files of its project are read', () => {
    const folder = folderWith({
      'out.txt': 'a',
      'app/flipword.json': '{}',
      'app/.env': 'a',
      'app/in.txt': 'In',
      'app/.evals/own.txt': 'Own',
      'bare/a': '',
    });
    symlinkSync(path.join(folder, 'out.txt'), path.join(folder, 'app/link.txt'));
    symlinkSync(path.join(folder, 'app/.env'), path.join(folder, 'app/env.txt'));
    const read = (name, from = 'app/.evals') =>
      readPromptFile(`prompts: ['file://${name}']`, path.join(folder, from, CONFIG)).prompts[0].text;
    expect([read('../in.txt'), read('own.txt')]).toEqual(['In', 'Own']);
    for (const name of ['../../out.txt', '../link.txt', path.join(folder, 'out.txt'), '../../*.txt'])
      expect(() => read(name)).toThrow('outside the project');
    for (const name of ['../.env', '../env.txt']) expect(() => read(name)).toThrow('hidden file');
    expect(() => read('../out.txt', 'bare')).toThrow('outside the project');
    expect(() => read('none.txt')).toThrow('no file none.txt');
  });

  test('providers are models', () => {
    const providers = `[{id: 'openai:chat:gpt', config: {apiBaseUrl: '{{ env.URL }}', temperature: 0.5}}, 'ollama:llama3:8b', {'azure:chat:d': {config: {apiHost: h.test}}}, 'exec:run', 'file://p.py']`;
    const { models, parameters, notices } = readPromptFile(
      `prompts: [Hi]\nproviders: ${providers}`,
      'any.yaml',
    );
    expect(models).toEqual([
      { provider: 'openai', id: 'gpt', endpoint: '${env:URL}' },
      { provider: 'ollama', id: 'llama3:8b' },
      { provider: 'azure', id: 'd', endpoint: 'https://h.test' },
    ]);
    expect([parameters, notices.length]).toEqual([{ temperature: 0.5 }, 2]);
  });

  const tests = `prompts: ['In {{language}}: {{input}}']
shared: {short: {type: not-regex, value: '.{99}'}}
defaultTest:
  vars: {language: the French of the south of France}
  assert: [$ref: '#/shared/short']
tests:
  - vars:
      input:
        - Good day
        - Hello
    assert:
      - {type: icontains, value: bonjour}
      - {type: llm-rubric, value: Is polite}
      - {type: javascript, value: 'process.exit()'}
  - vars: {input: Yes please, language: German}
    assert:
      - {type: assert-set, assert: [{type: contains-any, value: 'Ja, {{language | upper}}'}]}
      - {type: equals, value: {a: 1}}
      - {type: contains, value: unweighted, weight: 0}
  - vars: {input: Changed reply}
    options: {transform: output.trim()}
  - vars: {input: Bad pattern}
    assert: [{type: regex, value: '('}]
  - vars: {input: 'file://make.js'}
`;

  test('tests are cases, with the defaults and a row for each text of a list', () => {
    const dataSet = parseDataSet(tests, 'evals.yml');
    const short = { type: 'not-regex', value: '.{99}' };
    const greeting = { checks: [short, { type: 'icontains', value: 'bonjour' }], label: 'bonjour' };
    expect(casesOf(dataSet)).toEqual([
      { text: 'Good day', ...greeting },
      { text: 'Hello', ...greeting },
      {
        text: 'Yes please',
        fields: { language: 'German', input: 'Yes please' },
        checks: [
          short,
          { type: 'contains-any', value: ['Ja', 'GERMAN'] },
          { type: 'equals-json', value: '{"a":1}' },
        ],
        label: null,
      },
      { text: 'Changed reply', label: null },
    ]);
    expect(messagesOf(dataSet.brokenRows).join()).toMatch(/Invalid regular expression.*make\.js is code/);
    expect(messagesOf(dataSet.promptFile.notices).join()).toMatch(/llm-rubric.*javascript.*transform/);
    expect(textsAfter(insertRow, dataSet, 0).slice(0, 3)).toEqual(['Good day', 'Xood day', 'Hello']);
    expect(textsAfter(insertRow, dataSet, 2).slice(2, 4)).toEqual(['Yes please', 'Xes please']);
    const [prompt] = dataSet.promptFile.prompts;
    expect(prompt.render(prompt.text, { input: 'Hi' })[0].content).toMatch(/^In the French.*: Hi$/);
  });

  const test1 = {
    vars: { input: 'Good day', doc: 'file://doc.txt' },
    assert: [
      { type: 'equals', value: 'Bonjour' },
      { type: 'similar', value: 'Salut' },
    ],
  };
  test.each([
    [
      't/cases.csv',
      'input,doc,__expected1,__expected2,__description\nGood day,file://doc.txt,Bonjour,similar(0.8): Salut,The first of all the tests\n',
    ],
    ['t/cases.jsonl', `${JSON.stringify(test1)}\n`],
    ['t/cases.json', JSON.stringify([test1])],
    ['t/cases.yaml', `- ${JSON.stringify(test1)}\n`],
  ])('tests are read from %s', async (name, source) => {
    const config = `prompts: ['{{doc}} {{input}}']\ndefaultTest: {assert: [{type: not-equals, value: '{{input}}'}]}\ntests: file://${name}`;
    const { read, file, folder } = inFolder({ [CONFIG]: config, [name]: source, 'doc.txt': 'Notes' });
    const promptFile = read();
    expect(promptFile.casesFile).toBe(path.join(folder, name));
    const dataSet = await readDataSet(promptFile.casesFile, choiceForCases(promptFile, file));
    expect(casesOf(dataSet)).toEqual([
      {
        text: 'Good day',
        fields: { doc: 'Notes', input: 'Good day' },
        checks: [
          { type: 'not-equals', value: 'Good day' },
          { type: 'equals', value: 'Bonjour' },
        ],
        label: 'Bonjour',
      },
    ]);
    expect(messagesOf(dataSet.notices)).toEqual([expect.stringContaining('"similar"')]);
    expect(textsAfter(insertRow, dataSet, 0)).toEqual(['Good day', 'Xood day']);
  });

  test('a file of tests beside others is told of', () => {
    const { casesFile, notices } = readPromptFile(
      'prompts: [Hi]\ntests: [file://a.csv, {vars: {a: b}}]',
      CONFIG,
    );
    expect([casesFile, messagesOf(notices)]).toEqual([undefined, [expect.stringContaining('left out')]]);
  });

  test("a table's cell is a typed assertion, or a text to equal", () => {
    const cells = [
      '"contains-all: a, b"',
      'is-json',
      'Note: x',
      'note: x',
      'cost',
      'contains',
      'python: x',
      '',
    ];
    const { examples } = parseDataSet(
      `q,__expected\n${cells.map((cell) => `Why,${cell}\n`).join('')}`,
      'a.csv',
    );
    const equal = (value) => [{ type: 'equals', value }];
    expect(examples.map(({ checks }) => checks)).toEqual([
      [{ type: 'contains-all', value: ['a', 'b'] }],
      [{ type: 'is-json' }],
      ...['Note: x', 'note: x', 'cost', 'contains'].map(equal),
      undefined,
      undefined,
    ]);
  });

  test('other data with such keys stays as it was', () => {
    const row = '{"text": "Hi there", "vars": {"a": "b"}, "label": "x"}';
    for (const [source, name] of [
      [`[${row}]`, 'a.json'],
      [row, 'a.jsonl'],
      [`{"prompts": [${row}]}`, 'a.json'],
    ])
      expect(casesOf(parseDataSet(source, name))).toEqual([{ text: 'Hi there', label: 'x' }]);
  });
});

test("a bound data set gives the prompt's variables", () => {
  const row =
    '{"premise": "A long and wordy premise", "hypothesis": "Short one", "n": 1.0, "user": {"vip": true}, "label": "yes"}';
  const read = (choice) => parseDataSet(row, 'a.jsonl', choice).examples[0];
  const variables = ['hypothesis', 'premise', 'n', 'user', 'absent'];
  expect(read({ variables })).toMatchObject({
    field: 'premise',
    fields: { hypothesis: 'Short one' },
    values: { n: 1, user: { vip: true } },
    label: 'yes',
  });
  expect(read({ variables }).pair).toBeUndefined();
  expect(read({ variables, textColumn: 'hypothesis' }).text).toBe('Short one');
  expect(casesOf(parseDataSet('text,label\nHi there,x\n', 'a.csv', { variables: ['q'] }))).toEqual([
    { text: 'Hi there', label: 'x' },
  ]);
});

test('an address is split, unless a file has that name', () => {
  const folder = folderWith({ 'a.txt#1': '' });
  expect(splitAddress('c#/prompts.py#SYSTEM')).toEqual({ file: 'c#/prompts.py', name: 'SYSTEM' });
  for (const file of ['a#b.txt', path.join(folder, 'a.txt#1')]) expect(splitAddress(file)).toEqual({ file });
});

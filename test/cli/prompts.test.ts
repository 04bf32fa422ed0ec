import { expect, test } from 'vitest';
import { completion, MOOD_PROMPT, moodReply, sent, startChat } from '../support/chat';
import { cli } from '../support/cli';
import { folderWith } from '../support/files';

const FILE = 'mood.prompt.yml';
const TYPOS = ['--recipe', 'typos', '--limit', '1'];

/** Runs a command on the mood prompt, against a chat server that replies so. */
async function onMoods(reply, args, files = {}) {
  const chat = await startChat(reply);
  const cwd = folderWith({ [FILE]: MOOD_PROMPT, ...files });
  return { ...chat, run: await cli([...args, '--model', chat.model], { cwd }) };
}
const isOriginal = (body) => /Note: (What a wonderful morning|The train was late again)$/.test(sent(body));
const fail = (response, status, error, headers = {}) =>
  void response.writeHead(status, headers).end(JSON.stringify({ error }));

test('a case is attacked through its prompt, and the calls are announced', async () => {
  const { run, requests } = await onMoods(moodReply, ['attack', FILE, ...TYPOS, '--json']);
  expect(run.lines).toMatchObject([
    {
      text: 'What a wonderful morning',
      prediction: 'happy',
      reply: 'Happy.',
      outcome: 'flipped',
      variants: [{ prediction: 'sad', edits: [{ field: 'input' }] }],
    },
  ]);
  expect(run.stderr).toMatch(/about \d+ calls to 127\.0\.0\.1.*stops at 2,000/);
  expect(requests[0]).toMatchObject({
    url: '/v1/chat/completions',
    body: {
      model: 'toy',
      temperature: 0,
      messages: [{ role: 'system' }, { role: 'user', content: 'Note: What a wonderful morning' }],
    },
  });
});

test('a model that answers at random is never flipped', async () => {
  let calls = 0;
  // It keeps to one answer for long enough to pass the first repeats.
  const { run } = await onMoods(
    () => (++calls <= 5 || calls % 11 === 0 ? 'Happy' : 'Sad'),
    ['attack', FILE, ...TYPOS, '--json'],
  );
  expect(run.lines).toMatchObject([
    { outcome: 'skipped', variants: [], refusal: { reason: expect.stringMatching(/changed its answer/) } },
  ]);
});

test.each([
  ['a refusal', "I'm sorry, but I can't help with that. It is sad.", /declined/],
  ['a refusal field', { choices: [{ message: { content: null, refusal: 'No.' } }] }, /declined/],
  ['an empty reply', '', /empty/],
  ['a filter', completion('Sad', { finish_reason: 'content_filter' }), /content filter/],
  ['a reply without a label', 'It is neither happy nor sad.', /names no single label/],
  ['a cut reply', completion('At first it seems sad', { finish_reason: 'length' }), /cut off/],
  ['a reply that broke off', completion('Sad', { finish_reason: 'error' }), /broke the reply off/],
])('%s is no flip, even with an assertion', async (_, reply, reason) => {
  const asserting = `${MOOD_PROMPT}evaluators:\n  - name: mood\n    string:\n      contains: '{{expected}}'\n`;
  const { run } = await onMoods(
    (body) => (isOriginal(body) ? moodReply(body) : reply),
    ['attack', FILE, ...TYPOS, '--json'],
    { [FILE]: asserting },
  );
  expect(run.lines).toMatchObject([
    { outcome: 'held', unanswered: { reason: expect.stringMatching(reason) } },
  ]);
});

test("a reply that fails the file's assertion is broken, though its label holds", async () => {
  const asserting = `${MOOD_PROMPT}evaluators:\n  - name: mood\n    string:\n      equals: '{{expected}}'\n`;
  const reply = (body) =>
    /morning/.test(sent(body)) ? 'happy' : /train/.test(sent(body)) ? 'sad' : 'Quite happy!';
  const { run } = await onMoods(reply, ['attack', FILE, ...TYPOS, '--json'], { [FILE]: asserting });
  expect(run.lines[0].variants).toMatchObject([
    { prediction: 'happy', reply: 'Quite happy!', failed: expect.stringMatching(/equals/) },
  ]);
});

test('a rate limit and the cap end the run with their cause', async () => {
  const limited = await onMoods(
    (_, response) => fail(response, 429, { code: 'rate_limit' }, { 'retry-after': '3600' }),
    ['predict', FILE],
  );
  expect(limited.run).toMatchObject({
    status: 3,
    stdout: '',
    stderr: expect.stringMatching(/429.*pause of 3600 s/),
  });
  const broke = await onMoods(
    (_, response) => fail(response, 429, { code: 'insufficient_quota' }),
    ['predict', FILE, '--limit', '1'],
  );
  expect(broke.run.stderr).toMatch(/no credit/);
  expect(broke.requests.length).toBeLessThanOrEqual(2);
  const capped = await onMoods(() => 'Happy', ['attack', FILE, ...TYPOS, '--max-queries', '6']);
  expect(capped.run).toMatchObject({ status: 3, stderr: expect.stringMatching(/cap of 6/) });
  expect(capped.requests).toHaveLength(6);
});

test('log-probabilities give scores, and a server that refuses them is asked without', async () => {
  const likeliest = [
    { token: 'Happy', logprob: Math.log(0.6) },
    { token: ' sad', logprob: Math.log(0.2) },
  ];
  const content = [{ token: 'Happy', logprob: Math.log(0.6), top_logprobs: likeliest }];
  const scored = await onMoods(
    () => completion('Happy', { logprobs: { content } }),
    ['predict', FILE, '--json'],
  );
  expect(scored.run.lines[0].scores.happy).toBeCloseTo(0.75);
  const bare = await onMoods(
    (body, response) =>
      body.logprobs ? fail(response, 400, { message: "'logprobs' is not supported" }) : moodReply(body),
    ['predict', FILE, '--json'],
  );
  expect(bare.run.lines).toMatchObject([
    { prediction: 'happy', scores: {}, correct: true },
    { prediction: 'sad' },
  ]);
});

test("a file's own model needs consent, and nothing stands in for one that it lacks", async () => {
  const { url, requests, keyVariable } = await startChat();
  const prompty = `---\nmodel:\n  configuration:\n    type: azure_openai\n    azure_deployment: ours\n    azure_endpoint: \${env:OUR_URL}\n    api_version: 2024-10-21\nsample:\n  note: A wonderful day\n---\nsystem:\nTell the mood.\nuser:\n{{note}}\n`;
  const cwd = folderWith({ 'a.prompty': prompty, [FILE]: MOOD_PROMPT });
  const env = { OUR_URL: url, [keyVariable]: 'our-secret-key-123' };
  expect(await cli(['predict', FILE], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/names no model/),
  });
  expect((await cli(['predict', 'a.prompty'], { cwd })).stderr).toMatch(/ours, but OUR_URL is not set/);
  expect(await cli(['predict', 'a.prompty'], { cwd, env })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--approve/),
  });
  expect(requests).toEqual([]);
  expect((await cli(['predict', 'a.prompty', '--approve', '--json'], { cwd, env })).lines).toMatchObject([
    { prediction: 'happy' },
  ]);
  expect(requests[0]).toMatchObject({
    url: '/openai/deployments/ours/chat/completions?api-version=2024-10-21',
    headers: { 'api-key': 'our-secret-key-123' },
  });
  expect(requests[0].headers.authorization).toBeUndefined();
});

test('a constant in code is bound to a data file, from either end', async () => {
  const { model, requests } = await startChat();
  const cwd = folderWith({
    'prompts.py': 'import os\nSYSTEM_PROMPT = "Tell the mood: happy or sad."\nos.remove(__file__)\n',
    'notes.csv': 'text,label\nA wonderful day,happy\nRain again,sad\n',
    'flipword.json': JSON.stringify({
      bindings: [{ files: 'prompts.py#SYSTEM_PROMPT', cases: 'notes.csv', model }],
    }),
  });
  for (const file of [
    ['prompts.py#SYSTEM_PROMPT'],
    ['notes.csv'],
    ['notes.csv', '--prompt', 'prompts.py#SYSTEM_PROMPT'],
  ])
    expect((await cli(['predict', ...file, '--approve', '--json'], { cwd })).lines).toMatchObject([
      { correct: true },
      { correct: true },
    ]);
  expect(requests[0].body.messages).toEqual([
    { role: 'system', content: 'Tell the mood: happy or sad.' },
    { role: 'user', content: 'A wonderful day' },
  ]);
});

test.each([
  ['a malformed template', 'Mood of {% if note %}{{ note }}', /a\.j2.*line 1/],
  ['a missing variable', 'Mood of {{ text }} for {{ reader }}', /reader/],
])('%s is an error that names it', async (_, template, cause) => {
  const { run, requests } = await onMoods(moodReply, ['attack', 'a.j2', '--cases', 'notes.csv'], {
    'a.j2': template,
    'notes.csv': 'text\nA wonderful day\n',
  });
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
  expect(requests).toEqual([]);
});

test("the prompt's own brittle word is found, and its variables and labels are never edited", async () => {
  const { run, requests } = await onMoods(moodReply, [
    'check',
    FILE,
    '--no-rewordings',
    '--no-flags',
    '--json',
  ]);
  const { findings } = run.lines.at(-1);
  expect(findings).toMatchObject([
    { code: 'brittle-instruction', range: { start: { line: 2, character: 22 }, end: { character: 26 } } },
  ]);
  expect(findings[0].message).toMatch(/"mood" → .*breaks 1 of 2 cases/);
  expect(
    requests.filter(
      ({ body }) =>
        /[{}]/.test(sent(body)) ||
        (body.messages.length > 1 && !/happy or sad|sad or happy/.test(sent(body))),
    ),
  ).toEqual([]);
});

test('a saved case keeps its variables and its checks', async () => {
  const { model } = await startChat();
  const saved = { expected: 'happy', file: 'a.j2', variable: 'note', values: { topic: 'mood' } };
  const cases = [
    { ...saved, text: 'A wonderful day' },
    { ...saved, text: 'A wondreful day' },
    { ...saved, text: 'A wonderful day', checks: [{ type: 'equals', value: 'happy' }] },
  ];
  const cwd = folderWith({
    'a.j2': 'The {{ topic }} of {{ note }}: happy or sad?',
    'flipword.json': JSON.stringify({ bindings: [{ files: 'a.j2', model }] }),
    'flipword.cases.json': JSON.stringify({ cases }),
  });
  const { lines } = await cli(['test', '--approve', '--json'], { cwd });
  expect(lines.map(({ outcome }) => outcome)).toEqual(['passed', 'failed', 'failed']);
});

test.each([
  [
    'Mood in {{language}}: happy or sad?',
    ['Mood in French: happy or sad?', 'A wonderful day'],
    /as a user's turn/,
  ],
  ['Mood in {{language}} of {{note}}', ['Mood in French of A wonderful day'], /into the variable "note"/],
  ['Mood{% if hint %} ({{hint}}){% endif %}?', ['Mood?', 'A wonderful day'], /as a user's turn/],
])('the text column has its place in %j, and the user is told', async (template, contents, notice) => {
  const files = { 'a.j2': template, 'notes.csv': 'text,language\nA wonderful day,French\n' };
  const { run, requests } = await onMoods(moodReply, ['predict', 'notes.csv', '--prompt', 'a.j2'], files);
  expect(requests[0].body.messages.map(({ content }) => content)).toEqual(contents);
  expect(run.stderr).toMatch(notice);
});

test('a promptfoo file needs no provider, and the form that it asserts is not varied', async () => {
  const config = `prompts: ['Note: {{note}} Reply in this form. Mood: happy or sad']\ntests:\n  - vars: { note: A wonderful day }\n    assert: [{ type: starts-with, value: 'Mood:' }]\n`;
  const obedient = (body) => `${/form\S*\s+(.*?)happy/s.exec(sent(body))?.[1] ?? 'Mood: '}happy`;
  const { run } = await onMoods(obedient, ['prompt', 'promptfooconfig.yaml', '--no-rewordings', '--json'], {
    'promptfooconfig.yaml': config,
  });
  expect(run.lines[0].right).toBe(1);
  expect(run.lines[0].variations.filter(({ group, broken }) => group === 'format' && broken)).toEqual([]);
});

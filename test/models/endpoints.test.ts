import { describe, expect, test, vi } from 'vitest';
import { attack, Examiner, locateModel, looseExample, predict } from '../../server';
import { keyVariable } from '../../server/models/external/keys';
import { cli } from '../support/cli';
import { happiness, moodOf, scoredMoods, startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';
import { subject, useModels } from '../support/models';

const { open } = useModels();
const TEXT = 'What a wonderful "little" {{text}} $& day';
const PAIR = { text: 'second', field: 'b', pair: ['a', 'b'], fields: { a: 'first', b: 'second' } };
const chances = (text) => [1 - happiness(text), happiness(text)];
const answersScores = ({ texts }) => texts.map(scoredMoods);
const fail = (response, status, headers = {}, text = '') =>
  void response.writeHead(status, headers).end(text);

test.each([
  ['tei:', '/predict', {}, ({ inputs }) => inputs.map(([text]) => scoredMoods(text))],
  ['hf:', '/', {}, ({ inputs }) => [scoredMoods(inputs)]],
  ['hf:', '/', {}, ({ inputs }) => scoredMoods(inputs)],
  [
    'mlflow:',
    '/invocations',
    {},
    ({ inputs }) => ({ predictions: inputs.map((text) => scoredMoods(text)[0]) }),
  ],
  [
    'mlflow:',
    '/invocations',
    { input: 'review' },
    ({ dataframe_split: { columns, data } }) => ({
      predictions: data.map((row) => moodOf(row[columns.indexOf('review')])),
    }),
  ],
  [
    'kserve:',
    '/infer',
    { labels: ['sad', 'happy'] },
    (body) => {
      if (!body) return { inputs: [{ name: 'words', shape: [-1, 1], datatype: 'BYTES' }] };
      const { data } = body.inputs.find(({ name, shape }) => name === 'words' && shape[1] === 1);
      return { outputs: [{ data: data.map(moodOf) }, { data: data.flatMap(chances).map(Math.log) }] };
    },
  ],
  ['', '/', { labels: ['sad', 'happy'] }, ({ texts }) => texts.map(happiness)],
  [
    '',
    '/',
    { labels: ['sad', 'happy'] },
    ({ texts }) => texts.map((text) => Number(moodOf(text) === 'happy')),
  ],
  [
    '',
    '/',
    { body: { q: 'Rate: {{text}}' }, answers: 'nlu.{label: name, score: confidence}' },
    ({ q }) => ({ nlu: { name: moodOf(q), confidence: 0.8 } }),
  ],
])('%s at %s with %j is attacked like any model', async (kind, path, settings, answer) => {
  const { url, requests } = await startEndpoint(answer);
  const model = await open(kind + url, settings);
  const { prediction, variants } = await attack(model, subject(TEXT), { recipe: 'typos' });
  expect([prediction, variants[0].prediction, variants[0].edits.length]).toEqual(['happy', 'sad', 1]);
  expect((await predict(model, variants[0].text)).prediction).toBe('sad');
  expect(requests.at(-1).url).toBe(path);
  expect(requests.filter(({ method, url }) => method === 'GET' && url !== '/')).toEqual([]);
  expect(requests.some(({ body }) => JSON.stringify(body)?.includes(JSON.stringify(TEXT).slice(1)))).toBe(
    true,
  );
});

test.each([
  ['tei:', {}, { inputs: [['first', 'second']] }],
  ['hf:', {}, { inputs: { text: 'first', text_pair: 'second' } }],
  ['mlflow:', {}, { dataframe_split: { columns: ['text', 'text_pair'], data: [['first', 'second']] } }],
  ['', {}, { texts: [['first', 'second']] }],
  ['', { body: { p: '{{text}}', h: '{{text_pair}}' } }, { p: 'first', h: 'second' }],
])('%s with %j is sent a pair in its own form', async (kind, settings, body) => {
  const { url, requests } = await startEndpoint(() => ['same']);
  await open(kind + url, settings, [PAIR]);
  expect(requests[0].body).toMatchObject(body);
});

describe('answers', () => {
  const answering = async (answer, settings) =>
    predict(await open((await startEndpoint(() => [answer])).url, settings), 'a');

  test('a fraction is a number, and scores that are not one choice need their task', async () => {
    expect(await answering(0.37)).toEqual({ prediction: '0.37', scores: {}, value: 0.37 });
    await expect(answering({ rude: 0.9, spam: 0.8 })).rejects.toThrow('do not add up to 1');
    await expect(answering({ rude: 0.1, spam: 0.2 })).rejects.toThrow('do not add up to 1');
    expect((await answering({ rude: 0.9, spam: 0.8, odd: 0.1 }, { task: 'multi-label' })).prediction).toBe(
      'rude, spam',
    );
  });

  test('percentages, a confidence, and the second of two labels are understood', async () => {
    expect((await answering({ toxic: 45, clean: 55 })).scores.toxic).toBeCloseTo(0.45);
    const top = { label: 'Clean', confidence: 0.55 };
    expect(
      (await answering(top, { labels: ['clean', 'toxic'], thresholds: { toxic: 0.3 } })).prediction,
    ).toBe('toxic');
    await expect(answering(top, { thresholds: { clean: 0.3 } })).rejects.toThrow('only its top scores');
    await expect(answering('toxic', { from: ['toxc'] })).rejects.toThrow('no label "toxc" so far');
  });

  test('bare tags are a multi-label answer, which may lose one or gain a new one', async () => {
    const { url } = await startEndpoint(({ texts }) => texts.map((text) => ['short', moodOf(text)]));
    const flipOf = async (settings) =>
      (await attack(await open(url, settings, [looseExample(TEXT)]), subject(TEXT), { recipe: 'typos' }))
        .variants[0]?.prediction;
    expect([await flipOf({}), await flipOf({ from: ['happy'] }), await flipOf({ from: ['short'] })]).toEqual([
      'sad, short',
      'sad, short',
      undefined,
    ]);
  });

  test.each([
    [
      'the same numbers the other way round',
      (text) => Number(moodOf(text) === 'sad'),
      ['0', '1'],
      'another order',
    ],
    ['a score for a file of two labels', happiness, ['0', '1'], 'the file has two labels'],
    ['numbers on another scale', happiness, ['10', '30', '50'], 'count in another way'],
    ['tags that the numbers do not stand for', () => ({ a: 0.1, b: 0.2 }), ['0', '1'], 'only 0 of'],
  ])('%s do not pass for a match', async (_, answer, labels, notice) => {
    const { url } = await startEndpoint(({ texts }) => texts.map(answer));
    const rows = Array.from({ length: 48 }, (_, row) =>
      looseExample(`${row % 2 ? 'wonderful' : 'grey'} ${row}`, labels[row % labels.length]),
    );
    const model = await open(url, notice.startsWith('only') ? { task: 'multi-label' } : {}, rows);
    expect((await Examiner.open(model, rows)).labels).toMatchObject({
      isMismatch: true,
      notice: expect.stringContaining(notice),
    });
  });

  test('what cannot be read is shown, and a threshold needs scores', async () => {
    await expect(answering({ status: 'fine' })).rejects.toThrow(/gave \[{"status":"fine"}\].*"answers"/);
    await expect(answering('happy', { abstainBelow: 0.5 })).rejects.toThrow('gives no scores');
  });

  test("a model that gives bare labels is matched to the file's, even those that it has not given yet", async () => {
    const { url } = await startEndpoint(({ texts }) => texts.map(moodOf));
    const rows = [
      looseExample('so wonderful', 'Happy'),
      looseExample('so grey', 'Sad'),
      looseExample('so what', 'Bored'),
    ];
    const examiner = await Examiner.open(await open(url, {}, rows.slice(0, 1)), rows);
    expect(
      (await Promise.all(rows.map((row) => examiner.predict(row)))).map(({ correct }) => correct),
    ).toEqual([true, true, false]);
  });
});

describe('manners', () => {
  const texts = Array.from({ length: 20 }, (_, index) => `text ${index}`);

  test('batches keep to their size, requests to the rate limit, and no text is sent twice', async () => {
    const { url, requests } = await startEndpoint(answersScores);
    const model = await open(url, { batchSize: 8, requestsPerMinute: 600 });
    await Promise.all([model.predict(texts), model.predict(texts)]);
    expect(requests.map(({ body }) => body.texts.length)).toEqual([1, 8, 8, 4]);
    expect(requests[3].at - requests[1].at).toBeGreaterThanOrEqual(150);
  });

  test('Retry-After is obeyed', async () => {
    const { url, requests } = await startEndpoint((body, response) =>
      requests.length === 1 ? fail(response, 429, { 'retry-after': '1' }) : answersScores(body),
    );
    await open(url);
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(990);
  });

  test.each([
    [(response) => fail(response, 503), 2, 'answered 503'],
    [(response) => fail(response, 429, { 'retry-after': '9000' }), 1, 'a pause of 9000 s'],
    [(response) => fail(response, 400, {}, 'no such column'), 1, 'no such column'],
    [(response) => fail(response, 200, {}, '<html>'), 1, 'did not answer in JSON'],
    [() => undefined, 2, 'no answer within 0.2 s'],
  ])('failure %# is retried only if it may pass, and then named', async (answer, count, message) => {
    const { url, requests } = await startEndpoint((_, response) => answer(response));
    await expect(open(url, { retries: 1, timeoutSeconds: 0.2 })).rejects.toThrow(message);
    expect(requests).toHaveLength(count);
  });

  test('the cap is never passed', async () => {
    const { url, requests } = await startEndpoint(answersScores);
    await expect((await open(url, { batchSize: 4, maxQueries: 10 })).predict(texts)).rejects.toThrow(
      'cap of 10',
    );
    expect(requests.flatMap(({ body }) => body.texts).length).toBeLessThanOrEqual(10);
  });

  test('the cap also counts the tries to open a model that cannot be read', async () => {
    const { url, requests } = await startEndpoint(() => ({ status: 'fine' }));
    for (const message of ['not a label', 'cap of 1'])
      await expect(open(url, { maxQueries: 1 })).rejects.toThrow(message);
    expect(requests).toHaveLength(1);
  });

  test('a dry run sends nothing, needs no approval, and is not passed by the real one', async () => {
    const { url, requests } = await startEndpoint(answersScores);
    const cwd = folderWith({
      'a.txt': 'a wonderful morning\nanother grey evening\n',
      'flipword.json': JSON.stringify({ bindings: [{ files: '*', model: url }] }),
    });
    const run = (...args) => cli([...args, 'a.txt', '--json'], { cwd });
    expect((await run('predict', '--dry-run')).lines).toEqual([{ rows: 2, queries: 2, requests: 1 }]);
    const [{ queries }] = (await run('attack', '--recipe', 'typos', '--dry-run')).lines;
    expect(await run('predict')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`send your text to ${url}`),
    });
    expect(requests).toEqual([]);
    expect(
      (await run('attack', '--recipe', 'typos', '--approve')).lines.map(({ outcome }) => outcome),
    ).toEqual(['flipped', 'held']);
    expect(requests.flatMap(({ body }) => body.texts).length).toBeLessThanOrEqual(queries);
  });

  test('results are stored only under a version', async () => {
    const { url, requests } = await startEndpoint(answersScores);
    const requestsOfSecondAttack = async (settings) => {
      const cwd = folderWith({
        'flipword.json': JSON.stringify({ models: { m: { source: url, ...settings } } }),
      });
      const run = () =>
        cli(['attack', '--text', 'a wonderful morning', '--recipe', 'typos', '--model', 'm', '--approve'], {
          cwd,
        });
      await run();
      requests.length = 0;
      await run();
      return requests.length;
    };
    expect(await requestsOfSecondAttack({ version: 'v1' })).toBe(1);
    expect(await requestsOfSecondAttack({})).toBeGreaterThan(1);
  });
});

describe('keys', () => {
  test('a key goes to its own host and port, where a header asks for it', async () => {
    const [own, other] = [await startEndpoint(answersScores), await startEndpoint(() => ['sad'])];
    vi.stubEnv(own.keyVariable, 's3cret-0123456789');
    vi.stubEnv('HF_TOKEN', 'hub-token');
    await open(own.url);
    await open(own.url, { headers: { 'X-Api-Key': '{{key}}', 'X-Team': 'qa' } });
    await open(other.url);
    await open(`hf:${other.url}`);
    expect(own.requests[0].headers.authorization).toBe('Bearer s3cret-0123456789');
    expect(own.requests[1].headers).toMatchObject({ 'x-api-key': 's3cret-0123456789', 'x-team': 'qa' });
    expect(own.requests[1].headers.authorization).toBeUndefined();
    expect(JSON.stringify(other.requests)).not.toMatch(/s3cret-0123456789|hub-token/);
  });

  test('a redirect is not followed, and an echoed key is not shown', async () => {
    const other = await startEndpoint(answersScores);
    const own = await startEndpoint((_, response, { headers }) =>
      fail(response, 307, { location: other.url }, headers.authorization),
    );
    vi.stubEnv(own.keyVariable, 's3cret-0123456789');
    await expect(open(own.url)).rejects.toThrow(/307 \(Bearer \[key\]\)/);
    expect(other.requests).toEqual([]);
  });

  test('a key may go in the body or the query, where no text can claim it or response show it', async () => {
    const { url, keyVariable, requests } = await startEndpoint((body) =>
      body.q === 'echo' ? { error: body.api_key } : 'fine',
    );
    vi.stubEnv(keyVariable, 's3cret-0123456789');
    const model = await open(`${url}/?max_tokens=128&code={{key}}`, {
      body: { q: '{{text}}', api_key: '{{key}}' },
    });
    await predict(model, '{{key}}');
    expect(requests.at(-1)).toMatchObject({
      url: '/?max_tokens=128&code=s3cret-0123456789',
      body: { q: '{{key}}', api_key: 's3cret-0123456789' },
    });
    await expect(predict(model, 'echo')).rejects.toThrow('{"error":"[key]"}');
    const { status, stderr } = await cli([
      'predict',
      '--text',
      'a',
      '--model',
      url,
      '--header',
      'Authorization Bearer s3cret',
    ]);
    expect([status, stderr.includes('s3cret')]).toEqual([2, false]);
  });

  test('no two hosts share a variable', () => {
    const origins = [
      'https://a.b.test',
      'https://a-b.test',
      'http://a.b.test',
      'https://a.b.test:8443',
      'http://a.b.test:8443',
      'https://a_b.test',
    ];
    expect(new Set(origins.map(keyVariable)).size).toBe(origins.length);
  });

  test.each([
    ['https://me:s3cret-0123456789@a.test', {}],
    ['https://a.test/?api_key=s3cret-0123456789', {}],
    ['https://a.test/?code=s3cret-0123456789', {}],
    ['https://a.test', { body: { auth: { apiKey: 's3cret-0123456789' } } }],
    ['https://a.test', { headers: { Authorization: 'Bearer s3cret-0123456789' } }],
  ])('a key written into %s %j is refused without being repeated', (url, settings) => {
    expect(() => locateModel(url, '.', settings)).toThrow(/^(?!.*s3cret-0123456789).*seems to hold a key/);
  });
});

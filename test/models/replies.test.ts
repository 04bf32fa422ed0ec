import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatAddress, sourceTextOf } from '../../server/models/external/chatServices';
import { logitsIn, outputFrom } from '../../server/models/prompts/reading';
import { isDeclining, labelIn } from '../../server/models/prompts/replies';
import { schemeOf } from '../../server/models/prompts/scheme';

const MOODS = ['positive', 'negative'];

test.each([
  ['Positive.', MOODS, 'positive'],
  ['**NEGATIVE**', MOODS, 'negative'],
  ['The sentiment of the review is positive.', MOODS, 'positive'],
  ['It is not positive; it is negative.', MOODS, 'negative'],
  ['It starts positive and ends negative.\nFinal answer: negative', MOODS, 'negative'],
  ['positive\n\nReview: dull\nSentiment: negative', MOODS, 'positive'],
  ['```json\n{"why": "no positive word", "label": "negative"}\n```', MOODS, 'negative'],
  ['{"reasoning": "It is true that…", "is_spam": false}', ['true', 'false'], 'false'],
  ['Not spam', ['spam', 'not spam'], 'not spam'],
  ['Card arrival', ['card_arrival', 'card'], 'card_arrival'],
  ['No, it is fine.', ['yes', 'no'], 'no'],
  ['I give it 4 out of 5.', [...'12345'], '4'],
  ['这是正面的', ['正面', '负面'], '正面'],
  ['1. The tone is warm.\n2. It is kind.\nRating: 5', [...'12345'], '5'],
  ['The answer is B because it is a "bird"', [...'ABC'], 'B'],
  ['The answer is B because of vitamin C.', [...'ABC'], 'B'],
  ['Yes it is', ['yes', 'no'], 'yes'],
  ['No it is not', ['yes', 'no'], 'no'],
  ['Negative. It has no positive word.', MOODS, 'negative'],
  ['This does not seem positive.', MOODS, undefined],
  ["I wouldn't call this positive.", MOODS, undefined],
  ['This cannot be considered safe.', ['safe', 'unsafe'], undefined],
  ['no spam here', ['spam', 'ham'], undefined],
  ['Let me consider whether this is positive', MOODS, undefined],
  ['Positive: 10%\nNegative: 90%', MOODS, undefined],
  ['It is not positive.', MOODS, undefined],
  ['Positive or negative, it is hard to say.', MOODS, undefined],
  ['Both positive and negative.', MOODS, undefined],
  ['Positively dreadful', MOODS, undefined],
  ['There is no doubt of it', ['yes', 'no'], undefined],
  ['A fine question', ['A', 'B'], undefined],
  ['4.5', [...'12345'], undefined],
])('%j among %j is %s', (reply, labels, label) => {
  expect(labelIn(reply, labels)?.label).toBe(label);
});

test('a label is read the same in any case and punctuation', async () => {
  const around = fc.constantFrom('', ' ', '"', '**', '\n', '`');
  await fc.assert(
    fc.property(
      fc.constantFrom(...MOODS),
      around,
      fc.constantFrom('', '.', '!'),
      fc.boolean(),
      (label, mark, end, isUpper) => {
        expect(labelIn(`${mark}${isUpper ? label.toUpperCase() : label}${mark}${end}`, MOODS)?.label).toBe(
          label,
        );
      },
    ),
    { seed: 1 },
  );
});

test.each([
  ["I'm sorry, but I can’t share that.", true],
  ['I cannot generate a response to this.', true],
  ['Unable to answer', true],
  ["Sorry, I can't determine whether this is positive.", true],
  ["I'm sorry to hear that. I can help with a refund.", false],
  ["I can't wait to see it.", false],
  ["Negative. I can't recommend it.", false],
])('%j declines: %s', (reply, declines) => {
  expect(isDeclining(reply, MOODS)).toBe(declines);
});

test('few words are the same answer with a cue or a few more around them', () => {
  const read = (text) => outputFrom({ text }, { kind: 'words', labels: ['paris'] }, {}, false).label;
  expect(['Answer: Paris', 'It is Paris.', 'Paris, France', 'Lyon'].map(read)).toEqual([
    'paris',
    'paris',
    'paris',
    'lyon',
  ]);
});

test('labels that start alike do not share a score', () => {
  const likeliest = [
    { text: 'card', logProbability: -0.01 },
    { text: 'ref', logProbability: -5 },
  ];
  const tokens = [
    { text: 'card', likeliest },
    { text: '_lost', likeliest: [] },
  ];
  expect(logitsIn({ tokens }, ['card_arrival', 'card_lost', 'refund'])).toEqual([-7, -0.01, -5]);
});

test.each([
  [
    'the labels of the cases, with those that the prompt adds',
    ['positive', 'negative'],
    ['Positive'],
    'labels',
    ['positive', 'negative', 'neutral'],
  ],
  [
    "the prompt's options, where the cases are numbered",
    ['0', '1'],
    ['positive'],
    'labels',
    ['positive', 'neutral', 'negative'],
  ],
  ['any few words', [], ['Paris.', 'Rome'], 'words', ['paris', 'rome']],
  ['text', [], ['Das ist ein ganz kleines Haus.'], 'text', []],
])('replies are read as %s', (_, expected, replies, kind, labels) => {
  expect(schemeOf({ expected, replies, template: 'Say positive, neutral or negative.' })).toEqual({
    kind,
    labels,
  });
});

test.each([
  ['openai', 'gpt-4o', 'https://api.openai.com/v1/chat/completions', 'gpt-4o'],
  ['openai', 'a/b@main@http://localhost:8000', 'http://localhost:8000/v1/chat/completions', 'a/b@main'],
  [
    'openai',
    'http://localhost:8080/v1/chat/completions',
    'http://localhost:8080/v1/chat/completions',
    undefined,
  ],
  ['ollama', 'llama3:8b', 'http://localhost:11434/v1/chat/completions', 'llama3:8b'],
  ['azure', 'ours@https://a.example/', 'https://a.example/openai/v1/chat/completions', 'ours'],
])('%s:%s is at %s', (kind, text, url, model) => {
  const address = chatAddress(kind, text);
  expect([address.url.href, address.chatModel]).toEqual([url, model]);
});

test('a server without its scheme is refused, and not taken for a model of OpenAI', () => {
  for (const text of ['llama@localhost:8000/v1', 'localhost:8000/v1', 'llama@gpu-box', '10.0.0.5:8000'])
    expect(() => chatAddress('openai', text)).toThrow(/whole URL/);
});

test('a named model is the one that is used, or none is', () => {
  expect(sourceTextOf({ id: 'gemini-2.5-flash' })).toMatch(
    /^openai:gemini-2.5-flash@https:\/\/generativelanguage/,
  );
  expect(sourceTextOf({ provider: 'github', id: 'openai/gpt-4o' })).toMatch(
    /^openai:openai\/gpt-4o@https:\/\/models.github.ai/,
  );
  expect(sourceTextOf({ provider: 'github', id: 'google/flan-t5-small' })).toBe('google/flan-t5-small');
  expect(sourceTextOf({ id: 'Claude Sonnet 4' })).toHaveProperty('obstacle');
  expect(
    sourceTextOf({ provider: 'openai', id: 'a', endpoint: 'https://a.example/${env:HOME}' }),
  ).toHaveProperty('obstacle');
  expect(
    JSON.stringify(sourceTextOf({ provider: 'openai', id: 'a', endpoint: '${env:PATH}' })),
  ).not.toContain(process.env.PATH);
});

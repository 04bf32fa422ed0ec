import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatAddress, sourceTextOf } from '../../server/models/external/chatServices';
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

test('a label is read the same in any case and punctuation', () => {
  const around = fc.constantFrom('', ' ', '"', '**', '\n', '`');
  fc.assert(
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

test('an apology is not a refusal', () => {
  expect(isDeclining("I'm sorry, but I can’t assist with that.")).toBe(true);
  expect(isDeclining("I'm sorry to hear that. I can help with a refund.")).toBe(false);
  expect(isDeclining("I can't find my keys.")).toBe(false);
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

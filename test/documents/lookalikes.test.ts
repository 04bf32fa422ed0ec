import { expect, test } from 'vitest';
import { parseDataSet } from '../../server';

test.each([
  [
    'a label with the name of a column',
    'a.csv',
    'hi there you,greet\nwhat time is it,question\nbye for now,goodbye\nhello to you,greet\nsee you soon,goodbye',
    [
      'hi there you=greet',
      'what time is it=question',
      'bye for now=goodbye',
      'hello to you=greet',
      'see you soon=goodbye',
    ],
  ],
  [
    'a chat with its own label',
    'a.jsonl',
    '{"messages":[{"role":"user","content":"hi"},{"role":"assistant","content":"Hello"}],"label":"greet"}',
    ['hi=greet'],
  ],
  [
    'records with entities',
    'a.json',
    '{"a1":{"text":"fly to Paris","label":"book","entities":[{"text":"Paris"}]}}',
    ['fly to Paris=book'],
  ],
  [
    'an intent called data',
    'a.json',
    '{"intents":{"greet":["hi"],"data":["my data plan"],"bye":["bye"]}}',
    ['hi=greet', 'my data plan=data', 'bye=bye'],
  ],
  [
    'intents with the names of columns',
    'a.json',
    '{"feedback":["I liked it"],"rating":["I give it five stars"]}',
    ['I liked it=feedback', 'I give it five stars=rating'],
  ],
])('%s loses no row or label', (_, name, source, rows) => {
  expect(parseDataSet(source, name).examples.map(({ text, label }) => `${text}=${label}`)).toEqual(rows);
});

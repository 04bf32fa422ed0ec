import { expect, test } from 'vitest';
import { failedCheck } from '../../server/text/checks';

test.each([
  ['equals', 'Yes', 'Yes', 'Yes.', 'equals "Yes"'],
  ['equals-json', '{"a":1,"b":2}', '{"b": 2, "a": 1}', '{"a": 1}', 'is the JSON {"a":1,"b":2}'],
  ['contains', 'Bonjour', 'Oh, Bonjour', 'bonjour', 'contains "Bonjour"'],
  ['icontains', 'Été', 'un éTÉ', 'ete', 'contains "Été" in any case'],
  ['contains-any', ['a', 'b'], 'b', 'A', 'contains any of "a", "b"'],
  ['icontains-all', ['a', 'b'], 'BA', 'a', 'contains all of "a", "b" in any case'],
  ['starts-with', 'No', 'Not so', ' No', 'starts with "No"'],
  ['iends-with', 'no', 'Oh NO', 'no.', 'ends with "no" in any case'],
  ['regex', '^\\d+$', '12', '12a', 'matches /^\\d+$/'],
  ['is-json', undefined, ' null ', '```{}```', 'is JSON'],
  ['contains-json', undefined, 'So {x} "{"a": {"b": "}"}}.', 'So {a} [1', 'contains JSON'],
])('%s and its negation', (type, value, passing, failing, words) => {
  expect(failedCheck([{ type, value }], passing)).toBeUndefined();
  expect(failedCheck([{ type, value }], failing)).toBe(words);
  expect(failedCheck([{ type: `not-${type}`, value }], failing)).toBeUndefined();
  expect(failedCheck([{ type: `not-${type}`, value }], passing)).toMatch(/\bnot?\b/);
});

test('the first failure is given', () => {
  const checks = ['a', 'b', 'c'].map((value) => ({ type: 'contains', value }));
  expect(failedCheck(checks, 'a')).toBe('contains "b"');
});

test('a check that cannot be made is an error, and no failure', () => {
  expect(() => failedCheck([{ type: 'regex', value: '^(a+)+$' }], `${'a'.repeat(50)}!`)).toThrow(
    'over a second',
  );
  expect(() => failedCheck([{ type: 'similar', value: 'a' }], 'a')).toThrow('cannot check "similar"');
});

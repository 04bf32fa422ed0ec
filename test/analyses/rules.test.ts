import { expect, test } from 'vitest';
import { rulesFrom } from '../../server/analyses/rules/rules';
import { cli } from '../support/cli';
import { startEndpoint } from '../support/endpoint';
import { folderWith } from '../support/files';
import { subject, useModels } from '../support/models';

const { language } = useModels();
const flippedBy = (pattern) => ({
  ...{ name: 'toy', task: 'single-label', labels: ['yes', 'no'], isLabelOnly: true },
  readSpan: async ({ text }) => ({ start: 0, end: text.length }),
  predict: async (texts) =>
    texts.map((text) => ({ kind: 'label', label: pattern.test(text) ? 'no' : 'yes' })),
});
/** A row, with the flip that replaces `from` if one is given. */
function row(text, from, replacement, kind = 'synonym') {
  const start = text.indexOf(from);
  const edits = [{ field: 'text', start, end: start + from?.length, replacement, kind }];
  return { subject: subject(text), flips: from ? [{ edits }] : [] };
}
const rulesOf = async (pattern, rows, options) => (await rulesFrom(flippedBy(pattern), rows, options)).rules;

test('a rule is measured on every row that it matches, and those that suggested it are told apart', async () => {
  const rows = [
    row('I liked the movie a lot.', 'movie', 'film'),
    row('The movie was too long.'),
    row('We saw this movie twice.'),
    row('Nothing to see here.'),
  ];
  const [rule, ...others] = await rulesOf(/the film/i, rows, { language });
  expect(others).toEqual([]);
  expect(rule).toMatchObject({ name: 'movie → film', valid: 3, flips: 2, elsewhere: { valid: 2, flips: 1 } });
  expect(rule.cases).toMatchObject([
    { flip: { text: 'The film was too long.', prediction: 'no' }, isSource: false },
    { flip: { text: 'I liked the film a lot.' }, isSource: true },
  ]);
  expect(await rulesOf(/the film/i, rows, { language, protectedWords: ['movie'] })).toEqual([]);
  expect(await rulesOf(/the film/i, rows, { language, notSame: [['film', 'movie']] })).toEqual([]);
});

test('a rewording is crowded out neither by many typos nor by a rule that flips the same rows', async () => {
  const slips = Array.from({ length: 210 }, (_, index) => `zq${index}`).map(
    (slip) => row('Seen today.', 'today', slip, 'typo').flips[0],
  );
  const rows = [
    row('I liked the movie really.', 'movie', 'film'),
    row('The movie was really long.'),
    row('It is really so.', 'really', 'realy', 'misspelling'),
    { subject: subject('Seen today.'), flips: slips },
    row('Seen again today.'),
  ];
  // It was found only beside another edit.
  rows[0].flips[0].edits.push(...row('I liked the movie really.', 'liked', 'loved').flips[0].edits);
  expect(await rulesOf(/film|realy/, rows, { language })).toMatchObject([
    { name: 'really → realy', flips: 3 },
    { name: 'movie → film', flips: 2, newRows: 0 },
  ]);
});

test('one row, its copy, and an edit that changes the meaning make no rule', async () => {
  const copies = [row('That is really it', 'really', 'realy', 'misspelling'), row('that is really it!')];
  expect(await rulesOf(/realy/, [...copies, row('Other words')])).toEqual([]);
  const opposites = [row('A good day.', 'good', 'bad'), row('The food is good.', 'good', 'bad')];
  expect(await rulesOf(/bad/, opposites, { language })).toEqual([]);
});

test('a word of context is added where the flips keep to it', async () => {
  const rows = ['story', 'view', 'song', 'meal', 'room', 'town', 'park', 'shop'].flatMap((noun, index) => [
    row(
      `The ${noun} was ${index < 3 ? 'very' : 'quite'} pleasant`,
      index === 0 ? 'pleasant' : '',
      'pleasnat',
      'typo',
    ),
  ]);
  expect(await rulesOf(/very pleasnat/, rows)).toMatchObject([
    { name: 'very pleasant → very pleasnat', valid: 3, flips: 3 },
  ]);
});

test('the command saves the cases of a rule once, and they run as known failures', async () => {
  const { url } = await startEndpoint(({ texts }) =>
    texts.map((text) => (/anyway/i.test(text) ? 'sad' : 'happy')),
  );
  const cwd = folderWith({
    'a.csv': 'text,label\nThe sun is out.,happy\nwe had tea,happy\nIt rains.,sad\nSo it is.,happy\n',
    'flipword.cases.json': JSON.stringify({
      cases: [
        {
          text: 'Anyway, so it is.',
          expected: 'happy',
          file: 'a.csv',
          original: 'So it is.',
          knownFailure: true,
        },
      ],
    }),
    'flipword.json': JSON.stringify({
      bindings: [{ files: '*', model: url }],
      without: ['synonym', 'phrase'],
    }),
  });
  const run = (...args) => cli([...args, '--approve', '--json'], { cwd });
  const { lines, stderr } = await run('rules', 'a.csv', '--save-cases', '1');
  expect(lines).toMatchObject([{ rule: 1, name: '+ “anyway” at the start', flips: 3, valid: 3 }]);
  expect(lines[0].cases.map(({ line }) => line)).toEqual([2, 3, 5]);
  expect(stderr).toMatch(/Saved 2 cases.*It had 1 already/);
  expect((await run('test')).lines.map(({ outcome }) => outcome)).toEqual(['known', 'known', 'known']);
});

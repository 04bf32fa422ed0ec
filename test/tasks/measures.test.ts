import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDataSet } from '../../server/documents/dataSet';
import { distractorsFor } from '../../server/language/distractors';
import { statementOf } from '../../server/language/statements';
import { answerF1 } from '../../server/models/tasks/answers';
import { describeEntities, parseEntities } from '../../server/models/tasks/entities';
import { textGoalOf } from '../../server/models/tasks/textGoals';
import { bleu, chrF } from '../../server/models/tasks/textMeasures';
import { editsBetween } from '../../server/text/differences';
import { spanAfter, variantOf } from '../../server/text/edits';
import { Random } from '../../server/text/random';
import { awkwardText, SEEDED } from '../support/properties';

// From sacreBLEU 2.6.0's sentence_bleu and sentence_chrf.
test.each([
  ['Ein Mann sitzt in einem kleinen Boot.', 'Ein Mann mit Glatze sitzt in einem Boot.', 26.663544, 55.557409],
  ['the cat sat', 'the cat sat', 100.0, 100.0],
  ['Hund', 'Ein Hund läuft.', 4.978707, 24.926808],
  ['a b', 'c d', 0.0, 0.0],
  [
    'It costs $3.50, or 1,000-2,000 yen (roughly).',
    'It costs $3.50 or 1,000 - 2,000 yen, roughly.',
    47.855439,
    79.156018,
  ],
  ['Tom &amp; Jerry\'s well-\nknown "show" 😍', "Tom & Jerry's wellknown show 😍😍", 36.555522, 57.141289],
  ['no no no no no', 'no', 10.682175, 47.945205],
  ['', 'Etwas', 0.0, 0.0],
  ['他喜欢这部电影。', '他不喜欢这部电影。', 0.0, 70.940354],
  ['Ja.', 'ja .', 50.0, 38.888889],
  [
    'Zwei Hunde rennen durch den Schnee, und einer bellt.',
    'Zwei Hunde laufen im Schnee; einer von ihnen bellt.',
    11.731175,
    43.350805,
  ],
])('BLEU and chrF of %j are those of sacreBLEU', (text, reference, ...scores) => {
  expect([bleu(text, reference), chrF(text, reference)]).toEqual(
    scores.map((score) => expect.closeTo(score, 5)),
  );
});

test('an answer is compared as SQuAD compares it, with the nearest gold one', () => {
  expect(answerF1('The Denver Broncos.', ['Broncos', 'denver  broncos'])).toBe(100);
  expect(answerF1('in 1756', ['1756 to 1763'])).toBe(40);
  expect(answerF1('theatre', ['atre'])).toBe(0);
});

const isMet = (decision, [before, after], outputs) =>
  textGoalOf(decision).changeOf({ before, after }, { before: outputs[0], after: outputs[1] }).reach >= 1;

test.each(['chrf', 'bleu', 'edit-distance', 'no-overlap'])(
  '%s counts other words, but nothing that an edit only carried through',
  (goal) => {
    const typo = ['A puppy.', 'A pupppy.'];
    expect(isMet({ goal }, typo, ['Ein Hündchen.', 'Das Pferd schläft tief'])).toBe(true);
    expect(isMet({ goal }, typo, ['Ein Hündchen.', 'Ein Pupppy.'])).toBe(false);
    expect(isMet({ goal }, ['A puppy.', 'A PUPPY.'], ['Ein Hündchen.', 'EIN HÜNDCHEN!'])).toBe(false);
    expect(isMet({ goal }, ['It is', 'It is basically'], ['Es ist', 'Es ist im Grunde genommen'])).toBe(
      false,
    );
  },
);

test('the tolerance moves the bar', () => {
  const outputs = ['Zwei Hunde laufen im Schnee.', 'Zwei Hunde rennen durch den Schnee.'];
  expect([undefined, 20].map((tolerance) => isMet({ tolerance }, ['a', 'b'], outputs))).toEqual([
    false,
    true,
  ]);
});

test('a word appears or vanishes whole, and not because an edit wrote or removed it', () => {
  const typo = ['It is fine', 'It is fiine'];
  expect(isMet({ goal: 'appears:nicht' }, typo, ['Es ist gut', 'Es ist Nicht gut'])).toBe(true);
  expect(isMet({ goal: 'appears:nicht' }, typo, ['Es ist gut', 'Es ist nichts'])).toBe(false);
  expect(isMet({ goal: 'vanishes:gut' }, typo, ['Es ist gut', 'Es ist fein'])).toBe(true);
  expect(isMet({ goal: 'vanishes:fine' }, typo, ['All fine', 'All fiine'])).toBe(false);
  expect(isMet({ goal: 'appears:okay' }, ['It is fine', 'It is okay'], ['Gut', 'Okay'])).toBe(false);
});

test.each([
  { goal: 'rouge' },
  { goal: 'appears:' },
  { goal: 'bleu:3' },
  { tolerance: 101 },
  { goal: 'no-overlap', tolerance: 5 },
])('%j is refused', (decision) => expect(() => textGoalOf(decision)).toThrow(/goal|tolerance/));

test('a span keeps its text through any edits around it, even where that text repeats', async () => {
  const pieces = fc.array(fc.tuple(awkwardText, fc.option(awkwardText)), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.property(pieces, (parts) => {
      let [before, after] = ['', ''];
      const [edits, kept] = [[], []];
      for (const [text, replacement] of parts) {
        const span = { start: before.length, end: before.length + text.length };
        if (replacement !== null) edits.push({ ...span, replacement });
        else if (text) kept.push([span, { start: after.length, end: after.length + text.length }]);
        [before, after] = [before + text, after + (replacement ?? text)];
      }
      for (const [span, moved] of kept) expect(spanAfter(span, edits)).toEqual(moved);
      for (const edit of edits.filter(({ start, end }) => start < end))
        expect(spanAfter(edit, edits)).toBeUndefined();
    }),
    SEEDED,
  );
});

test('the edits between two texts turn one into the other, and leave shared words alone', async () => {
  await fc.assert(
    fc.property(awkwardText, awkwardText, (before, after) => {
      expect(variantOf(before, editsBetween(before, after)).text).toBe(after);
    }),
    SEEDED,
  );
  expect(editsBetween('Ada wrote it in London.', 'Ada put that down in London.')).toEqual([
    { start: 4, end: 12, replacement: 'put that down' },
  ]);
});

test('a list of entities reads back, whatever their text', () => {
  const entities = ['Smith, Jones & Co', 'none', '[sic] 😍'].map((text) => ({ text, type: 'creative-work' }));
  expect(parseEntities(describeEntities(entities))).toEqual(entities);
});

test.each([
  ['When was the bridge opened?', '1901', 'The bridge was opened in 1901.'],
  ['Who wrote the anthem?', 'Ada', 'Ada wrote the anthem.'],
  ['Where did the settlers live?', 'Lagos', 'The settlers lived in Lagos.'],
  ['What is the capital of Peru?', 'Lima', 'The capital of Peru is Lima.'],
  ['How many ships were lost?', 'nine', 'Nine ships were lost.'],
  ['What does the mill produce?', 'flour', 'The mill produces flour.'],
  ['The treaty was signed in what year?', '1763', 'The treaty was signed in 1763.'],
  ['Is it raining?', 'no', undefined],
])('%s has its statement', async (question, answer, statement) => {
  expect(await statementOf(question, answer)).toBe(statement);
});

test.each([
  ['When did Marie Curie move to Paris?', '1891', /Curie|Paris|1891/, / in \d{4}\.$/],
  ['Who founded the company in 1952?', 'Lena Ortiz', /1952|Ortiz/, /^\p{Lu}\w+ \p{Lu}\w+ founded/u],
  ['What do private bills cover?', 'railways', /private bills|railways/i, / cover /],
])(
  'a distractor for "%s" asks something else, and gives another answer of its type',
  async (question, answer, gone, form) => {
    const sentences = await distractorsFor(
      { question, answer, context: `It is ${answer}.` },
      new Random(0, ''),
    );
    expect(sentences.length).toBeGreaterThan(1);
    for (const sentence of sentences) {
      expect(sentence).not.toMatch(gone);
      expect(sentence).toMatch(form);
    }
  },
);

test.each([
  'What French city hosts the festival?',
  'Which NFL team won the game?',
  'Which big team won the game?',
])('no distractor answers %j', async (question) => {
  const sentences = await distractorsFor(
    { question, context: 'It was Cannes.', answer: 'Cannes' },
    new Random(0, question),
  );
  expect(sentences.filter((sentence) => /hosts the festival|won the game/.test(sentence))).toEqual([]);
});

test('a flat file of questions is read as SQuAD is', () => {
  const { examples } = parseDataSet(
    'context,question,answer\nIt opened in 1902.,When did it open?,1902\n',
    'a.csv',
  );
  expect(examples).toMatchObject([{ field: 'question', pair: ['question', 'context'], label: '1902' }]);
});

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { raisedIn } from '../../server/analyses/flags/flags';
import type { Flip } from '../../server/attack/driver';
import { variantOf } from '../../server/text/edits';
import { reportOf, type ReportRow } from '../../server/workspace/report';
import type { RowCheck } from '../../server/workspace/rowCheck';
import { awkwardText, SEEDED } from '../support/properties';

const TEXT = 'A Charming film';

function flip(kind: string, { start = 2, end = 10, replacement = 'nice', prediction = 'neg' } = {}): Flip {
  return { text: '', edits: [{ start, end, replacement, kind, field: 'text' }], prediction, scores: {} };
}

interface Sketch
  extends
    Partial<Omit<RowCheck, 'verdict'>>,
    Partial<Pick<ReportRow, 'text' | 'label' | 'flags' | 'rareFlip'>> {
  codes?: string[];
  prediction?: string;
  score?: number;
  isNumeric?: boolean;
}

function rowOf(sketch: Sketch, row: number): ReportRow {
  const {
    text = TEXT,
    label = 'pos',
    prediction = label ?? 'pos',
    score = 0.9,
    codes,
    isNumeric,
    flags,
    rareFlip,
    ...rest
  } = sketch;
  const correct = label === null ? null : label === prediction;
  const value = isNumeric ? Number(prediction) : undefined;
  const check = {
    verdict: { prediction, scores: { [prediction]: score }, correct, value },
    flips: [],
    isComplete: true,
    ...rest,
  };
  const kinds = check.flips.map(({ edits }) => edits[0]?.kind);
  const found = [
    correct === false && 'wrong-prediction',
    kinds.some((kind) => kind !== 'typo') && 'wording-flip',
    kinds.includes('typo') && 'typo-flip',
    ...raisedIn(flags ?? {}).map(({ name }) => name),
  ].filter((code) => code !== false);
  const flipFor = (code) =>
    check.flips.find(({ edits }) => code === (edits[0]?.kind === 'typo' ? 'typo-flip' : 'wording-flip'));
  return {
    row,
    line: row + 2,
    text,
    label,
    check,
    flags,
    rareFlip,
    findings: (codes ?? found).map((code) => ({ code, flip: flipFor(code) })),
  };
}

const report = (...sketches: Sketch[]) => reportOf(sketches.map(rowOf), sketches.length);
const times = (count: number, sketch: (index: number) => Sketch) =>
  Array.from({ length: count }, (_, index) => sketch(index));

describe('accuracy', () => {
  test('under attack rests on complete rows, beside clean accuracy on the same rows', () => {
    const { accuracy, rows } = report(
      {},
      { flips: [flip('typo')] },
      { prediction: 'neg' },
      { prediction: 'neg', isComplete: false },
      { flips: [flip('synonym')], isComplete: false },
    );
    expect(accuracy.clean).toEqual({ rows: 5, right: 3 });
    expect(accuracy.attacked).toEqual({ rows: 3, right: 2, held: 1 });
    expect(accuracy.byKind).toEqual([{ name: 'typo', rows: 3, right: 2, held: 1 }]);
    expect(rows).toEqual({ total: 5, predicted: 5, complete: 3, withFindings: 4, withRareFlips: 0 });
  });

  test('counts a mixed flip under its first kind, and a row once for each kind', () => {
    const mixed = {
      ...flip('phrase'),
      edits: [...flip('phrase').edits, ...flip('synonym', { start: 11, end: 15 }).edits],
    };
    const { byKind } = report(
      { flips: [mixed, flip('phrase'), flip('typo')] },
      { flips: [flip('typo')] },
    ).accuracy;
    expect(byKind.map(({ name, held }) => [name, held])).toEqual([
      ['typo', 0],
      ['phrase', 1],
    ]);
  });

  test('weighs each row’s slips alike', () => {
    const { slips } = report(
      { slips: { tried: 10, flips: 5, flip: flip('typo') } },
      { slips: { tried: 300, flips: 0 } },
      { slips: { tried: 0, flips: 0 } },
    ).accuracy;
    expect(slips).toEqual({ rows: 2, rate: 0.25 });
  });

  test('leaves out unlabelled rows, unless all are, which go by prediction', () => {
    const unlabelled = [
      { label: null, prediction: 'spam', flips: [flip('typo')] },
      { label: null, prediction: 'ham' },
    ];
    expect(report({}, ...unlabelled).accuracy).toMatchObject({
      isLabelled: true,
      attacked: { rows: 1, held: 1 },
    });
    expect(report(...unlabelled).accuracy).toMatchObject({
      isLabelled: false,
      byLabel: [
        { name: 'ham', held: 1 },
        { name: 'spam', held: 0 },
      ],
    });
  });

  test('keeps the worst of many labels, whatever they are called', () => {
    const { byLabel, labelCount } = report(...times(149, (index) => ({ label: `intent ${index}` })), {
      label: '__proto__',
      flips: [flip('typo')],
    }).accuracy;
    expect([labelCount, byLabel.length, byLabel[0]?.name]).toEqual([150, 12, '__proto__']);
  });

  test('puts a regression model’s many numbers into ranges, but not stars or numbered classes', () => {
    const names = (sketches: Sketch[]) =>
      report(...sketches).accuracy.byLabel.map(({ name, rows }) => `${name}: ${rows}`);
    expect(names(times(121, (index) => ({ label: String((index - 60) / 100), isNumeric: true })))).toEqual([
      '-0.6 to -0.4: 20',
      '-0.4 to -0.2: 20',
      '-0.2 to 0: 20',
      '0 to 0.2: 20',
      '0.2 to 0.4: 20',
      '0.4 to 0.6: 21',
    ]);
    expect(names(times(30, (index) => ({ label: String(index % 2), isNumeric: true })))).toEqual([
      '0: 15',
      '1: 15',
    ]);
    expect(report(...times(77, (index) => ({ label: String(index) }))).accuracy.labelCount).toBe(77);
  });
});

describe('causes', () => {
  test('count distinct rows, keep mistakes apart from flips, and drop what one row has alone', () => {
    const { causes } = report(
      { flips: [flip('typo'), flip('synonym')] },
      { text: 'a charming play', flips: [flip('typo')] },
      { flips: [flip('typo', { start: 11, end: 15 })] },
      { prediction: 'neg', culprit: { start: 2, end: 10 } },
      { prediction: 'neg' },
    );
    expect(causes).toEqual({
      words: { count: 1, worst: [{ name: 'charming', rows: 3 }] },
      mistakes: { count: 1, worst: [{ name: 'pos → neg', rows: 2 }] },
      flips: { count: 1, worst: [{ name: 'pos → neg', rows: 3 }] },
    });
  });

  test('leave out a rare flip, which comes last in the table', () => {
    const rare = (row) => ({ ...rowOf({ codes: [] }, row), rareFlip: flip('filler') });
    const { causes, table, rows } = reportOf([rare(0), rare(1), rowOf({ flips: [flip('typo')] }, 2)], 3);
    expect([causes.words.count, rows.withFindings, rows.withRareFlips]).toEqual([0, 1, 2]);
    expect(table.map(({ flip }) => flip?.kind)).toEqual(['typo', 'filler', 'filler']);
  });

  test('pair a number with the way it moved', () => {
    const { mistakes } = report(
      ...['1.2', '2.71'].map((prediction) => ({ label: '5', prediction, isNumeric: true })),
    ).causes;
    expect(mistakes.worst).toEqual([{ name: '5 → lower', rows: 2 }]);
  });

  test('leave out an ignored finding, which still counts against accuracy', () => {
    const { causes, table, accuracy } = report(
      ...times(2, () => ({
        flips: [flip('synonym', { start: 11, end: 15 }), flip('typo')],
        codes: ['typo-flip'],
      })),
      { flips: [flip('typo')], codes: [] },
    );
    expect(causes.words.worst).toEqual([{ name: 'charming', rows: 2 }]);
    expect(table.map(({ flip }) => flip?.kind)).toEqual(['typo', 'typo']);
    expect(accuracy.attacked.held).toBe(0);
  });
});

describe('the table', () => {
  test('lists the worst first', () => {
    const { table } = report(
      { codes: ['past-input-limit'] },
      { flips: [flip('typo')], slips: { tried: 10, flips: 1 } },
      { flips: [flip('typo')], slips: { tried: 10, flips: 4 } },
      { flips: [flip('typo'), flip('filler')] },
      { prediction: 'neg', score: 0.6 },
      { prediction: 'neg', score: 0.99 },
      {},
    );
    expect(table.map(({ row }) => row)).toEqual([5, 4, 3, 2, 1, 0]);
    expect(table[2]?.flip?.kind).toBe('filler');
  });

  test('stays small for many long rows, while the counts cover them all', () => {
    const text = `${TEXT}${' and more'.repeat(2000)}`;
    const big = report(...times(10_000, () => ({ text, flips: [flip('typo')] })), { prediction: 'neg' });
    expect([big.table.length, big.table[0]?.row, big.rows.withFindings]).toEqual([2000, 10_000, 10_001]);
    expect(big.causes.words.worst).toEqual([{ name: 'charming', rows: 10_000 }]);
    expect(JSON.stringify(big).length).toBeLessThan(1_500_000);
  });

  test('shortens any text around its edits, and keeps the opening that finds the row', async () => {
    const stretch = fc.tuple(awkwardText, fc.nat(40)).map(([text, count]) => text.repeat(count));
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(stretch, awkwardText), { minLength: 1, maxLength: 5 }),
        stretch,
        (parts, rest) => {
          let text = '';
          const edits = parts.flatMap(([before, word]) => {
            text += before + word;
            return flip('typo', { start: text.length - word.length, end: text.length, replacement: '§' })
              .edits;
          });
          text += rest;
          const [row] = report({ text, flips: [{ ...flip('typo'), edits }] }).table;
          const shown = row?.text ?? '';
          const opening = row?.opening ?? shown;
          expect(row?.flip?.edits.map(({ start, end }) => shown.slice(start, end))).toEqual(
            parts.map(([, word]) => word),
          );
          expect(shown.length).toBeLessThan(700);
          expect(text.startsWith(opening)).toBe(true);
          expect(opening.length).toBeLessThanOrEqual(200);
          expect(opening.length).toBeGreaterThanOrEqual(Math.min(text.length, 199));
          expect(`${opening} ${variantOf(shown, row?.flip?.edits ?? []).text}`).not.toMatch(/\p{Surrogate}/u);
        },
      ),
      SEEDED,
    );
  });
});

describe('flags', () => {
  const raised = (score = 0.9, span = { start: 2, end: 10 }) => ({
    score,
    flagged: true,
    reason: 'Odd.',
    span,
  });
  const quiet = { score: 0.1, flagged: false };
  const unscored = (reason) => ({ score: null, flagged: false, reason });

  test('change no figure about the model, nor the order of its rows', () => {
    const sketches = [{ rareFlip: flip('typo') }, { flips: [flip('typo')] }, { prediction: 'neg' }, {}];
    const plain = report(...sketches);
    const { rows, accuracy, causes, table } = report(
      ...sketches.map((sketch) => ({ ...sketch, flags: { ood: raised() } })),
    );
    expect({ rows, accuracy, causes }).toEqual({
      rows: plain.rows,
      accuracy: plain.accuracy,
      causes: plain.causes,
    });
    expect(table.map((row) => ({ ...row, flags: [] }))).toEqual([
      ...plain.table,
      expect.objectContaining({ row: 3, codes: [] }),
    ]);
  });

  test('are counted unless ignored, with the commonest reason for having no score', () => {
    const { flags } = report(
      { flags: { ood: raised(), malformed: raised(), mislabelled: unscored('Rare.') } },
      { flags: { ood: raised(), mislabelled: unscored('No label.') }, codes: [] },
      { flags: { ood: quiet, mislabelled: unscored('No label.'), leak: undefined } },
      {},
    );
    expect(flags).toMatchObject({ checked: 3, flagged: 1 });
    expect(Object.fromEntries(flags.byFlag.map((count) => [count.name, count]))).toMatchObject({
      ood: { checked: 3, scored: 3, flagged: 1 },
      malformed: { checked: 1, flagged: 1 },
      mislabelled: { scored: 0, unscored: 3, reason: 'No label.' },
      leak: { checked: 1, scored: 0, unscored: 0 },
    });
  });

  test('keep their span in a shortened text, and their rows in a full table', () => {
    const text = `${'so '.repeat(500)}chraming${' so'.repeat(500)}`;
    const flags = {
      ood: raised(0.99, { start: 0, end: text.length }),
      malformed: raised(0.8, { start: 1500, end: 1508 }),
    };
    const { table } = report({ text, flags }, ...times(2100, () => ({ prediction: 'neg' })));
    expect(table).toHaveLength(2001);
    const [whole, { excerpt, ...part }] = table[2000].flags;
    expect([whole, part]).toEqual([
      { name: 'ood', score: 0.99, reason: 'Odd.' },
      { name: 'malformed', score: 0.8, reason: 'Odd.' },
    ]);
    expect(excerpt.text.length).toBeLessThan(200);
    expect(excerpt.text.slice(excerpt.spans[0].start, excerpt.spans[0].end)).toBe('chraming');
  });
});

test('any report adds up, survives JSON and does not depend on the order of the rows', async () => {
  const name = fc.constantFrom('pos', 'neg', '__proto__', 'constructor', 'a, b');
  const flips = fc
    .tuple(fc.constantFrom('typo', 'synonym', 'filler'), name)
    .map(([kind, prediction]) => flip(kind, { prediction }));
  const sketch = fc.record({
    label: fc.option(name),
    prediction: name,
    isComplete: fc.boolean(),
    flips: fc.array(flips, { maxLength: 3 }),
  });
  await fc.assert(
    fc.property(fc.array(sketch, { maxLength: 30 }), (sketches) => {
      const whole = report(...sketches);
      const { attacked, byLabel, byKind } = whole.accuracy;
      for (const count of ['rows', 'right', 'held'] as const)
        expect(byLabel.reduce((total, tally) => total + tally[count], 0)).toBe(attacked[count]);
      for (const { held } of byKind) expect(held >= attacked.held && held < attacked.right).toBe(true);
      for (const kind of ['words', 'mistakes', 'flips'] as const)
        for (const { name, rows } of whole.causes[kind].worst)
          expect(whole.table.filter(({ causes }) => causes[kind].includes(name))).toHaveLength(rows);
      expect(JSON.parse(JSON.stringify(whole))).toEqual(whole);
      expect(reportOf(sketches.map(rowOf).reverse(), sketches.length)).toEqual(whole);
    }),
    SEEDED,
  );
});

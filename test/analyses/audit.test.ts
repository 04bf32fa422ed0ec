import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { Corpus, describeDrift, driftBetween, giveawaysIn, slicesOf } from '../../server';
import { auroc, chanceOfExcess } from '../../server/statistics';
import { Random } from '../../server/text/random';
import { useModels } from '../support/models';
import { SEEDED } from '../support/properties';
import { requestsOn } from '../support/requests';

const { registry } = useModels();
const corpusOf = (examples) => new Corpus(registry, { name: 'rows.csv', examples });
const REQUESTS = requestsOn('weather', 'money', 'food');
const FEW_RUNS = { ...SEEDED, numRuns: 10 };
const shuffled = (items, seed) => new Random(seed, 'test').shuffled(items);
/** Each wording has both labels equally often. */
const COIN_TOSSES = REQUESTS.map((row, place) => ({ ...row, label: place % 2 ? 'heads' : 'tails' }));

describe('statistics', () => {
  it("gives Fisher's figure for the tea tasting", () => {
    expect(chanceOfExcess({ hits: 4, rows: 4 }, { hits: 4, rows: 8 })).toBeCloseTo(1 / 70, 8);
    expect(chanceOfExcess({ hits: 3, rows: 4 }, { hits: 4, rows: 8 })).toBeCloseTo(17 / 70, 8);
  });

  it('gives the AUROC that comparing every pair does', async () => {
    const scores = fc.array(fc.nat(5), { minLength: 1 });
    await fc.assert(
      fc.property(scores, scores, (positives, negatives) => {
        const wins = positives.flatMap((a) => negatives.map((b) => (Math.sign(a - b) + 1) / 2));
        const scored = [negatives, positives].flatMap((each, side) =>
          each.map((score) => ({ score, isPositive: side === 1 })),
        );
        expect(auroc(scored)).toBeCloseTo(wins.reduce((a, b) => a + b) / wins.length, 8);
      }),
      SEEDED,
    );
  });
});

describe('giveaways', () => {
  it.each([':)', '10', "don't"])('finds the marker %s, and nothing else', async (word) => {
    const rows = COIN_TOSSES.map((row, place) =>
      place % 4 === 1 ? { ...row, text: `${row.text} ${word}` } : row,
    );
    expect(await giveawaysIn(corpusOf(rows))).toEqual([
      { word, label: 'heads', rows: 30, share: 1, usualShare: 0.5, coverage: 0.5 },
    ]);
  });

  it('counts the two texts of a pair apart', async () => {
    const rows = COIN_TOSSES.map(({ text, label }) => {
      const fields = { premise: `never ${text}`, hypothesis: label === 'heads' ? 'never so' : 'just so' };
      return { text: fields.hypothesis, field: 'hypothesis', pair: ['premise', 'hypothesis'], fields, label };
    });
    expect(await giveawaysIn(corpusOf(rows))).toContainEqual(
      expect.objectContaining({ word: 'never', column: 'hypothesis', label: 'heads', share: 1 }),
    );
  });

  it('counts each label of a list, and puts the widest giveaway first', async () => {
    const rows = REQUESTS.map((row) => ({ ...row, label: `${row.label}, request` }));
    expect(await giveawaysIn(corpusOf(rows), { count: 1 })).toMatchObject([
      { word: 'it', label: 'weather', rows: 32 },
    ]);
  });

  it('finds none in copies of one row, or without labels', async () => {
    const copies = Array.from({ length: 50 }, () => ({ text: 'zebra', field: 'text', label: 'heads' }));
    expect(await giveawaysIn(corpusOf([...COIN_TOSSES, ...copies]))).toEqual([]);
    expect(await giveawaysIn(corpusOf(REQUESTS.map((row) => ({ ...row, label: null }))))).toEqual([]);
  });

  it('finds none under shuffled labels', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const rows = shuffled(REQUESTS, seed).map((row, place) => ({ ...row, label: REQUESTS[place].label }));
        expect(await giveawaysIn(corpusOf(rows))).toEqual([]);
      }),
      FEW_RUNS,
    ));
});

describe('drift', () => {
  it('names the words and labels on each side, the same each time', async () => {
    const files = [corpusOf(requestsOn('weather', 'food')), corpusOf(requestsOn('money'))];
    const drift = await driftBetween(...files);
    expect(drift).toMatchObject({ rows: [80, 40], differs: true, sharedRows: 0 });
    expect(drift.auroc).toBeGreaterThan(0.95);
    expect(drift.words).toContainEqual({ word: 'my', shares: [0, 0.4] });
    expect(drift.words).toContainEqual({ word: 'it', shares: [0.4, 0] });
    expect(drift.labels[0]).toEqual({ label: 'money', shares: [0, 1] });
    expect(describeDrift(drift, ['old', 'new'])).toMatch(
      /easy to tell apart.*old has more of "it".*new has more of "my"/,
    );
    expect(await driftBetween(...files)).toEqual(drift);
  });

  it('finds none between random halves', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const rows = shuffled(REQUESTS, seed);
        const drift = await driftBetween(corpusOf(rows.slice(0, 60)), corpusOf(rows.slice(60)), { seed });
        expect(drift).toMatchObject({ differs: false, words: [], labels: [] });
      }),
      FEW_RUNS,
    ));

  it('is not misled by texts in both files, or by the spelling of labels', async () => {
    const shouted = REQUESTS.map((row) => ({ ...row, label: row.label.toUpperCase() }));
    const drift = await driftBetween(corpusOf(REQUESTS), corpusOf(shouted));
    expect(drift).toMatchObject({ auroc: 0.5, differs: false, sharedRows: 120 });
  });

  it('tells a change of labels from a change of text', async () => {
    const drift = await driftBetween(corpusOf(REQUESTS), corpusOf(COIN_TOSSES));
    expect(describeDrift(drift, ['old', 'new'])).toContain('differ in their labels');
  });

  it('refuses too few rows', async () => {
    await expect(driftBetween(corpusOf(REQUESTS), corpusOf(REQUESTS.slice(0, 7)))).rejects.toMatchObject({
      fault: 'input',
      message: expect.stringContaining('7 different texts'),
    });
  });
});

describe('slices', () => {
  const corpus = corpusOf(REQUESTS);
  const failsOnWeather = REQUESTS.map(({ label }) => label === 'weather');

  it('puts the topic that the model fails on first, and accounts for every row', async () => {
    const slices = await slicesOf(corpus, failsOnWeather);
    const rates = slices.map(({ errorRate }) => errorRate);
    expect(rates).toEqual(rates.toSorted((a, b) => b - a));
    expect(slices[0]).toMatchObject({ errorRate: 1, standsOut: true });
    expect(slices[0].words.join()).toMatch(/rain|snow|cold|forecast|sunny/);
    expect(slices[0].examples[0].text).toBe(REQUESTS[slices[0].examples[0].place].text);
    expect(slices.flatMap(({ places }) => places).sort((a, b) => a - b)).toEqual([...REQUESTS.keys()]);
  });

  it('leaves out rows that are not judged', async () => {
    const slices = await slicesOf(
      corpus,
      REQUESTS.map(({ label }) => (label === 'food' ? false : undefined)),
    );
    expect(new Set(slices.flatMap(({ places }) => places.map((place) => REQUESTS[place].label)))).toEqual(
      new Set(['food']),
    );
    expect(await slicesOf(corpus, [true, true, true])).toEqual([]);
    expect(await slicesOf(corpusOf([]), [])).toEqual([]);
  });

  it('marks none for random errors', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const slices = await slicesOf(corpus, shuffled(failsOnWeather, seed));
        expect(slices.map(({ standsOut }) => standsOut)).not.toContain(true);
      }),
      FEW_RUNS,
    ));

  it('marks none for copies of one wrong row', async () => {
    const rows = [...REQUESTS, ...Array(30).fill(REQUESTS[0])];
    const [worst] = await slicesOf(
      corpusOf(rows),
      rows.map((row) => row === REQUESTS[0]),
    );
    expect(worst).toMatchObject({ wrong: 31, standsOut: false });
    expect(worst.lowestErrorRate).toBeLessThan(0.05);
  });

  it('clusters each version of the rows once, even after a cancelled call', async () => {
    const edited = corpusOf(REQUESTS);
    await expect(slicesOf(edited, failsOnWeather, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
    const slices = await slicesOf(edited, failsOnWeather);
    const products = vi.spyOn(registry.inference, 'largestProducts');
    expect(await slicesOf(edited, failsOnWeather)).toEqual(slices);
    expect(products).not.toHaveBeenCalled();
    products.mockRestore();
    edited.update({ name: 'rows.csv', examples: REQUESTS.slice(0, 40) });
    expect((await slicesOf(edited, failsOnWeather)).flatMap(({ places }) => places)).toHaveLength(40);
  });
});

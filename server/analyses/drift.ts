import { badInput, defined } from '../errors';
import type { DistinctRow } from '../models/distinctRows';
import { plainLabel } from '../models/labelNames';
import type { Scheduling } from '../models/model';
import { plural } from '../numbers';
import { chanceOfExcess, SIGNIFICANCE } from '../statistics';
import { shortName } from '../text/excerpts';
import { Random } from '../text/random';
import { inTurns } from '../turns';
import type { Corpus } from './corpus/corpus';
import { labelsOf, tallyOf, tokensOf } from './tallies';
import { twoSampleTest } from './twoSampleTest';

const MOST_ROWS = 2000;
const MIN_ROWS = 20;
/** The classifier, the words and the labels share one allowance for false alarms. */
const KINDS_OF_TEST = 3;
/** A word or a label in fewer rows is not tested, which spares the others a harsher correction. */
const MIN_ROWS_TO_TEST = 5;
const WORDS_A_FILE = 10;
const WORDS_IN_A_SENTENCE = 3;
const DEGREES = [
  { from: 0.9, phrase: 'are easy to tell apart' },
  { from: 0.65, phrase: 'differ clearly' },
];

type Both<T> = [T, T];

export interface Drift {
  /** How many distinct rows of each file were compared. */
  rows: [number, number];
  /** How many of those are in both. */
  sharedRows: number;
  /** Of a classifier scored on rows that it was not fitted to. 0.5 means alike. */
  auroc: number;
  /** For the classifier, the words and the labels together. */
  pValue: number;
  differs: boolean;
  /** Only significant ones, strongest first, with the share of each file's rows that have it. */
  words: { word: string; shares: [number, number] }[];
  /** Significant shifts, as shares of each file's labelled rows. */
  labels: { label: string; shares: [number, number] }[];
}

interface Sampled extends DistinctRow {
  vector: Float32Array;
  labels: string[];
}

/** Whether two files can be told apart, and by which words and labels. */
export async function driftBetween(
  first: Corpus,
  second: Corpus,
  { seed = 0, ...scheduling }: Scheduling & { seed?: number } = {},
): Promise<Drift> {
  const { signal } = scheduling;
  for (const { distinct, rows } of [first, second]) {
    if (distinct.size < MIN_ROWS)
      throw badInput(
        `${rows.name} has ${plural(distinct.size, 'different text')}. Drift needs ${MIN_ROWS} or more in each file.`,
      );
  }
  const samples = await Promise.all([sampleOf(first, seed, scheduling), sampleOf(second, seed, scheduling)]);
  const classifier = await twoSampleTest(...samples, { seed, signal });
  const words = await shiftsIn(samples, ({ text }) => tokensOf(text), signal);
  const labelled = samples.map((rows) => rows.filter(({ labels }) => labels.length > 0)) as Both<Sampled[]>;
  const spellings = new Map(
    [...labelled[1], ...labelled[0]]
      .flatMap(({ labels }) => labels)
      .map((label) => [plainLabel(label), label]),
  );
  const labels = await shiftsIn(labelled, (row) => row.labels.map(plainLabel), signal);

  const chances = [classifier.pValue, words[0]?.pValue ?? 1, labels[0]?.pValue ?? 1];
  const pValue = Math.min(1, Math.min(...chances) * KINDS_OF_TEST);
  const isSignificant = (shift: { pValue: number }) => shift.pValue * KINDS_OF_TEST < SIGNIFICANCE;
  const shown = [0, 0];
  const hasRoom = ({ shares }: { shares: Both<number> }) => {
    const side = commonerIn(shares);
    return (shown[side] = defined(shown[side]) + 1) <= WORDS_A_FILE;
  };
  const keys = new Set(samples[0].map(({ key }) => key));
  return {
    rows: [samples[0].length, samples[1].length],
    sharedRows: samples[1].filter(({ key }) => keys.has(key)).length,
    auroc: classifier.auroc,
    pValue,
    differs: pValue < SIGNIFICANCE,
    words: words
      .filter((shift) => isSignificant(shift) && hasRoom(shift))
      .map(({ thing, shares }) => ({ word: thing, shares })),
    labels: labels
      .filter(isSignificant)
      .map(({ thing, shares }) => ({ label: defined(spellings.get(thing)), shares })),
  };
}

export function describeDrift(
  { rows, auroc, differs, words, labels }: Drift,
  names: [string, string],
): string {
  const both = names.join(' and ');
  const figure = `AUROC ${auroc.toFixed(2)}, where 0.5 is alike`;
  if (!differs)
    return `${both} could not be told apart on ${rows[0].toLocaleString('en')} and ${plural(rows[1], 'row')} (${figure}).`;
  const fallback = labels.length > 0 && words.length === 0 ? 'differ in their labels' : 'differ slightly';
  const degree = DEGREES.find(({ from }) => auroc >= from)?.phrase ?? fallback;
  const signs = names.flatMap((name, side) => {
    const commoner = words.filter(({ shares }) => commonerIn(shares) === side).slice(0, WORDS_IN_A_SENTENCE);
    const quoted = commoner.map(({ word }) => `"${shortName(word)}"`).join(', ');
    return commoner.length > 0 ? `${name} has more of ${quoted}` : [];
  });
  if (labels.length > 0) signs.push(`${plural(labels.length, 'label has', 'labels have')} another share`);
  return `${both} ${degree} (${figure}).${signs.length > 0 ? ` ${signs.join('; ')}.` : ''}`;
}

function commonerIn([first, second]: Both<number>): number {
  return first > second ? 0 : 1;
}

async function sampleOf(corpus: Corpus, seed: number, scheduling: Scheduling): Promise<Sampled[]> {
  const { distinct, hasLabelLists } = corpus;
  const rows = new Random(seed, 'drift').sample([...distinct.values()], MOST_ROWS);
  const examples = rows.map(({ first }) => first);
  const vectors = await corpus.vectorsOf(examples, scheduling);
  return rows.map((row, index) => ({
    ...row,
    vector: defined(vectors[index]),
    labels: labelsOf(row, hasLabelLists),
  }));
}

/** Each thing's share of each file's rows, strongest shift first. The p-values allow for the number of things. */
async function shiftsIn(
  samples: Both<Sampled[]>,
  thingsOf: (row: Sampled) => Iterable<string>,
  signal?: AbortSignal,
) {
  const [first, second] = samples;
  if (first.length === 0 || second.length === 0) return [];
  const inFirst = await tallyOf(first, thingsOf, signal);
  const inBoth = await tallyOf(samples.flat(), thingsOf, signal);
  const tested = [...inBoth].filter(([, hits]) => hits >= MIN_ROWS_TO_TEST);
  const shifts: { thing: string; shares: Both<number>; pValue: number }[] = [];
  const test = ([thing, hits]: [string, number]) => {
    const own = inFirst.get(thing) ?? 0;
    const shares: Both<number> = [own / first.length, (hits - own) / second.length];
    const richer =
      commonerIn(shares) === 0
        ? { hits: own, rows: first.length }
        : { hits: hits - own, rows: second.length };
    const eitherWay = 2 * chanceOfExcess(richer, { hits, rows: first.length + second.length });
    shifts.push({ thing, shares, pValue: eitherWay * tested.length });
  };
  await inTurns(tested, test, signal);
  // The smallest p-values all round to zero.
  const gap = ({ shares }: (typeof shifts)[number]) => Math.abs(shares[0] - shares[1]);
  return shifts.sort((a, b) => a.pValue - b.pValue || gap(b) - gap(a));
}

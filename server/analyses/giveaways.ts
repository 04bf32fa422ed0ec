import { append } from '../collections';
import { defined } from '../errors';
import { inputOf, type Scheduling } from '../models/model';
import { shareInterval } from '../numbers';
import { chanceOfExcess, SIGNIFICANCE } from '../statistics';
import { inTurns } from '../turns';
import type { Corpus } from './corpus/corpus';
import { addTo, labelsOf, type Tally, tokensOf } from './tallies';

export const DEFAULT_GIVEAWAYS = 20;
/** A rarer word is not tested, which spares the others a harsher correction. */
const MIN_ROWS = 5;
/** To predict a label, a word must be right more often than not. */
const MIN_SHARE = 0.5;
/** It must also close this much of the gap between the usual share and certainty: in a large file, "the" is significant. */
const MIN_GAIN = 0.25;

export interface Giveaway {
  word: string;
  /** Which text of a pair has the word. */
  column?: string;
  label: string;
  /** Distinct rows with the word. */
  rows: number;
  /** Of those, the share with the label. */
  share: number;
  /** The label's share of the whole file. */
  usualShare: number;
  /** The share of the label's rows that have the word. */
  coverage: number;
}

/**
 * Words that predict a label on their own. Those that tell most about the labels of the most rows come first, as a
 * model gains most by leaning on them. Counts cannot tell an artefact from a word that names its label's topic.
 */
export async function giveawaysIn(
  corpus: Corpus,
  { count = DEFAULT_GIVEAWAYS, signal }: Scheduling & { count?: number } = {},
): Promise<Giveaway[]> {
  const { total, rowsByLabel, words } = await labelsByWord(corpus, signal);
  const tests = words.length * rowsByLabel.size;
  const found: { giveaway: Giveaway; weight: number }[] = [];
  const test = ({ labelsOfRows, ...word }: (typeof words)[number]) => {
    const rows = labelsOfRows.length;
    const hitsByLabel: Tally = new Map();
    for (const labels of labelsOfRows) addTo(hitsByLabel, labels);
    for (const [label, hits] of hitsByLabel) {
      const whole = { hits: defined(rowsByLabel.get(label)), rows: total };
      const share = hits / rows;
      const usualShare = whole.hits / total;
      if (share <= MIN_SHARE || share - usualShare < MIN_GAIN * (1 - usualShare)) continue;
      if (chanceOfExcess({ hits, rows }, whole) * tests >= SIGNIFICANCE) continue;
      const [leastShare] = shareInterval(hits, rows);
      found.push({
        giveaway: { ...word, label, rows, share, usualShare, coverage: hits / whole.hits },
        weight: rows * divergence(leastShare, usualShare),
      });
    }
  };
  await inTurns(words, test, signal);
  return found
    .sort((a, b) => b.weight - a.weight)
    .slice(0, count)
    .map(({ giveaway }) => giveaway);
}

/** The two texts of a pair are counted apart: "no" in a premise would hide what it gives away in a hypothesis. */
async function labelsByWord({ distinct, hasLabelLists }: Corpus, signal?: AbortSignal) {
  const byColumn = new Map<string | undefined, Map<string, string[][]>>();
  const rowsByLabel: Tally = new Map();
  let total = 0;
  await inTurns(
    distinct.values(),
    (row) => {
      const labels = labelsOf(row, hasLabelLists);
      if (labels.length === 0) return;
      total++;
      addTo(rowsByLabel, labels);
      const example = row.first;
      inputOf(example.text, example).forEach((text, side) => {
        const column = example.pair?.[side];
        const byWord = byColumn.get(column) ?? new Map<string, string[][]>();
        byColumn.set(column, byWord);
        for (const word of tokensOf(text)) append(byWord, word, labels);
      });
    },
    signal,
  );
  const words: { word: string; column?: string; labelsOfRows: string[][] }[] = [];
  for (const [column, byWord] of byColumn) {
    for (const [word, labelsOfRows] of byWord)
      if (labelsOfRows.length >= MIN_ROWS) words.push({ word, column, labelsOfRows });
  }
  return { total, rowsByLabel, words };
}

/** Kullback and Leibler's, between two shares that are neither 0 nor 1. */
function divergence(share: number, usual: number): number {
  return share * Math.log(share / usual) + (1 - share) * Math.log((1 - share) / (1 - usual));
}

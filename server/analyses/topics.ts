import { defined } from '../errors';
import { STOP_WORDS } from '../language/stopWords';
import type { DistinctRow } from '../models/distinctRows';
import type { Scheduling } from '../models/model';
import { dot } from '../numbers';
import { isLetter } from '../text/words';
import { inTurns } from '../turns';
import { clustersOf, joinNearest } from './corpus/clusters';
import type { Corpus } from './corpus/corpus';
import type { RowIndex } from './corpus/rowIndex';
import { type Tally, tallyOf, tokensOf } from './tallies';

const MOST_TOPICS = 100;
/** The rows of a smaller cluster join the nearest larger one. */
const MIN_ROWS = 8;
const WORDS_IN_A_NAME = 4;

/** A cluster of similar rows. */
export interface Topic {
  words: string[];
  /** The most typical first. */
  members: DistinctRow[];
}

const remembered = new WeakMap<object, Map<number, Promise<Topic[]>>>();

/** Worked out once for each version of the rows. Callers share the clustering, so only the indexing is cancelled. */
export async function topicsOf(corpus: Corpus, seed: number, scheduling: Scheduling): Promise<Topic[]> {
  const { distinct } = corpus;
  const bySeed = remembered.get(distinct) ?? new Map<number, Promise<Topic[]>>();
  remembered.set(distinct, bySeed);
  if (!bySeed.has(seed)) {
    const index = await corpus.index(scheduling);
    // Another caller may have started meanwhile.
    const topics = bySeed.get(seed) ?? findTopics(distinct, index, seed);
    bySeed.set(seed, topics);
    topics.catch(() => bySeed.delete(seed));
  }
  return defined(bySeed.get(seed));
}

async function findTopics(
  distinct: Map<string, DistinctRow>,
  { entries, inference }: RowIndex,
  seed: number,
): Promise<Topic[]> {
  const points: { row: DistinctRow; vector: Float32Array; typicality: number }[] = [];
  await inTurns(distinct.values(), (row) => {
    // The index lacks a row only if an edit has removed it since.
    const vector = entries.get(row.key)?.vector;
    if (vector) points.push({ row, vector, typicality: 0 });
  });
  if (points.length === 0) return [];
  const count = Math.min(MOST_TOPICS, Math.ceil(Math.sqrt(points.length / 2)));
  const all = await clustersOf(points, count, { seed, inference });
  const least = Math.min(MIN_ROWS, Math.max(...all.map(({ members }) => members.length)));
  const clusters = all.filter(({ members }) => members.length >= least);
  const strays = all.flatMap(({ members }) => (members.length < least ? members : []));
  await joinNearest(strays, clusters, { inference });

  const wordsOf = ({ row }: (typeof points)[number]) => tokensOf(row.text);
  const inFile = await tallyOf(points, wordsOf);
  const topics: Topic[] = [];
  for (const { members, vector } of clusters) {
    await inTurns(members, (member) => (member.typicality = dot(member.vector, vector)));
    topics.push({
      words: namesFor(await tallyOf(members, wordsOf), inFile, members.length / points.length),
      members: members.sort((a, b) => b.typicality - a.typicality).map(({ row }) => row),
    });
  }
  return topics;
}

/** Words that are both common in a cluster and rare outside it. */
function namesFor(inCluster: Tally, inFile: Tally, shareOfFile: number): string[] {
  return [...inCluster]
    .filter(([word, rows]) => rows > 1 && isLetter(word) && !STOP_WORDS.has(word))
    .map(([word, rows]) => ({
      word,
      weight: rows * Math.log(rows / defined(inFile.get(word)) / shareOfFile),
    }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, WORDS_IN_A_NAME)
    .map(({ word }) => word);
}

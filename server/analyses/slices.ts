import { defined } from '../errors';
import type { Scheduling } from '../models/model';
import { shareInterval, sum } from '../numbers';
import { chanceOfExcess, SIGNIFICANCE } from '../statistics';
import { inTurns } from '../turns';
import type { Corpus } from './corpus/corpus';
import { type Topic, topicsOf } from './topics';

/** With fewer judged texts, an error rate says too little to be ranked. */
export const MIN_SLICE_TEXTS = 5;
const EXAMPLES = 3;

export interface Slice {
  /** Those that name it. There may be none. */
  words: string[];
  /** Judged rows, copies included. */
  rows: number;
  wrong: number;
  errorRate: number;
  /** The lower end of a 95% interval. */
  lowestErrorRate: number;
  /** Worse than the rest of the file, allowing for the number of slices. */
  standsOut: boolean;
  /** A few, typical wrong ones first. `place` is an index in `corpus.rows.examples`. */
  examples: { place: number; text: string; isWrong: boolean }[];
  /** Of the judged rows, in order. */
  places: number[];
}

/** Clusters of similar rows, the highest error rate first. `isWrong` goes by place, and is undefined where not judged. */
export async function slicesOf(
  corpus: Corpus,
  isWrong: readonly (boolean | undefined)[],
  { seed = 0, count = Infinity, ...scheduling }: Scheduling & { seed?: number; count?: number } = {},
): Promise<Slice[]> {
  const topics = await topicsOf(corpus, seed, scheduling);
  const judged: ReturnType<typeof judgedPartOf>[] = [];
  await inTurns(topics, (topic) => judged.push(judgedPartOf(topic, isWrong)), scheduling.signal);
  const whole = {
    hits: sum(judged.map(({ texts }) => texts.hits)),
    rows: sum(judged.map(({ texts }) => texts.rows)),
  };
  const ranked = judged.filter(({ texts }) => texts.rows >= MIN_SLICE_TEXTS);
  return ranked
    .map(({ words, places, texts, examples }): Slice => {
      const wrong = places.filter((place) => isWrong[place]).length;
      const errorRate = wrong / places.length;
      return {
        words,
        rows: places.length,
        wrong,
        errorRate,
        lowestErrorRate: Math.min(errorRate, shareInterval(texts.hits, texts.rows)[0]),
        standsOut: chanceOfExcess(texts, whole) * ranked.length < SIGNIFICANCE,
        examples,
        places,
      };
    })
    .sort((a, b) => b.errorRate - a.errorRate || b.rows - a.rows)
    .slice(0, count);
}

/** `texts` counts each text once, since copies of one unlucky row are no more evidence than the row. */
function judgedPartOf({ words, members }: Topic, isWrong: readonly (boolean | undefined)[]) {
  const places: number[] = [];
  const verdicts: Slice['examples'] = [];
  for (const { copies, text } of members) {
    const start = places.length;
    for (const copy of copies)
      for (const place of copy.places) if (isWrong[place] !== undefined) places.push(place);
    const place = places[start];
    if (place !== undefined) verdicts.push({ place, text, isWrong: defined(isWrong[place]) });
  }
  const wrong = verdicts.filter((verdict) => verdict.isWrong);
  return {
    words,
    places: places.sort((a, b) => a - b),
    texts: { hits: wrong.length, rows: verdicts.length },
    examples: [...wrong, ...verdicts.filter((verdict) => !verdict.isWrong)].slice(0, EXAMPLES),
  };
}

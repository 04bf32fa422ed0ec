import { defined } from '../../errors';
import type { Corpus } from './corpus';
import type { Near } from './nearest';
import type { Entry } from './rowIndex';

/** A row near another text, as it is shown. */
export interface Neighbour {
  text: string;
  label: string | null;
  /** The cosine of their sentence vectors. */
  similarity: number;
  /** Such as `train.csv:12`. */
  place: string;
  /** Its place among the examples of its file. */
  index: number;
}

export function neighbourOf(corpus: Corpus, { item, similarity }: Near<Entry>): Neighbour {
  const index = defined(item.copies[0]?.places[0]);
  return {
    text: item.text,
    label: item.copies.flatMap(({ label }) => label ?? []).join(' or ') || null,
    similarity: Math.min(1, similarity),
    place: corpus.placeOf(index),
    index,
  };
}

import { defined } from '../../errors';
import { partnerOf } from '../../models/model';
import type { Corpus } from './corpus';
import type { Near } from './nearest';
import type { Entry } from './rowIndex';

/** A row near another text, as it is shown. */
export interface Neighbour {
  text: string;
  /** The other text of a pair. */
  pairedWith?: string;
  label: string | null;
  /** The cosine of their sentence vectors. */
  similarity: number;
  /** Such as `train.csv:12`. */
  place: string;
  /** From 1, where the rows are a file's. */
  line?: number;
  /** Its place among the examples of its file. */
  index: number;
}

export function neighbourOf(corpus: Corpus, { item, similarity }: Near<Entry>): Neighbour {
  const index = defined(item.copies[0]?.places[0]);
  const pairedWith = partnerOf(item.first)?.text;
  return {
    text: item.first.text,
    ...(pairedWith !== undefined && { pairedWith }),
    label: item.copies.flatMap(({ label }) => label ?? []).join(' or ') || null,
    similarity: Math.min(1, similarity),
    place: corpus.placeOf(index),
    line: corpus.lineOf(index),
    index,
  };
}

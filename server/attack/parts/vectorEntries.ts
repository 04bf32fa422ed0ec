import { type Reading, readingsOf } from '../../language/inflection';
import type { WordVectors } from '../../language/vectors/wordVectors';
import type { Setting } from '../parts';
import { perSearch } from './memory';

/** A word in a table of vectors. It has a reading if it stands for an inflected form. */
export interface VectorEntry {
  key: string;
  vector: Float32Array;
  reading?: Reading;
}

const tables = perSearch<Promise<WordVectors>>();

/** Asked for once, since each asking looks at the user's file. */
export function vectorsOf(setting: Setting): Promise<WordVectors> {
  return tables(setting, '', () => setting.language.vectors(setting.vectors));
}

/** Flipword's own vectors are of lemmas, so there an inflected word goes by its lemmas too. */
export function entriesOf(word: string, vectors: WordVectors, setting: Setting): VectorEntry[] {
  const own = word.toLowerCase().normalize();
  const readings = setting.vectors === undefined ? readingsOf(own).filter(({ lemma }) => lemma !== own) : [];
  return [{ key: own }, ...readings.map((reading) => ({ key: reading.lemma, reading }))].flatMap((entry) => {
    const vector = vectors.of(entry.key);
    return vector ? { ...entry, vector } : [];
  });
}

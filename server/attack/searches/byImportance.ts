import { defined } from '../../errors';
import type { Searching, SearchSpace, Trial } from '../parts';
import { bestOf } from './best';

/** Ranks the words once, by hiding each behind [UNK], then keeps each word's best edit if it helps. */
export function* greedyByImportance(space: SearchSpace, original: Trial): Searching {
  const probes = yield space.words.map((word) => space.probe([word], '[UNK]'));
  const ranked = space.words
    .map((word, index) => ({ word, importance: defined(probes[index]).score }))
    .sort((a, b) => b.importance - a.importance);

  let current = original;
  for (const { word } of ranked) {
    const trials: Trial[] = yield space.extend(current, space.editsOf(word));
    if (trials.some(({ met }) => met)) return;
    current = bestOf([current, ...trials]) ?? current;
  }
}

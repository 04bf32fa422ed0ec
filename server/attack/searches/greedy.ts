import { isEdited } from '../../text/edits';
import type { Searching, SearchSpace, Trial } from '../parts';
import { bestOf } from './best';

/** Tries every edit of every word, and goes on from the best, even if it is worse than the last. */
export function* greedy(space: SearchSpace, original: Trial): Searching {
  for (let current: Trial | undefined = original; current && current.edits.length < space.maxEdits;) {
    const base: Trial = current;
    const untouched = space.words.filter((word) => !isEdited(base, word));
    const trials: Trial[] = yield untouched.flatMap((word) => space.extend(base, space.editsOf(word)));
    if (trials.some(({ met }) => met)) return;
    current = bestOf(trials);
  }
}

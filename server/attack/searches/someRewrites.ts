import type { Edit } from '../../text/edits';
import type { AsyncSearching, SearchSpace, Trial } from '../parts';

export const MAX_REWRITES = 40;

/** A seeded sample, since a long text has too many to try. */
export async function someRewrites(space: SearchSpace): Promise<Edit[]> {
  return space.random.shuffled(await space.rewrites()).slice(0, MAX_REWRITES);
}

export async function* eachRewrite(space: SearchSpace, original: Trial): AsyncSearching {
  yield space.extend(original, await someRewrites(space));
}

export async function* eachParaphrase(space: SearchSpace): AsyncSearching {
  yield await space.paraphrases();
}

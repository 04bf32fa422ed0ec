import { defined } from '../../errors';
import { sigmoid } from '../../numbers';
import type { Word } from '../../text/words';
import { gradientImportance } from '../gradients';
import type { AsyncSearching, Search, Searching, SearchSpace, Trial } from '../parts';
import { bestOf } from './best';
import { trialsByWord } from './steps';

/** The words to edit, most important first. */
export type Ranking = (
  space: SearchSpace,
  original: Trial,
) => Searching<Word[]> | AsyncSearching<Word[]> | Promise<Word[]>;

const UNKNOWN = '[UNK]';

/** Ranks the words once, then keeps each word's best edit if it helps. */
export function byImportance(rank: Ranking): Search {
  return async function* (space, original) {
    const ranking = rank(space, original);
    let current = original;
    for (const word of ranking instanceof Promise ? await ranking : yield* ranking)
      current = bestOf([current, ...(yield await space.variantsAt(word, current))]) ?? current;
  };
}

export const byDeleting: Ranking = (space) => byProbing(space, '');
export const byUnknown: Ranking = (space) => byProbing(space, UNKNOWN);
export const byGradient: Ranking = async ({ words, setting }) =>
  heaviestFirst(words, await gradientImportance(words, setting));

function* byProbing(space: SearchSpace, replacement: string): Searching<Word[]> {
  const probes = yield space.words.map((word) => space.probe([word], replacement));
  return heaviestFirst(
    space.words,
    probes.map(({ score }) => score),
  );
}

/**
 * PWWS: by how much a word matters, times what its best edit gains. As in the paper, those best edits are then added
 * in turn. Only if that fails does the search go on to choose each word's edit anew.
 */
export const bySaliency: Ranking = async function* (space, original) {
  const { words } = space;
  const saliencies = (yield words.map((word) => space.probe([word], UNKNOWN))).map(({ score }) => score);
  const saliencyOf = new Map(words.map((word, index) => [word, defined(saliencies[index])]));
  // A flip ends the search, and is likeliest where the word matters most.
  const salient = heaviestFirst(words, saliencies);
  const sites = (yield* trialsByWord(space, original, salient, 1)).flatMap((trials, index) => {
    const [word, best] = [defined(salient[index]), bestOf(trials)];
    return best ? [{ word, best }] : [];
  });
  const ranked = heaviestFirst(
    sites,
    sites.map(
      ({ word, best }) =>
        Math.exp(sigmoid(defined(saliencyOf.get(word)))) * (sigmoid(best.score) - sigmoid(original.score)),
    ),
  );

  let current = original;
  for (const { best } of ranked) {
    const variant = await space.assemble([...current.edits, ...best.edits]);
    if (variant) current = bestOf([current, ...(yield [variant])]) ?? current;
  }
  return ranked.map(({ word }) => word);
};

export function heaviestFirst<T>(items: readonly T[], weights: readonly number[]): T[] {
  return items
    .map((item, index) => ({ item, weight: defined(weights[index]) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ item }) => item);
}

import type { Search, Trial } from '../parts';
import { byScore } from './best';
import { PIECE, trialsByWord } from './steps';

/** Where candidates cost nothing, a sentence's all go in one batch, so that the strongest flip is the one reported. */
const CHEAP_PIECE = 2048;

/** Tries every edit of every word, and goes on from the best `width`, even if they are worse than the last. */
export function beam(width: number): Search {
  return async function* (space, original) {
    const followed = new Set<string>();
    for (let bases = [original]; bases.length > 0;) {
      const lists: Trial[][] = [];
      for (const base of bases)
        lists.push(...(yield* trialsByWord(space, base, space.words, space.isCheap ? CHEAP_PIECE : PIECE)));
      let room = width;
      bases = lists
        .flat()
        .sort(byScore)
        .filter(({ text }) => !followed.has(text) && room-- > 0 && followed.add(text));
    }
  };
}

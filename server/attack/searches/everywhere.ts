import type { Variant } from '../../text/edits';
import type { Search } from '../parts';

/** Noise, and no search: a random edit of each word in turn, as far as the rules allow. It asks only for the outcome. */
export function everywhere(draws: number): Search {
  return async function* (space, original) {
    const { random } = space;
    for (let draw = 0; draw < draws; draw++) {
      let variant: Variant = original;
      for (const word of random.shuffled(space.words)) {
        const variants = await space.variantsAt(word, variant);
        if (variants.length > 0) variant = random.pick(variants);
      }
      yield [variant];
    }
  };
}

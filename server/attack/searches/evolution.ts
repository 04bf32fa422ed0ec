import { defined } from '../../errors';
import { indexOfLargest } from '../../numbers';
import type { Edit, Variant } from '../../text/edits';
import type { Word } from '../../text/words';
import type { Search } from '../parts';

const CROSSOVER_RATE = 0.7;
/** The most edits of a member, where the recipe sets no limit. */
const MAX_EDITS = 16;

/** Differential evolution (best/1/bin). A member has two numbers from 0 to 1 for each edit: which word, and which edit of it. */
export function differentialEvolution({
  population,
  rounds,
}: {
  population: number;
  rounds: number;
}): Search {
  return async function* (space, original) {
    const { random, words } = space;
    const length = 2 * Math.min(space.maxEdits, words.length, MAX_EDITS);
    const known = new Map<Word, Edit[]>();
    const at = <T>(items: readonly T[], gene = 0) => items[Math.floor(gene * items.length)];
    /** An edit that would break a rule is left out. */
    const decoded = async (genomes: number[][]) => {
      const variants: Variant[] = [];
      for (const genes of genomes) {
        let variant: Variant = original;
        for (let first = 0; first < length; first += 2) {
          const word = defined(at(words, genes[first]));
          if (!known.has(word)) known.set(word, await space.editsAt(word, original));
          const edit = at(defined(known.get(word)), genes[first + 1]);
          variant = (edit && (await space.assemble([...variant.edits, edit]))) ?? variant;
        }
        variants.push(variant);
      }
      return variants;
    };

    const genomes = Array.from({ length: population }, () => Array.from({ length }, () => random.fraction()));
    const scores = (yield await decoded(genomes)).map(({ score }) => score);
    for (let round = 0; round < rounds; round++) {
      const best = defined(genomes[indexOfLargest(scores)]);
      const scale = 0.5 + random.fraction() / 2;
      const rivals = genomes.map((genes) => {
        const [one, other] = random.shuffled(genomes);
        const forced = Math.floor(random.fraction() * length);
        return genes.map((gene, index) => {
          if (index !== forced && random.fraction() >= CROSSOVER_RATE) return gene;
          const moved = defined(best[index]) + scale * (defined(one?.[index]) - defined(other?.[index]));
          return moved >= 0 && moved < 1 ? moved : random.fraction();
        });
      });
      for (const [index, { score }] of (yield await decoded(rivals)).entries()) {
        if (score >= defined(scores[index]))
          [genomes[index], scores[index]] = [defined(rivals[index]), score];
      }
    }
  };
}

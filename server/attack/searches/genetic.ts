import { chunked } from '../../collections';
import { defined } from '../../errors';
import type { Word } from '../../text/words';
import type { AsyncSearching, Search, SearchSpace, Trial } from '../parts';
import { bestOf } from './best';
import { mixOf, trialsByWord, trialsOfEach } from './steps';

/** The fittest of a generation is e^(1 / TEMPERATURE) times as likely to be a parent as the least fit. */
const TEMPERATURE = 0.3;
/** How many words a mutation tries before it leaves a member as it is. */
const MUTATION_TRIES = 8;
const MEMBERS_A_BATCH = 6;

export interface GeneticOptions {
  population: number;
  rounds: number;
  /** `improved` (Wang et al.) starts with a member for each word, and crosses two members at one cut. */
  form: 'alzantot' | 'improved';
}

/** Each generation keeps its best member. The others are mutated children of two parents. */
export function genetic({ population, rounds, form }: GeneticOptions): Search {
  return async function* (space, original) {
    const { random, words } = space;
    const mutated = mutating(space);
    let members =
      form === 'improved'
        ? (yield* trialsByWord(space, original, random.sample(words, population))).flatMap(
            (trials) => bestOf(trials) ?? [],
          )
        : yield* mutated(Array.from({ length: population }, () => original));
    const crossover = () => {
      if (form === 'alzantot') return () => random.fraction() < 0.5;
      const cut = random.pick(words).start;
      return ({ start }: { start: number }) => start >= cut;
    };

    for (let round = 0; round < rounds && members.length > 0 && words.length > 0; round++) {
      const parents = members;
      const elite = defined(bestOf(parents));
      const range = elite.score - Math.min(...parents.map(({ score }) => score)) || 1;
      const parent = () =>
        random.pickWeighted(parents, ({ score }) => Math.exp((score - elite.score) / range / TEMPERATURE));
      const children = [];
      while (children.length < parents.length - 1)
        children.push(await mixOf(space, parent(), parent(), crossover));
      members = [elite, ...(yield* mutated(yield children))];
    }
  };
}

/** Gives each member the best edit, if it helps, of a word drawn by how many edits it has. */
function mutating(space: SearchSpace) {
  // A word's edits are made only once it is drawn. Until then it counts as one of the richest.
  const counts = new Map<Word, number>();
  let most = 1;
  const variantsAt = async (word: Word, base: Trial) => {
    const variants = await space.variantsAt(word, base);
    if (variants.length > 0 || base.edits.length === 0) counts.set(word, variants.length);
    most = Math.max(most, variants.length);
    return variants;
  };

  return async function* (members: Trial[]): AsyncSearching<Trial[]> {
    const mutants = members.map((trial) => ({ trial, tried: new Set<Word>(), isDone: false }));
    for (const batch of chunked(mutants, MEMBERS_A_BATCH)) {
      for (let tries = 0; tries < MUTATION_TRIES; tries++) {
        const lists = [];
        for (const { trial, tried, isDone } of batch) {
          const open = isDone ? [] : space.words.filter((word) => !tried.has(word) && counts.get(word) !== 0);
          const word = open[0] && space.random.pickWeighted(open, (each) => counts.get(each) ?? most);
          if (word) tried.add(word);
          lists.push(word ? await variantsAt(word, trial) : []);
        }
        for (const [index, trials] of (yield* trialsOfEach(lists)).entries()) {
          const mutant = defined(batch[index]);
          const best = defined(bestOf([mutant.trial, ...trials]));
          if (best !== mutant.trial) Object.assign(mutant, { trial: best, isDone: true });
        }
      }
    }
    return mutants.map(({ trial }) => trial);
  };
}

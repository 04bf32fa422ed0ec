import { defined } from '../../errors';
import { logSumExp, mean, sigmoid } from '../../numbers';
import type { Edit, Variant } from '../../text/edits';
import type { Random } from '../../text/random';
import type { AsyncSearching, Search, SearchSpace, Trial } from '../parts';
import { bestOf, byScore } from './best';
import { heaviestFirst } from './byImportance';
import { mixOf, trialsByWord } from './steps';

/** Inertia and the pull of a particle's own best fall from HIGH to LOW, and the pull of the swarm's best rises. */
const HIGH = 0.8;
const LOW = 0.2;
const MAX_SPEED = 3;
/** LEAP's inertia for a particle that is no worse than the average. */
const LEAPING_INERTIA = [0.5, 0.8] as const;
/** Mantegna's scale for a Lévy flight whose exponent is 1.5. */
const LEVY = { exponent: 1.5, scale: 0.6966 };

export interface SwarmOptions {
  population: number;
  rounds: number;
  /** `leap` (Xiao et al.) starts with Lévy flights, adapts each particle's inertia, and mutates greedily. */
  form: 'zang' | 'leap';
}

interface Particle {
  place: Trial;
  best: Trial;
  /** One for each word that may be edited. */
  speeds: number[];
}

/** Particles take words from their own best place and from the swarm's, and then mutate. */
export function swarm({ population, rounds, form }: SwarmOptions): Search {
  const isLeap = form === 'leap';
  return async function* (space, original) {
    const { random, words, setting } = space;
    const neighboursOf = neighbourhoods(space);
    const drawn = (base: Trial, neighbours: Trial[]) =>
      random.pickWeighted(neighbours, ({ score }) => Math.max(0, score - base.score));
    const firsts = yield* neighboursOf(original);
    if (firsts.length === 0) return;

    const particles = Array.from({ length: population }, (): Particle => {
      const place = drawn(original, firsts);
      const speed =
        isLeap && random.fraction() < 0.5
          ? levyBetween(random, -MAX_SPEED, MAX_SPEED)
          : MAX_SPEED * (2 * random.fraction() - 1);
      return { place, best: place, speeds: words.map(() => speed) };
    });
    const indexAt = new Map(words.map(({ start }, index) => [start, index]));

    for (let round = 0; round < rounds; round++) {
      const leader = defined(bestOf(particles.map(({ best }) => best)));
      const falling = HIGH - ((HIGH - LOW) * round) / rounds;
      const scores = particles.map(({ place }) => place.score);
      const moved: Variant[] = [];
      for (const particle of particles) {
        const { place, best } = particle;
        const inertia = isLeap ? adaptedInertia(random, place.score, scores) : falling;
        const [toOwn, toLeader] = [pullOf(place, best), pullOf(place, leader)];
        particle.speeds = particle.speeds.map((speed, index) => {
          const { start } = defined(words[index]);
          return inertia * speed + (1 - inertia) * (toOwn(start) + toLeader(start));
        });
        const total = logSumExp(particle.speeds);
        const turns = ({ start }: Edit) => {
          const speed = particle.speeds[indexAt.get(start) ?? -1] ?? 0;
          return random.fraction() < (isLeap ? Math.exp(speed - total) : sigmoid(speed));
        };
        let variant: Variant = place;
        if (random.fraction() < falling) variant = await mixOf(space, variant, best, () => turns);
        if (random.fraction() < HIGH + LOW - falling)
          variant = await mixOf(space, variant, leader, () => turns);
        moved.push(variant);
      }
      for (const [index, trial] of (yield moved).entries()) defined(particles[index]).place = trial;

      // The fittest go first, since a flip ends the search.
      for (const particle of particles.toSorted((a, b) => byScore(a.place, b.place))) {
        const { place, best } = particle;
        const changed = placesApart(place, isLeap ? best : original).size / setting.words.length;
        const neighbours = random.fraction() < 1 - 2 * changed ? yield* neighboursOf(place) : [];
        if (neighbours.length > 0)
          particle.place = isLeap ? defined(bestOf(neighbours)) : drawn(place, neighbours);
        particle.best = defined(bestOf([best, place, particle.place]));
      }
    }
  };
}

/** For a variant, the best further edit at each word. */
function neighbourhoods(space: SearchSpace) {
  const known = new Map<string, Trial[]>();
  let { words } = space;
  return async function* (base: Trial): AsyncSearching<Trial[]> {
    if (!known.has(base.text)) {
      const bests = (yield* trialsByWord(space, base, words)).map(bestOf);
      // The words that did most for the original are the likeliest to flip later ones.
      if (known.size === 0)
        words = heaviestFirst(
          words,
          bests.map((best) => best?.score ?? -Number.MAX_VALUE),
        );
      known.set(
        base.text,
        bests.filter((best) => !!best),
      );
    }
    return defined(known.get(base.text));
  };
}

/** The starts of the words that two variants have differently. */
function placesApart(a: Variant, b: Variant): Set<number> {
  const alone = (own: Variant, other: Variant) =>
    own.edits.filter(
      ({ start, replacement }) =>
        !other.edits.some((edit) => edit.start === start && edit.replacement === replacement),
    );
  return new Set([...alone(a, b), ...alone(b, a)].map(({ start }) => start));
}

function pullOf(from: Variant, to: Variant): (start: number) => number {
  const apart = placesApart(from, to);
  return (start) => (apart.has(start) ? MAX_SPEED : -MAX_SPEED);
}

function adaptedInertia(random: Random, score: number, scores: number[]): number {
  const [least, average] = [Math.min(...scores), mean(scores)];
  return score < average
    ? LOW + ((HIGH - LOW) * (score - least)) / (average - least)
    : levyBetween(random, ...LEAPING_INERTIA);
}

function levyBetween(random: Random, least: number, most: number): number {
  const normal = () =>
    Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction());
  for (;;) {
    const step = (LEVY.scale * normal()) / Math.abs(normal()) ** (1 / LEVY.exponent);
    if (step >= least && step <= most) return step;
  }
}

import { createHash } from 'node:crypto';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { skipN } from 'pure-rand/utils/skipN';
import { defined } from '../errors';
import { sum } from '../numbers';

/** The generator's first outputs still resemble its seed. */
const WARM_UP_DRAWS = 8;

/** A random stream that depends only on the user's seed and one text. */
export class Random {
  private readonly generator;

  constructor(seed: number, text: string) {
    this.generator = xoroshiro128plus(createHash('sha256').update(`${seed} ${text}`).digest().readInt32LE());
    skipN(this.generator, WARM_UP_DRAWS);
  }

  pick<T>(items: readonly T[]): T {
    return defined(items[uniformInt(this.generator, 0, items.length - 1)]);
  }

  /** Each as likely as its weight, or all alike if none has any. */
  pickWeighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    const weights = items.map(weightOf);
    let left = this.fraction() * sum(weights);
    return items[weights.findIndex((weight) => (left -= weight) < 0)] ?? this.pick(items);
  }

  /** From 0 up to 1. */
  fraction(): number {
    return (this.generator.next() >>> 0) / 2 ** 32;
  }

  /** Up to `count` of the items, in their order. It takes linear time, unlike a shuffle. */
  sample<T>(items: readonly T[], count: number): T[] {
    let wanted = count;
    return items.filter((_, index) => this.fraction() * (items.length - index) < wanted && wanted-- > 0);
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, place: this.generator.next() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}

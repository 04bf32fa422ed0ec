import { append } from '../collections';
import { defined } from '../errors';
import { addScaled, dot, sigmoid } from '../numbers';
import { rankTest, type Scored } from '../statistics';
import { Random } from '../text/random';
import { inTurns } from '../turns';

const BLOCKS = 10;
/** Set on CLINC150 against BANKING77, whole and mixed in. Slower misses much of a plain difference. */
const LEARNING_RATE = 0.4;
/** The intercept has only to follow the weights, and would jitter at their rate. */
const INTERCEPT_RATE = 0.1;

interface Keyed {
  key: string;
  vector: Float32Array;
}

interface Point extends Keyed {
  isPositive: boolean;
}

/**
 * How well logistic regression tells two samples apart. Each block is scored by a fit to the blocks before it. In
 * ordinary cross-validation the folds are fitted to one another, and agree by chance too often for a rank test.
 */
export async function twoSampleTest(
  first: readonly Keyed[],
  second: readonly Keyed[],
  { seed, signal }: { seed: number; signal?: AbortSignal },
): Promise<{ auroc: number; pValue: number }> {
  const random = new Random(seed, 'blocks');
  const weights = new Float32Array(defined(first[0]).vector.length);
  let intercept = 0;
  const learn = ({ vector, isPositive }: Point) => {
    const balance = Math.min(first.length, second.length) / (isPositive ? second : first).length;
    const step = LEARNING_RATE * balance * (Number(isPositive) - sigmoid(dot(weights, vector) + intercept));
    addScaled(weights, vector, step);
    intercept += step * INTERCEPT_RATE;
  };

  const points = [first, second].flatMap((sample, side) =>
    sample.map(({ key, vector }) => ({ key, vector, isPositive: side === 1 })),
  );
  const scored: Scored[][] = [];
  const seen: Point[] = [];
  for (const block of blocksOf(points, random)) {
    if (seen.length > 0) {
      await inTurns(random.shuffled(seen), learn, signal);
      scored.push(block.map(({ vector, isPositive }) => ({ score: dot(weights, vector), isPositive })));
    }
    seen.push(...block);
  }
  return rankTest(scored);
}

/** Each sample is dealt evenly. A text in both stays in one block, or its twin would mislead the classifier. */
function blocksOf(points: Point[], random: Random): Point[][] {
  const byKey = new Map<string, Point[]>();
  for (const point of points) append(byKey, point.key, point);
  const blocks = Array.from({ length: BLOCKS }, (): Point[] => []);
  const dealt = new Map<string, number>();
  for (const twins of random.shuffled([...byKey.values()])) {
    const sides = twins.map(({ isPositive }) => isPositive).join();
    const turn = dealt.get(sides) ?? 0;
    dealt.set(sides, turn + 1);
    defined(blocks[turn % BLOCKS]).push(...twins);
  }
  return blocks;
}

import { figuresOf } from '../server/workspace/gate/figures';
import { judgeFigures, type Limits } from '../server/workspace/gate/verdict';
import { Random } from '../server/text/random';

const VARIANTS = 8;
export const ACCURACY = 0.85;

interface Retraining {
  rows: number;
  labels?: number;
  churn?: number;
  dropOf?: (label: number) => number;
  limits?: Limits;
  runs: number;
}

/**
 * The share of simulated retrainings that the gate fails. A row is easy or hard for both models, but `churn` of them
 * are drawn again for the second, which then loses `dropOf(label)` of its accuracy. A row's variants mostly share its fate.
 */
export function failureRate({
  rows,
  labels = 2,
  churn = 0.3,
  dropOf = () => 0,
  limits,
  runs,
}: Retraining): number {
  const random = new Random(0, JSON.stringify([rows, labels, churn]));
  const resultOf = (isRight: boolean) => {
    const chance = isRight ? 0.93 : 0.15;
    let right = 0;
    for (let variant = 0; variant < VARIANTS; variant++) right += Number(random.fraction() < chance);
    return { clean: Number(isRight), perturbed: right / VARIANTS };
  };
  const pairOf = (_: unknown, row: number) => {
    const label = row % labels;
    const before = resultOf(random.fraction() < ACCURACY);
    const retrained = random.fraction() < churn ? resultOf(random.fraction() < ACCURACY) : before;
    const drop = dropOf(label);
    const isLost = random.fraction() < drop / ACCURACY;
    const isGained = random.fraction() < -drop / (1 - ACCURACY);
    return { labels: [String(label)], before, after: isLost || isGained ? resultOf(isGained) : retrained };
  };
  let failures = 0;
  for (let run = 0; run < runs; run++) {
    const figures = figuresOf(Array.from({ length: rows }, pairOf), ['clean', 'perturbed']);
    failures += Number(judgeFigures(figures, limits).figures.some(({ outcome }) => outcome === 'fell'));
  }
  return failures / runs;
}

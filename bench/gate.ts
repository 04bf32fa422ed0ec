// How often the gate fails a simulated retraining, by the size of the suite and of the drop.
import { precisePercent } from '../server/numbers';
import { ACCURACY, failureRate } from './retraining';

const RUNS = 1000;
const CHANGES = {
  'no worse': {},
  'no worse, 10 labels': { labels: 10 },
  '2 points': { dropOf: () => 0.02 },
  '5 points': { dropOf: () => 0.05 },
  '10 points': { dropOf: () => 0.1 },
  'one of 10 labels lost': { labels: 10, dropOf: (label: number) => (label === 0 ? ACCURACY : -0.1) },
};

console.table(
  [30, 100, 300, 1000].map((rows) => ({
    rows,
    ...Object.fromEntries(
      Object.entries(CHANGES).map(([name, change]) => [
        name,
        precisePercent(failureRate({ rows, runs: RUNS, ...change })),
      ]),
    ),
  })),
);

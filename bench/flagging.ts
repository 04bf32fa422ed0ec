import path from 'node:path';
import { scale } from './flags/scale';
import type { Bench } from './flags/scoring';
import { mislabelled, ood } from './flags/strangers';
import { evasion, malformed, unnatural } from './flags/tampering';
import { commandFor, runParts } from './parts';

const part = (run: (bench: Bench) => Promise<void>) => (scratch: string) =>
  run({ scratch, inData: (file) => path.join(options.data, file) });

const PARTS: Record<string, (scratch: string) => Promise<void>> = {
  ood: part(ood),
  malformed: part(malformed),
  unnatural: part(unnatural),
  mislabelled: part(mislabelled),
  evasion: part((bench) => evasion(bench, options.rows)),
  scale: part((bench) => scale(bench, [15_000, options.mostRows])),
};

const options = commandFor('bench:flags', 'the flags', PARTS)
  .option('--rows <n>', 'how many rows to attack', Number, 60)
  .option('--most-rows <n>', 'the size of the larger index', Number, 150_000)
  .parse()
  .opts();

runParts(PARTS, options);

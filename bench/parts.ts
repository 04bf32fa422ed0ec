import { mkdirSync } from 'node:fs';
import { Command, Option } from '@commander-js/extra-typings';
import { runBenchmark } from './report';

type Parts = Record<string, (scratch: string) => Promise<void>>;

/** The options of a benchmark whose parts can be run on their own. */
export function commandFor(script: string, subject: string, parts: Parts) {
  return new Command(`npm run ${script} --`)
    .description(`Measures ${subject}. Run nothing else meanwhile.`)
    .option('--data <folder>', 'the benchmark data', '../shared/data')
    .addOption(new Option('--only <parts...>', 'run just these').choices(Object.keys(parts)))
    .option('--out <folder>', "where each attack's top variants go, for a blind reading", 'test-results');
}

export function runParts(parts: Parts, { only, out }: { only?: string[]; out: string }): void {
  runBenchmark(async (scratch) => {
    mkdirSync(out, { recursive: true });
    for (const name of only ?? Object.keys(parts)) await parts[name]?.(scratch);
  });
}

// Fits CALIBRATION of server/analyses/flags/malformed.ts on training rows and slips made here, and prints it.
import path from 'node:path';
import { Command } from '@commander-js/extra-typings';
import { readDataSet } from '../../server';
import { CALIBRATION, chanceFrom, examine, excessOf } from '../../server/analyses/flags/malformed';
import { Usage } from '../../server/analyses/flags/usage';
import { mean, percent, sum } from '../../server/numbers';
import { Random } from '../../server/text/random';
import { spansOf } from '../../server/text/spans';

/** The adversarial files are left for scoring. */
const FILES = [
  'ag-news/train.csv',
  'textfooler/ag.csv',
  'clinc150/train.jsonl',
  'banking77/train.jsonl',
  'sst2/train-sentences.tsv',
];
const ROWS = 1000;
/** The score is a probability among texts of which this share is malformed. */
const PREVALENCE = 0.1;
const SLIPS = [1, 1, 2, 3, 5];
const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyz');

const { data } = new Command('node scripts/bench.mjs bench/flags/fitMalformed.ts')
  .option('--data <folder>', 'the benchmark data', '../shared/data')
  .parse()
  .opts();

/** A letter added, dropped, replaced or swapped with the next, in each of a few words. */
function withSlips(text: string): string {
  const random = new Random(0, text);
  const words = random.shuffled(spansOf(text, /[a-z]{3,}/g)).slice(0, random.pick(SLIPS));
  let spoilt = text;
  for (const { start, end } of words.sort((a, b) => b.start - a.start)) {
    const at = start + Math.floor(random.fraction() * (end - start - 1));
    const [first, second, other] = [text.charAt(at), text.charAt(at + 1), random.pick(LETTERS)];
    const slip = random.pick([
      first + other + second,
      first,
      second,
      other + second,
      first + other,
      second + first,
    ]);
    spoilt = spoilt.slice(0, at) + slip + spoilt.slice(at + 2);
  }
  return spoilt;
}

/** In lower case, where names are hardest to tell. Every other row has the rest of the sample as its reference. */
async function pairsFrom(file: string) {
  const { examples } = await readDataSet(path.join(data, file));
  const texts = new Random(0, file)
    .shuffled([...new Set(examples.map(({ text }) => text.toLowerCase()))])
    .slice(0, ROWS);
  const usage = new Usage();
  for (const text of texts) usage.add(text);
  return texts.map((text, index) => {
    const options = index % 2 ? { usage } : {};
    usage.remove(text);
    const pair = { file, sound: examine(text, options), spoilt: examine(withSlips(text), options) };
    usage.add(text);
    return pair;
  });
}

async function main(): Promise<void> {
  const pairs = (await Promise.all(FILES.map(pairsFrom))).flat();
  const scored = (fit: typeof CALIBRATION, some = pairs) =>
    some.map(({ sound, spoilt }) => ({
      sound: chanceFrom(excessOf(sound, fit), fit),
      spoilt: chanceFrom(excessOf(spoilt, fit), fit),
    }));
  const loss = (fit: typeof CALIBRATION) =>
    -mean(
      scored(fit).map(
        ({ sound, spoilt }) => (1 - PREVALENCE) * Math.log(1 - sound) + PREVALENCE * Math.log(spoilt),
      ),
    );

  let best = { threshold: 0, perLength: 0, slope: 1 };
  for (let step = 1; step > 0.01;) {
    const better = (['threshold', 'perLength', 'slope'] as const)
      .flatMap((name) => [step, -step].map((change) => ({ ...best, [name]: best[name] + change })))
      .find((fit) => loss(fit) < loss(best));
    if (better) best = better;
    else step /= 2;
  }
  console.log('fitted', best, 'in use', CALIBRATION);

  const flagged = (scores: number[]) => mean(scores.map((score) => Number(score > 0.5))).toFixed(3);
  for (const file of FILES) {
    const scores = scored(
      best,
      pairs.filter((pair) => pair.file === file),
    );
    console.log(
      file,
      'sound flagged',
      flagged(scores.map(({ sound }) => sound)),
      'spoilt flagged',
      flagged(scores.map(({ spoilt }) => spoilt)),
    );
  }
  const scores = scored(best);
  for (const fifth of [0, 1, 2, 3, 4]) {
    const count = (side: 'sound' | 'spoilt') =>
      sum(scores.map((pair) => Number(Math.floor(pair[side] * 5) === fifth)));
    const spoilt = PREVALENCE * count('spoilt');
    console.log(
      `scores from ${percent(fifth / 5)}: ${percent(spoilt / (spoilt + (1 - PREVALENCE) * count('sound')))} spoilt`,
    );
  }
}

void main();

import path from 'node:path';
import { Command } from '@commander-js/extra-typings';
import { type AttackResult, readDataSet, type TypoSensitivity } from '../server';
import { median, quantile, sum } from '../server/numbers';
import { peakMegabytes, timeCli } from './cli';
import { firstVariantTimes } from './editor';
import { compareInference } from './inference';
import { type AttackFigures, installPeer, peerAttack } from './peer';
import { heading, print, runBenchmark, writeJsonLines } from './report';

const STARTS = 5;

const options = new Command('npm run bench --')
  .description('Measures Flipword beside PyTorch and TextAttack. Run nothing else meanwhile.')
  .option('--data <file>', 'sentiment rows labelled 0 and 1', '../shared/data/sst2/dev.tsv')
  .option('--rows <n>', 'how many rows to attack', Number, 100)
  .option('--offset <n>', 'how many rows to skip first', Number, 0)
  .parse()
  .opts();

async function main(scratch: string): Promise<void> {
  const allExamples = (await readDataSet(options.data)).examples;
  const examples = allExamples.slice(options.offset, options.offset + options.rows);
  const file = writeJsonLines(
    path.join(scratch, 'rows.jsonl'),
    examples.map(({ text, label }) => ({ text, label })),
  );
  process.env.FLIPWORD_CACHE = scratch;
  installPeer();
  console.log(`${examples.length} rows of ${path.basename(options.data)}, from row ${options.offset}`);

  const startUp = await measureStarts(file);
  const times = await firstVariantTimes(examples.map(({ text }) => text));
  const spread = `${median(times).toFixed(0)} ms median, ${quantile(times, 0.9).toFixed(0)} ms 90th percentile`;
  print('First variant through the language server', spread, 'median under 300 ms');

  const {
    peerRate,
    searchRate,
    fullRate,
    largestError,
    searchPrecision = '',
  } = await compareInference(allExamples);
  heading(`Inference, ${allExamples.length} rows`, 'Queries a second', 'Against PyTorch', 'Target');
  print('PyTorch fp32', peerRate.toFixed(0), '', '');
  print(`Search (${searchPrecision})`, searchRate.toFixed(0), `${(searchRate / peerRate).toFixed(1)}x`, '6x');
  print(
    'Confirm (fp32)',
    fullRate.toFixed(0),
    `${(fullRate / peerRate).toFixed(1)}x, within ${largestError.toExponential(1)}`,
    'within 1e-4',
  );

  await compareAttacks(file, startUp, (recipe) => peerAttack(recipe, examples));
}

/** Returns the seconds that a command spends on anything but its rows. */
async function measureStarts(file: string): Promise<number> {
  const command = ['attack', file, '--recipe', 'typos'];
  const first = await timeCli(...command, '--limit', '1');
  const [firstAnswers, bareRuns]: [number[], number[]] = [[], []];
  for (let run = 0; run < STARTS; run++) {
    firstAnswers.push((await timeCli(...command, '--limit', '30')).firstLineSeconds);
    bareRuns.push((await timeCli('predict', '--text', 'start')).seconds);
  }
  heading('Response', 'Measured', 'Target');
  print('First answer, first start', `${first.firstLineSeconds.toFixed(2)} s`, '');
  print('First answer, later starts', `${median(firstAnswers).toFixed(2)} s`, 'under 2 s');
  print('Peak memory, all processes', `${(await peakMegabytes(command)).toFixed(0)} MB`, 'under 900 MB');
  return median(bareRuns);
}

async function compareAttacks(file: string, startUpSeconds: number, peer: (recipe: string) => AttackFigures) {
  const attack = async (...args: string[]) => {
    const run = await timeCli('attack', file, '--recipe', ...args);
    const results = run.lines as AttackResult[];
    const attacked = results.filter(({ outcome }) => outcome !== 'wrong');
    const flipped = attacked.filter(({ outcome }) => outcome === 'flipped').length;
    const queries = sum(attacked.map((result) => result.queries));
    return {
      results,
      attacked: attacked.length,
      flipped,
      queries,
      seconds: run.seconds - startUpSeconds,
      startUpSeconds,
    };
  };
  const show = (name: string, figures: AttackFigures, against?: AttackFigures, target = '') => {
    const perRow = ({ seconds, attacked }: AttackFigures) => seconds / attacked;
    print(
      name,
      `${figures.flipped} of ${figures.attacked} (${((100 * figures.flipped) / figures.attacked).toFixed(1)}%)`,
      (figures.queries / figures.attacked).toFixed(0),
      perRow(figures).toFixed(3),
      `${figures.startUpSeconds.toFixed(1)} s`,
      against ? `${(perRow(against) / perRow(figures)).toFixed(1)}x` : '',
      target,
    );
  };

  heading('Attack', 'Flipped', 'Queries a row', 'Seconds a row', 'Start-up', 'Speed-up', 'Target');
  const published = async (recipe: string) => {
    const theirs = peer(recipe);
    show(`TextAttack ${recipe}`, theirs);
    show(`Flipword ${recipe}`, await attack(recipe), theirs, '5x, within 5 points');
    return theirs;
  };
  await published('deepwordbug');
  const pruthi = await published('pruthi');
  const typos = await attack('typos', '--max-edits', '1');
  show('Flipword typos, one edit', typos, pruthi, '30x pruthi');
  show('Flipword typos', await attack('typos'), pruthi);

  const exhaustive = (await timeCli('typos', file, '--all')).lines as TypoSensitivity[];
  const flippable = typos.results.filter(
    ({ outcome }, row) => outcome !== 'wrong' && (exhaustive[row]?.flipRate ?? 0) > 0,
  );
  const found = flippable.filter(({ outcome }) => outcome === 'flipped').length;
  console.log(`\nTrying every slip flips ${flippable.length} rows. One-edit typos found ${found} of them`);
  console.log(`(${((100 * found) / flippable.length).toFixed(1)}%; the target is 95%).`);
}

runBenchmark(main);

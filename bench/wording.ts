import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { Command, Option } from '@commander-js/extra-typings';
import { type AttackResult, type Example, type Judgement, readDataSet } from '../server';
import { append } from '../server/collections';
import { median, percent } from '../server/numbers';
import { timeCli } from './cli';
import { readPairs } from './judge/pairs';
import { installPeer, installPeerWordNet, peerAttack } from './peer';
import { heading, print, runBenchmark, writeJsonLines } from './report';
import { auroc, spearman } from './statistics';

const PARTS = { judge, vectors, speed, rates, long };
const LONG_WORDS = { from: 250, to: 350 };

const options = new Command('npm run bench:wording --')
  .description('Measures the judge, the word vectors and the fair attacks. Run nothing else meanwhile.')
  .option('--data <folder>', 'the benchmark data', '../shared/data')
  .option('--rows <n>', 'how many rows of SST-2 to attack', Number, 218)
  .option('--timed-rows <n>', 'how many of them to time beside pwws', Number, 60)
  .option('--long-rows <n>', 'how many long reviews to attack', Number, 12)
  .addOption(
    new Option('--only <parts...>', 'run just these').choices(Object.keys(PARTS) as (keyof typeof PARTS)[]),
  )
  .option('--out <folder>', "where each attack's top variants go, for a blind reading", 'test-results')
  .parse()
  .opts();

const inData = (file: string) => path.join(options.data, file);
const rowsOf = (examples: Example[]) => examples.map(({ text, label }) => ({ text, label }));
type Line = AttackResult & { text: string };

async function judge(scratch: string) {
  const pairs = readPairs(options.data).filter(({ isHeldOut }) => isHeldOut);
  const { lines } = await timeCli('judge', writeJsonLines(path.join(scratch, 'pairs.jsonl'), pairs));
  const sets = new Map<string, { score: number; isPositive: boolean }[]>();
  pairs.forEach(({ set, label }, row) => {
    append(sets, set, { score: (lines[row] as Judgement).validity, isPositive: label === 'valid' });
  });
  heading('Judge, held-out pairs', 'Pairs', 'AUROC');
  for (const [set, scored] of sets) print(set, String(scored.length), auroc(scored).toFixed(3));
}

async function vectors() {
  const file = inData('lexical/simlex-999.tsv');
  const ratings = readDataSet(file, { labelColumn: 'SimLex999' }).examples.map(({ label }) => Number(label));
  const lines = (await timeCli('vectors', 'similarity', file)).lines as { similarity: number }[];
  console.log(
    `\nSimLex-999: Spearman ${spearman(
      ratings,
      lines.map(({ similarity }) => similarity),
    ).toFixed(3)}`,
  );
}

/** The seconds that an attack takes when it has next to nothing to search, with every model loaded. */
async function startUpSeconds(): Promise<number> {
  const run = () => timeCli('attack', '--recipe', 'wording', '--text', 'good');
  await run();
  return (await run()).seconds;
}

async function speed(scratch: string) {
  installPeer();
  installPeerWordNet();
  const examples = readDataSet(inData('sst2/dev.tsv')).examples.slice(0, options.timedRows);
  const startUp = await startUpSeconds();
  const theirs = peerAttack('pwws', examples);
  const run = await timeCli(
    'attack',
    writeJsonLines(path.join(scratch, 'rows.jsonl'), rowsOf(examples)),
    '--recipe',
    'wording',
  );
  const flipped = (run.lines as Line[]).filter(({ outcome }) => outcome === 'flipped').length;
  const seconds = run.seconds - startUp;
  const perRow = (total: number) => (total / theirs.attacked).toFixed(3);
  writeJsonLines(path.join(options.out, 'pwws.jsonl'), theirs.pairs);
  heading('Attack', `Flipped, of ${theirs.attacked}`, 'Seconds a row', 'Start-up', 'Speed-up');
  print(
    'TextAttack pwws',
    String(theirs.flipped),
    perRow(theirs.seconds),
    `${theirs.startUpSeconds.toFixed(1)} s`,
    '',
  );
  print(
    'Flipword wording',
    String(flipped),
    perRow(seconds),
    `${startUp.toFixed(1)} s`,
    `${(theirs.seconds / seconds).toFixed(1)}x`,
  );
}

async function rates() {
  for (const recipe of ['wording', 'default']) {
    const { lines } = await timeCli(
      'attack',
      inData('sst2/dev.tsv'),
      '--limit',
      String(options.rows),
      '--recipe',
      recipe,
    );
    report(recipe, lines as Line[]);
  }
}

/** One review at a time, as a user would wait for it. */
async function long() {
  const examples = readDataSet(inData('textfooler/yelp.jsonl')).examples.filter(({ text }) => {
    const words = text.split(' ').filter((word) => /\p{L}/u.test(word)).length;
    return words >= LONG_WORDS.from && words <= LONG_WORDS.to;
  });
  const runs = [];
  for (const { text } of examples.slice(0, options.longRows))
    runs.push(await timeCli('attack', '--recipe', 'wording', '--text', text));
  report(
    'long',
    runs.flatMap(({ lines }) => lines as Line[]),
  );
  console.log(
    `\nA long review takes ${median(runs.map(({ seconds }) => seconds)).toFixed(1)} s (median, with start-up).`,
  );
}

function report(name: string, lines: Line[]) {
  const attacked = lines.filter(({ outcome }) => outcome !== 'wrong');
  const tops = attacked.flatMap(({ text, variants: [top] }) =>
    top ? { original: text, variant: top.text, edits: top.edits } : [],
  );
  writeJsonLines(path.join(options.out, `${name}.jsonl`), tops);
  heading(
    `${name}: ${tops.length} of ${attacked.length} flipped (${percent(tops.length / attacked.length)})`,
    'Rows flipped',
    'In the top variant',
  );
  const hasKind = (kind: string) => (variant: { edits: { kind: string }[] }) =>
    variant.edits.some((edit) => edit.kind === kind);
  for (const kind of new Set(
    attacked.flatMap(({ variants }) => variants.flatMap(({ edits }) => edits.map((edit) => edit.kind))),
  )) {
    print(
      kind,
      String(attacked.filter(({ variants }) => variants.some(hasKind(kind))).length),
      String(tops.filter(hasKind(kind)).length),
    );
  }
}

runBenchmark(async (scratch) => {
  mkdirSync(options.out, { recursive: true });
  for (const name of options.only ?? (Object.keys(PARTS) as (keyof typeof PARTS)[]))
    await PARTS[name](scratch);
});

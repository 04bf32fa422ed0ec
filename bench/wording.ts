import path from 'node:path';
import { type Example, type Judgement, readDataSet } from '../server';
import { append } from '../server/collections';
import { median } from '../server/numbers';
import type { Verdict } from '../server/workspace/examiner';
import { timeCli } from './cli';
import { type Line, reportFlips } from './flips';
import { readPairs } from './judge/pairs';
import { commandFor, runParts } from './parts';
import { installPeer, installPeerWordNet, peerAttack } from './peer';
import { heading, print, writeJsonLines } from './report';
import { auroc } from '../server/statistics';
import { spearman } from './statistics';

const PARTS = { judge, vectors, speed, rates, unseen, long, doubtful };
const DOUBTFUL_BELOW = 0.99;
const LONG_WORDS = { from: 250, to: 350 };

const options = commandFor('bench:wording', 'the judge, the word vectors and the fair attacks', PARTS)
  .option('--rows <n>', 'how many rows of SST-2 to attack', Number, 218)
  .option('--timed-rows <n>', 'how many of them to time beside pwws', Number, 60)
  .option('--unseen-rows <n>', 'how many training sentences to attack as well', Number, 800)
  .option('--long-rows <n>', 'how many long reviews to attack', Number, 12)
  .parse()
  .opts();

const inData = (file: string) => path.join(options.data, file);
const rowsOf = (examples: Example[]) => examples.map(({ text, label }) => ({ text, label }));

async function judge(scratch: string) {
  const pairs = (await readPairs(options.data)).filter(({ isHeldOut }) => isHeldOut);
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
  const ratings = (await readDataSet(file, { labelColumn: 'SimLex999' })).examples.map(({ label }) =>
    Number(label),
  );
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
  const examples = (await readDataSet(inData('sst2/dev.tsv'))).examples.slice(0, options.timedRows);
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
    reportFlips(recipe, lines as Line[], options.out);
  }
}

/** The validation rows give too few flips for a blind reading, so these are training sentences in no labelled pair. */
async function unseen(scratch: string) {
  const labelled = new Set((await readPairs(options.data)).map(({ original }) => original));
  const { examples } = await readDataSet(inData('sst2/train-sentences.tsv'));
  const rows = examples.filter(({ text }) => !labelled.has(text)).slice(0, options.unseenRows);
  await attackWording('unseen', rows, scratch);
}

/** Few long reviews can be flipped, so a blind reading takes those that the model is least sure of. */
async function doubtful(scratch: string) {
  const examples = await longReviews({ from: 100, to: 400 });
  const { lines } = await timeCli(
    'predict',
    writeJsonLines(path.join(scratch, 'long.jsonl'), rowsOf(examples)),
  );
  const isDoubtful = ({ correct, scores }: Verdict) =>
    correct && Math.max(...Object.values(scores)) < DOUBTFUL_BELOW;
  await attackWording(
    'doubtful',
    examples.filter((_, row) => isDoubtful(lines[row] as Verdict)),
    scratch,
  );
}

async function attackWording(name: string, examples: Example[], scratch: string) {
  const file = writeJsonLines(path.join(scratch, `${name}.jsonl`), rowsOf(examples));
  reportFlips(name, (await timeCli('attack', file, '--recipe', 'wording')).lines as Line[], options.out);
}

async function longReviews(range = LONG_WORDS): Promise<Example[]> {
  return (await readDataSet(inData('textfooler/yelp.jsonl'))).examples.filter(({ text }) => {
    const words = text.split(' ').filter((word) => /\p{L}/u.test(word)).length;
    return words >= range.from && words <= range.to;
  });
}

/** One review at a time, as a user would wait for it. */
async function long() {
  const examples = await longReviews();
  const runs = [];
  for (const { text } of examples.slice(0, options.longRows))
    runs.push(await timeCli('attack', '--recipe', 'wording', '--text', text));
  reportFlips(
    'long',
    runs.flatMap(({ lines }) => lines as Line[]),
    options.out,
  );
  console.log(
    `\nA long review takes ${median(runs.map(({ seconds }) => seconds)).toFixed(1)} s (median, with start-up).`,
  );
}

runParts(PARTS, options);

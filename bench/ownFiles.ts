import { appendFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readDataSet } from '../server';
import { mean } from '../server/numbers';
import { Random } from '../server/text/random';
import { peakMegabytes, timeCli } from './cli';
import { type Line, reportFlips } from './flips';
import { commandFor, runParts } from './parts';
import { heading, print, writeJsonLines } from './report';

const PARTS = { fit, intents, stream, long };
const SAMPLE_SEED = 1;
const LONG_ROWS = [10_000, 100_000, 1_000_000];
/** A model that costs next to nothing, so that the run's own time and memory show. */
const QUICK_MODEL = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) =>
  console.log(JSON.stringify(JSON.parse(line).texts.map((text) => (text.length % 2 ? 'odd' : 'even')))));`;

const options = commandFor('bench:own', 'fit: models and the reading of large files', PARTS)
  .option('--rows <n>', 'how many rows of each intent file to attack', Number, 2000)
  .option('--megabytes <n>', 'the size of the files to stream', Number, 1000)
  .parse()
  .opts();

const inData = (file: string) => path.join(options.data, file);
const INTENT_FILES = {
  clinc150: { fitted: 'clinc150/train.jsonl', scored: 'clinc150/val.jsonl' },
  banking77: { fitted: 'banking77/train.jsonl', scored: 'banking77/train.jsonl' },
};

async function fit() {
  heading('fit:', 'Rows scored', 'Right', 'Seconds in all');
  for (const [name, { fitted, scored }] of Object.entries(INTENT_FILES)) {
    const { lines, seconds } = await timeCli('predict', inData(scored), '--model', `fit:${inData(fitted)}`);
    const accuracy = mean((lines as { correct: boolean }[]).map(({ correct }) => Number(correct)));
    print(name, String(lines.length), `${(100 * accuracy).toFixed(1)}%`, seconds.toFixed(1));
  }
}

async function intents(scratch: string) {
  for (const [name, { fitted, scored }] of Object.entries(INTENT_FILES)) {
    // The whole file is given, in a random order, since its labels say which words may not be swapped.
    const rows = new Random(SAMPLE_SEED, name).shuffled((await readDataSet(inData(scored))).examples);
    const file = writeJsonLines(
      path.join(scratch, `${name}.jsonl`),
      rows.map(({ text, label }) => ({ text, label })),
    );
    const flags = [
      '--model',
      `fit:${inData(fitted)}`,
      '--recipe',
      'wording',
      '--limit',
      String(options.rows),
    ];
    reportFlips(name, (await timeCli('attack', file, ...flags)).lines as Line[], options.out);
  }
}

async function stream(scratch: string) {
  const { examples } = await readDataSet(inData('ag-news/train.csv'));
  const blocks = {
    jsonl: ['', examples.map(({ text, label }) => `${JSON.stringify({ text, label })}\n`).join('')],
    csv: [
      'text,label\n',
      examples.map(({ text, label }) => `"${text.replaceAll('"', '""')}",${label ?? ''}\n`).join(''),
    ],
  };
  heading(`rows, ${options.megabytes} MB`, 'Seconds', 'Peak MB');
  for (const [format, [header = '', block = '']] of Object.entries(blocks)) {
    const file = path.join(scratch, `large.${format}`);
    appendFileSync(file, header);
    while (statSync(file).size < options.megabytes * 1e6) appendFileSync(file, block);
    const started = performance.now();
    const peak = await peakMegabytes(['rows', file]);
    print(format, ((performance.now() - started) / 1000).toFixed(0), peak.toFixed(0));
    rmSync(file);
  }
}

async function long(scratch: string) {
  const { examples } = await readDataSet(inData('sst2/train-sentences.tsv'));
  const script = path.join(scratch, 'model.js');
  writeFileSync(script, QUICK_MODEL);
  heading('predict, rows', 'Seconds', 'Peak MB');
  for (const length of LONG_ROWS) {
    const rows = Array.from({ length }, (_, row) => ({
      text: `${examples[row % examples.length]?.text ?? ''} ${row}`,
    }));
    const file = writeJsonLines(path.join(scratch, 'long.jsonl'), rows);
    const started = performance.now();
    const peak = await peakMegabytes(['predict', file, '--model', `command:node "${script}"`]);
    print(length.toLocaleString('en'), ((performance.now() - started) / 1000).toFixed(0), peak.toFixed(0));
  }
}

runParts(PARTS, options);

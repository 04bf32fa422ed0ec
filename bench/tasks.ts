import path from 'node:path';
import { readDataSet } from '../server';
import { describeScores, mean, meanScores, percent } from '../server/numbers';
import { timeCli } from './cli';
import type { Line } from './flips';
import { commandFor, runParts } from './parts';
import { heading, print, writeJsonLines } from './report';

const T5 = 'google-t5/t5-small';
const inData = (file: string) => path.join(options.data, 'tasks', file);

const PARTS: Record<string, (scratch: string) => Promise<void>> = {
  translation: () =>
    measure('translation', options.rows, [
      ...[inData('multi30k-en-de.jsonl'), '--model', T5, '--prompt', 'translate English to German: {{en}}'],
      ...['--text-column', 'en', '--label-column', 'de'],
    ]),
  async summaries(scratch) {
    const { examples } = await readDataSet(inData('squad-dev-sample.json'));
    const contexts = [...new Set(examples.map(({ fields }) => fields?.context))].map((text) => ({ text }));
    const file = writeJsonLines(path.join(scratch, 'contexts.jsonl'), contexts);
    // Each takes several times as long as a row of another task.
    const rows = Math.ceil(options.rows / 5);
    await measure('summaries', rows, [file, '--model', T5, '--prompt', 'summarize: {{text}}']);
  },
  answers: () =>
    measure('answers', options.rows, [
      inData('squad-dev-sample.json'),
      ...['--model', 'distilbert/distilbert-base-cased-distilled-squad'],
    ]),
  // Half of the rows have no entity to lose.
  entities: () =>
    measure('entities', 2 * options.rows, [inData('wnut17.conll'), '--model', 'dslim/bert-base-NER']),
};

/** Runs the default attack on the first rows, and writes each row's variants for a reading. */
async function measure(task: string, rows: number, input: string[]): Promise<void> {
  const args = [...input, '--limit', String(rows)];
  const verdicts = (await timeCli('predict', ...args)).lines as (Line & { correct: boolean | null })[];
  const { lines, seconds } = await timeCli('attack', ...args);
  const attacked = (lines as Line[]).filter(({ outcome }) => outcome !== 'wrong' && outcome !== 'skipped');
  const flipped = attacked.filter(({ outcome }) => outcome === 'flipped');
  writeJsonLines(
    path.join(options.out, `${task}.jsonl`),
    flipped.map(({ text, prediction, variants }) => ({ original: text, prediction, variants })),
  );

  const judged = verdicts.flatMap(({ correct }) => (correct === null ? [] : Number(correct)));
  const means = describeScores(meanScores(verdicts.map(({ reference }) => reference)));
  const clean = [judged.length > 0 && `${percent(mean(judged))} of ${judged.length} right`, means].filter(
    Boolean,
  );
  heading(
    'Task',
    'Rows',
    'Clean',
    'Flipped',
    'Without a change of case',
    'Queries a row attacked',
    'Seconds a row attacked',
  );
  print(
    task,
    String(lines.length),
    clean.join(', ') || 'No reference',
    `${flipped.length} of ${attacked.length} (${percent(flipped.length / attacked.length)})`,
    String(
      flipped.filter(({ variants }) =>
        variants.some(({ edits }) => edits.every(({ kind }) => kind !== 'case')),
      ).length,
    ),
    mean(attacked.map(({ queries }) => queries)).toFixed(0),
    (seconds / attacked.length).toFixed(1),
  );
}

const options = commandFor('bench:tasks', 'translation, summaries, question answering and entities', PARTS)
  .option('--rows <n>', 'how many rows to attack', Number, 15)
  .parse()
  .opts();

runParts(PARTS, options);

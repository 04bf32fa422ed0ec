import path from 'node:path';
import { Language, ModelRegistry, readDataSet } from '../server';
import { applyChanges } from '../server/documents/cells';
import { judgeParaphrase, RECAST_VALIDITY } from '../server/language/judge/paraphrase';
import { paraphrasesOf } from '../server/language/paraphrases';
import { describeScores, mean, meanScores, percent } from '../server/numbers';
import { Random } from '../server/text/random';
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
  paraphrases,
  // Half of the rows have no entity to lose.
  entities: () =>
    measure('entities', 2 * options.rows, [inData('wnut17.conll'), '--model', 'dslim/bert-base-NER']),
};

/** How many round trips the judge keeps, of captions and questions. They are written out for a reading. */
async function paraphrases(): Promise<void> {
  const registry = new ModelRegistry();
  const language = new Language(registry, console.error);
  const files = [
    readDataSet(inData('multi30k-en-de.jsonl'), { textColumn: 'en' }),
    readDataSet(inData('squad-dev-sample.json')),
  ];
  const texts = (await Promise.all(files)).flatMap(({ examples }) =>
    examples.slice(-options.rows).map(({ text }) => text),
  );
  const judged = texts.map(async (original) => {
    const whole = {
      random: new Random(0, original),
      read: { start: 0, end: original.length },
      protectedSpans: [],
    };
    const variants = (await paraphrasesOf(language, original, whole)).map((changes) =>
      applyChanges(original, changes),
    );
    return Promise.all(
      variants.map(async (variant) => ({
        original,
        variant,
        ...(await judgeParaphrase(language, original, variant)),
      })),
    );
  });
  const all = (await Promise.all(judged)).flat();
  registry.close();
  const kept = all.filter(({ validity }) => validity >= RECAST_VALIDITY);
  writeJsonLines(path.join(options.out, 'paraphrases.jsonl'), kept);
  heading('Sentences', 'Round trips that differ', 'Kept');
  print(...[texts, all, kept].map(({ length }) => String(length)));
}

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

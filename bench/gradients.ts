import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { DEMONSTRATION_MODEL, locateModel, ModelRegistry, readDataSet } from '../server';
import { goalFor } from '../server/attack/goals';
import { chunked } from '../server/collections';
import { defined } from '../server/errors';
import { type TokenGradient, totalNorm } from '../server/models/gradients';
import { indexOfLargest, mean, median, sum } from '../server/numbers';
import { CheckpointStore } from '../server/runtime/checkpoint/store';
import { Tokenizer } from '../server/runtime/tokenizer/tokenizer';
import { overlaps } from '../server/text/spans';
import { wordsOf } from '../server/text/words';
import { commandFor, runParts } from './parts';
import { torchPython } from './peer';
import { heading, print } from './report';
import { spearman } from './statistics';

const ROUNDS = 7;
/** How many rows are joined to make a text of each length. */
const LENGTHS = [1, 5, 30];
const FIRST_LESS_SECOND = [1, -1];

const parts = { parity, speed, attributions };
const options = commandFor('bench:gradients', 'the gradients of the demonstration model', parts)
  .option('--rows <n>', 'how many texts to weigh the words of', Number, 100)
  .option('--join <n>', 'how many rows make one of those texts', Number, 1)
  .parse()
  .opts();

async function sentences(): Promise<string[]> {
  return (await readDataSet(path.join(options.data, 'sst2', 'dev.tsv'))).examples.map(({ text }) => text);
}

async function openRuntime() {
  const store = new CheckpointStore((download) => download.run(() => undefined));
  const checkpoint = await store.open(
    { repository: { id: DEMONSTRATION_MODEL, revision: 'main' } },
    'the model',
  );
  const all = await sentences();
  const texts = LENGTHS.map((rows) => all.slice(1, 1 + rows).join(' '));
  const encoded = await new Tokenizer(checkpoint).encode(texts.map((text) => [text]));
  const queries = encoded.map((tokens) => ({ ...tokens, seed: FIRST_LESS_SECOND }));
  return { checkpoint, texts, queries, inference: new ModelRegistry().inference };
}

async function parity(scratch: string): Promise<void> {
  const { checkpoint, texts, queries, inference } = await openRuntime();
  const request = path.join(scratch, 'texts.json');
  writeFileSync(request, JSON.stringify({ model: DEMONSTRATION_MODEL, texts }));
  const script = ['test/fixtures/make_gradient_references.py', request];
  const answer = execFileSync(torchPython(), script, {
    stdio: 'pipe',
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const references = JSON.parse(answer) as number[][];
  const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  heading('Tokens', 'Largest difference from PyTorch', 'As a share of the largest gradient', 'Target');
  for (const [index, query] of queries.entries()) {
    const { vectors } = defined((await inference.logitGradients(checkpoint, [query]))[0]);
    const expected = defined(references[index]);
    const error = largest(expected.map((value, place) => value - defined(vectors[place])));
    print(
      String(query.ids.length),
      error.toExponential(1),
      (error / largest(expected)).toExponential(1),
      '1e-3',
    );
  }
  inference.stop();
}

async function speed(): Promise<void> {
  const { checkpoint, queries, inference } = await openRuntime();
  const timed = async (work: Promise<unknown>) => {
    const started = performance.now();
    await work;
    return performance.now() - started;
  };
  await inference.classify(checkpoint, 'fp32', queries.slice(0, 1));
  const loading = await timed(inference.logitGradients(checkpoint, queries.slice(0, 1)));
  heading('Tokens', 'Forward, fp32', 'Forward and back', 'Ratio', 'Target');
  for (const query of queries) {
    const [forward, both]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      forward.push(await timed(inference.classify(checkpoint, 'fp32', [query])));
      both.push(await timed(inference.logitGradients(checkpoint, [query])));
    }
    const times = [forward, both].map((each) => `${median(each).toFixed(0)} ms`);
    print(String(query.ids.length), ...times, `${(median(both) / median(forward)).toFixed(1)}x`, '3x');
  }
  console.log(`\nThe first gradient, which also makes and loads its graph, took ${loading.toFixed(0)} ms.`);
  inference.stop();
}

const added = (tokens: TokenGradient[]) => sum(tokens.map(({ timesInput }) => timesInput));
const ATTRIBUTIONS: Record<string, { steps?: number; weigh: (tokens: TokenGradient[]) => number }> = {
  Norm: { weigh: totalNorm },
  'Gradient × input': { weigh: added },
  ...Object.fromEntries([2, 4].map((steps) => [`Integrated, ${steps}`, { steps, weigh: added }])),
};

/** How well each way of weighing words by gradients agrees with leaving each out. */
async function attributions(): Promise<void> {
  const registry = new ModelRegistry();
  const model = await registry.open(locateModel(DEMONSTRATION_MODEL, '.'));
  const texts = chunked(await sentences(), options.join).map((rows) => rows.join(' '));
  const rows = [];
  for (const text of texts.slice(0, options.rows)) {
    const words = wordsOf(text);
    const goal = defined(goalFor(model, defined((await model.predict([text]))[0])));
    const outputs = await model.predict(
      words.map(({ start, end }) => text.slice(0, start) + text.slice(end)),
    );
    if (words.length > 5)
      rows.push({ text, words, goal, effects: outputs.map((output) => goal(output).score) });
  }
  heading(`${rows.length} texts`, 'Spearman', 'Same top word', 'Top word in its top 3', '8', '16');
  for (const [name, { steps, weigh }] of Object.entries(ATTRIBUTIONS)) {
    const results = await Promise.all(
      rows.map(async ({ text, words, goal, effects }) => {
        const tokens = defined(await model.gradients?.of(text, (output) => -goal(output).score, { steps }));
        const weights = words.map((word) => weigh(tokens.filter((token) => overlaps(token, word))));
        const ofTop = defined(weights[indexOfLargest(effects)]);
        return { agreement: spearman(weights, effects), rank: weights.filter((each) => each > ofTop).length };
      }),
    );
    const within = (top: number) =>
      `${(100 * mean(results.map(({ rank }) => Number(rank < top)))).toFixed(0)}%`;
    print(name, mean(results.map(({ agreement }) => agreement)).toFixed(2), ...[1, 3, 8, 16].map(within));
  }
  registry.close();
}

runParts(parts, options);

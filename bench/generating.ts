import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { readDataSet } from '../server/documents/file';
import { defined } from '../server/errors';
import { openLocalWriter } from '../server/models/localWriter';
import type { Conversation } from '../server/models/writer';
import { indexOfLargest, median, peak } from '../server/numbers';
import { CheckpointStore } from '../server/runtime/checkpoint/store';
import { InferenceProcess } from '../server/runtime/inferenceProcess';
import { commandFor, runParts } from './parts';
import { torchPython } from './peer';
import { heading, print } from './report';

const FLAN = 'google/flan-t5-small';
const SMOL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const LABELS = ['negative', 'positive'];
/** About as many as the peer runs while it chooses its batch size. */
const WARM_UP_PROMPTS = 60;
const WORDINGS = [
  'Is the following movie review positive or negative? Answer with one word.',
  'Classify the sentiment of this film review as positive or negative.',
  'Read the review below and say whether its author felt positive or negative about the film.',
];
const SHOTS = [
  ['A warm, funny film with a cast that clearly had the time of its life.', 'positive'],
  ['Two hours of noise, and not one character worth caring about.', 'negative'],
  ['The plot wanders, but the last act makes up for everything.', 'positive'],
  ['It wants to be clever and ends up merely tiresome.', 'negative'],
] as const;

type Prompt = (wording: string, review: string) => Conversation;

const short: Prompt = (wording, review) => [{ role: 'user', content: `${wording}\n\nReview: ${review}` }];
const fewShot: Prompt = (wording, review) => [
  { role: 'system', content: wording },
  ...SHOTS.flatMap(([text, label]): Conversation => [
    { role: 'user', content: `Review: ${text}` },
    { role: 'assistant', content: label },
  ]),
  { role: 'user', content: `Review: ${review}` },
];

interface Timed {
  seconds: number;
  weights: number[][];
}

function peerWeigh(model: string, conversations: Conversation[]) {
  const input = JSON.stringify({ model, conversations, labels: LABELS, threads: availableParallelism() });
  const answer = execFileSync(torchPython(), ['bench/generating.py'], {
    input,
    stdio: 'pipe',
    encoding: 'utf8',
  });
  return JSON.parse(answer) as Timed & { batchSize: number; tokens: number };
}

async function ownWeigh(model: string, conversations: Conversation[], warmUps: Conversation[]) {
  const inference = new InferenceProcess(console.error, () => 60_000);
  const store = new CheckpointStore((download) => download.run(() => undefined));
  const checkpoint = await store.open({ repository: { id: model, revision: 'main' } }, model);
  const started = performance.now();
  const writer = await openLocalWriter(checkpoint, inference);
  const openSeconds = (performance.now() - started) / 1000;
  // Each conversation has a call of its own, as the attacks on different cases do.
  const weigh = async (asked: Conversation[], approximate: boolean) =>
    (await Promise.all(asked.map((each) => writer.weigh([each], '', LABELS, { approximate }))))
      .flat()
      .map(defined);
  const timed = async (approximate: boolean): Promise<Timed> => {
    await weigh(warmUps, approximate);
    const start = performance.now();
    const weights = await weigh(conversations, approximate);
    return { weights, seconds: (performance.now() - start) / 1000 };
  };
  const full = await timed(false);
  const search = writer.searchPrecision === 'fp32' ? full : await timed(true);
  inference.stop();
  return { full, search, openSeconds, precision: writer.searchPrecision };
}

const part = (model: string, kind: string, promptOf: Prompt) => async (scratch: string) => {
  // An empty cache, so that opening the model includes building its graphs.
  process.env.FLIPWORD_CACHE = path.join(scratch, `${path.basename(model)} ${kind}`);
  const { examples } = await readDataSet(path.join(options.data, 'sst2/dev.tsv'), {});
  const conversations = examples
    .slice(0, options.rows)
    .flatMap(({ text }) => WORDINGS.map((wording) => promptOf(wording, text)));
  // They share no review and no instruction with those that are timed, so none of that work is done ahead.
  const warmUps = examples
    .slice(-WARM_UP_PROMPTS)
    .map(({ text }): Conversation => [{ role: 'system', content: text }]);
  const { full, search, openSeconds, precision } = await ownWeigh(model, conversations, warmUps);
  const peer = peerWeigh(model, conversations);

  const count = conversations.length;
  const marginOf = ([first = NaN, second = NaN]: number[] = []) => second - first;
  const row = (engine: string, { seconds, weights }: Timed) => {
    const errors = weights.map((own, index) => Math.abs(marginOf(own) - marginOf(peer.weights[index])));
    const agreeing = weights.filter(
      (own, index) => indexOfLargest(own) === indexOfLargest(defined(peer.weights[index])),
    );
    print(
      engine,
      (count / seconds).toFixed(1),
      `${(peer.seconds / seconds).toFixed(1)}x`,
      `${agreeing.length} of ${count}`,
      `${median(errors).toPrecision(2)} / ${peak(errors).toPrecision(2)}`,
    );
  };
  console.log(
    `\n${model}, ${kind}: ${Math.round(peer.tokens / count)} tokens a prompt. First opened in ${openSeconds.toFixed(1)} s.`,
  );
  heading('Engine', 'Prompts a second', 'Speed', 'Same label', 'Margin error, median / max');
  row(`PyTorch fp32, batches of ${peer.batchSize}`, peer);
  row('Flipword fp32', full);
  row(`Flipword searching, ${precision}`, search);
};

const PARTS: Record<string, (scratch: string) => Promise<void>> = {
  flan: part(FLAN, 'short instruction', short),
  smol: part(SMOL, 'short instruction', short),
  'smol-few-shot': part(SMOL, 'four examples', fewShot),
};

const options = commandFor('bench:generating', 'how fast prompt variants are scored', PARTS)
  .option('--rows <n>', 'how many reviews to put to each wording', Number, 50)
  .parse()
  .opts();

runParts(PARTS, options);

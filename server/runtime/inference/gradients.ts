import { Tensor } from 'onnxruntime-node';
import { chunked } from '../../collections';
import { defined } from '../../errors';
import { dot } from '../../numbers';
import type { Checkpoint } from '../checkpoint/checkpoint';
import {
  type GradientQuery,
  type InputGradient,
  type ReplyGradientQuery,
  REVERSED_RUN_TOKENS,
} from '../gradients';
import { packRuns, type Run } from '../graph/decoderPacking';
import { endToEnd } from '../graph/packing';
import { gradientOf, seedOf, withReversePass } from '../graph/reverse/reversePass';
import { type DerivedGraph, withSession } from './sessions';
import { encoderInputs, rowOf, runStack, type StackInputs, vocabularySizeOf, wordVectorsOf } from './stacks';

/** Packed weights save a short text a third of its time, and take twice the model's size in memory. */
const WIDEST_PACKED = 768;

function reversed(from: string, output: string, chosen = ['words']): DerivedGraph {
  return { name: `${from} reversed`, from, make: (forward) => withReversePass(forward, [output], chosen) };
}

/** For each text, the gradient of its logits with respect to its word embeddings. */
export async function logitGradients(
  checkpoint: Checkpoint,
  queries: GradientQuery[],
): Promise<InputGradient[]> {
  const seeds = Float32Array.from(queries.flatMap(({ seed }) => seed));
  const width = checkpoint.config.labels.length;
  const isPacked = defined(checkpoint.config.encoder).width <= WIDEST_PACKED;
  const graph = { ...reversed('fp32', 'logits'), isPacked };
  const outputs = await runStack(checkpoint, graph, {
    ...encoderInputs(checkpoint, queries),
    scales: queries.flatMap(({ ids, scales }) => scales ?? ids.map(() => 1)),
    floats: { [seedOf('logits')]: new Tensor(seeds, [seeds.length / width, width]) },
  });
  let next = 0;
  return Promise.all(
    queries.map(({ ids }) => ownPart(checkpoint, outputs[gradientOf('words')], ids, (next += ids.length))),
  );
}

/** The gradient of the log-probabilities of some replies with respect to the prompt's word embeddings. */
export async function replyGradient(
  checkpoint: Checkpoint,
  query: ReplyGradientQuery,
): Promise<InputGradient> {
  const { prompt, scales } = query;
  const { encoder } = defined(checkpoint.config.writer);
  const reading = encoder && { ...encoderInputs(checkpoint, [{ ids: prompt }]), scales };
  const source = reading && (await runStack(checkpoint, 'encoder-fp32', reading)).source;
  const { inputs, targets } = layOutReplies(checkpoint, query, source);
  const { hidden } = await runStack(checkpoint, 'decoder-fp32', inputs);

  const chosen = source ? 'source' : 'words';
  let outputs = await runStack(checkpoint, reversed('decoder-fp32', 'hidden', [chosen]), {
    ...inputs,
    floats: { ...inputs.floats, [seedOf('hidden')]: await hiddenSeed(checkpoint, defined(hidden), targets) },
  });
  if (reading) {
    const floats = { [seedOf('source')]: defined(outputs[gradientOf('source')]) };
    outputs = await runStack(checkpoint, reversed('encoder-fp32', 'source'), { ...reading, floats });
  }
  return ownPart(checkpoint, outputs[gradientOf('words')], prompt, prompt.length);
}

/** A token whose log-probability counts, and the row of the hidden state that it follows. */
interface Target {
  row: number;
  id: number;
  weight: number;
}

/** Without an encoder's `source`, the decoder reads the prompt: once, for all the replies. */
function layOutReplies(
  { config }: Checkpoint,
  { prompt, choices, seed, scales }: ReplyGradientQuery,
  source: Tensor | undefined,
) {
  const { decoder } = defined(config.writer);
  const texts = [source ? [] : prompt, ...choices.map((ids) => ids.slice(0, -1))];
  const [shared = [], ...own] = endToEnd(texts.map(({ length }) => length));
  const sourceRows = source ? [...prompt.keys()] : [];
  const runsOf = (before: number[], rows: number[]) =>
    chunked(rows, REVERSED_RUN_TOKENS).map(({ length }, run): Run => ({
      rows: [...before, ...rows.slice(0, run * REVERSED_RUN_TOKENS + length)],
      length,
      sourceRows,
    }));
  const past = new Tensor(new Float32Array(), [0, 2 * decoder.layers, decoder.keyHeads * decoder.headWidth]);
  const inputs: StackInputs = {
    ids: texts.flat(),
    embeddingWidth: decoder.embeddingWidth,
    packed: packRuns([...runsOf([], shared), ...own.flatMap((rows) => runsOf(shared, rows))], decoder),
    ...(source ? { floats: { past, source } } : { floats: { past }, scales }),
  };
  const targets = choices.flatMap((ids, choice) => {
    const rows = [...shared.slice(-1), ...defined(own[choice])];
    // After an encoder, the first token is given and not written.
    const written = ids.slice(ids.length - rows.length);
    return rows.map((row, index): Target => ({
      row,
      id: defined(written[index]),
      weight: defined(seed[choice]),
    }));
  });
  return { inputs, targets };
}

/** Back through the vocabulary, which is scored only after the states that a target follows. */
async function hiddenSeed(checkpoint: Checkpoint, hidden: Tensor, targets: Target[]): Promise<Tensor> {
  const vocabularySize = await vocabularySizeOf(checkpoint);
  const width = defined(hidden.dims[1]);
  const rows = [...new Set(targets.map(({ row }) => row))];
  const states = new Float32Array(rows.length * width);
  for (const [pick, row] of rows.entries()) states.set(rowOf(hidden, row), pick * width);
  const weights = new Float32Array(rows.length * vocabularySize);
  for (const { row, id, weight } of targets) {
    const place = rows.indexOf(row) * vocabularySize + id;
    weights[place] = defined(weights[place]) + weight;
  }
  const outputs = await withSession(
    checkpoint,
    reversed('vocabulary', 'logProbabilities', ['hidden']),
    (session) =>
      session.run({
        hidden: new Tensor(states, [rows.length, width]),
        [seedOf('logProbabilities')]: new Tensor(weights, [rows.length, vocabularySize]),
      }),
  );
  const seed = new Float32Array(hidden.size);
  for (const [pick, row] of rows.entries()) seed.set(rowOf(outputs[gradientOf('hidden')], pick), row * width);
  return new Tensor(seed, hidden.dims);
}

/** The rows of `ids`, which end at row `end`. A view would take the whole batch to the parent, so they are copied. */
async function ownPart(checkpoint: Checkpoint, all: Tensor | undefined, ids: number[], end: number) {
  const { data, dims } = defined(all);
  const width = defined(dims[1]);
  const start = end - ids.length;
  const embeddings = await wordVectorsOf(checkpoint, ids);
  return {
    vectors: (data as Float32Array).slice(start * width, end * width),
    timesInput: Float32Array.from(ids, (_, token) =>
      dot(rowOf(all, start + token), embeddings, token * width),
    ),
  };
}

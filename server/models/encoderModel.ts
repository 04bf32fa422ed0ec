import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import { sum } from '../numbers';
import { type Probe, searchPrecision } from '../runtime/calibration';
import { type Checkpoint, diverged } from '../runtime/checkpoint/checkpoint';
import { fitsReversePass, type GradientQuery, type InputGradient } from '../runtime/gradients';
import type { Precision } from '../runtime/graph/layers';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { type Input, Tokenizer, type TokenPlace, type Tokens } from '../runtime/tokenizer/tokenizer';
import type { Span } from '../text/spans';
import { type Gradients, type Reading, slopesOf, tokenGradients } from './gradients';
import type { ModelOutput, QueryOptions, Subject } from './model';
import { BatchQueue } from './queue';
import { wordSearch } from './wordsAlong';

const PROBE_RUNS = 4;

/** What classifiers and token scorers have in common. */
export interface EncoderModel {
  name: string;
  labels: readonly string[];
  /** Changes whenever its outputs could. */
  cacheKey: string;
  /** The number format behind approximate queries: "exported" for an ONNX export, which has only its own. */
  searchPrecision: string;
  /** The part of `input[index]` that fits the input limit. */
  readSpan(input: Input, index: number): Promise<Span>;
  /** The gradients of a Model that is made of this one. An ONNX export has none. */
  gradientsFor?(ask: (text: string, subject?: Subject) => Asking | Promise<Asking | undefined>): Gradients;
}

/** What a Model has read for one text, and what it makes of the logits of each input. */
export interface Asking {
  inputs: Input[];
  outputOf(results: { logits: number[]; places: TokenPlace[] }[]): ModelOutput;
}

export interface InputLimit {
  /** The input length used in production, special tokens included. */
  maxTokens?: number;
}

/** `logitsOf` gives each input's rows end to end: one row, or one for each token. They are cached. */
export async function openEncoderModel(
  checkpoint: Checkpoint,
  inference: InferenceProcess,
  { maxTokens }: InputLimit,
) {
  const { name, config } = checkpoint;
  inference.warmUp();
  const tokenizer = new Tokenizer(checkpoint);
  const probe: Probe = {
    runsOf: (sentences) => Array.from({ length: PROBE_RUNS }, () => sentences),
    logitsOf: async (precision, sentences) =>
      inference.classify(checkpoint, precision, await tokenizer.encode(sentences.map((text) => [text]))),
  };
  // Measured before the limit is set, since the answer is remembered for every limit.
  const fastPrecision = config.encoder ? await searchPrecision(checkpoint, probe) : 'fp32';
  if (maxTokens !== undefined) await tokenizer.limitTo(maxTokens);

  // One queue serves both kinds of work, so that their priorities hold between them. A batch is of one kind.
  const queue = new BatchQueue<
    { precision: Precision; tokens: Tokens } | GradientQuery,
    number[] | InputGradient
  >(
    async (requests) => {
      const inputs = requests.filter((request) => 'precision' in request);
      if (inputs.length === 0) return inference.logitGradients(checkpoint, requests as GradientQuery[]);
      const batch = inputs.map(({ tokens }) => tokens);
      const logits = await inference.classify(checkpoint, defined(inputs[0]).precision, batch);
      const rowCounts = batch.map(({ ids }) => (config.task === 'classify' ? 1 : ids.length));
      const width = config.labels.length;
      if (logits.length !== sum(rowCounts) * width) {
        throw badInput(
          `${name} gives ${logits.length / sum(rowCounts)} scores, but its config.json names ${width} labels. Correct id2label there.`,
        );
      }
      if (!logits.every(Number.isFinite)) throw diverged(name);
      let taken = 0;
      return rowCounts.map((rows) => [...logits.subarray(taken, (taken += rows * width))]);
    },
    (output) => 200 + ('vectors' in output ? output.vectors.byteLength : 8 * output.length),
    { lanes: inference.lanes },
  );

  const logitsOf = (batch: Tokens[], { approximate, ...scheduling }: QueryOptions = {}) => {
    const precision = approximate ? fastPrecision : 'fp32';
    const jobs = batch.map((tokens) => ({
      input: { precision, tokens },
      key: `${precision} ${tokens.ids.join()} ${tokens.types?.join('') ?? ''}`,
      group: `${precision} ${slotsFor(tokens.ids.length)}`,
      tokens: tokens.ids.length,
    }));
    return queue.run(jobs, scheduling) as Promise<number[][]>;
  };
  const wordsAlong = wordSearch(checkpoint, inference);
  const gradientsFor: EncoderModel['gradientsFor'] = (ask) => ({
    wordsAlong,
    async of(text, objective, { steps, subject, ...options } = {}) {
      const asking = await ask(text, subject);
      if (!asking) return undefined;
      const located = await Promise.all(asking.inputs.map((input) => tokenizer.locate(input)));
      const batch = located.map(({ tokens }) => tokens);
      if (!batch.every(({ ids }) => fitsReversePass(defined(config.encoder), ids.length))) return undefined;

      const rows = await logitsOf(batch, options);
      const byInput = (all: number[]) => rows.map(({ length }) => all.splice(0, length));
      const outputOf = (all: number[]) =>
        asking.outputOf(byInput(all).map((logits, input) => ({ ...defined(located[input]), logits })));
      const seeds = byInput(slopesOf((all) => objective(outputOf(all)), rows.flat()));
      const own = subject?.pair?.indexOf(subject.field) ?? 0;
      const readings = located.map(({ tokens, places }, index): Reading => ({
        ids: tokens.ids,
        spans: places.map((place) => (place.text === own ? place : undefined)),
        async run(scales) {
          const input = { ...tokens, seed: defined(seeds[index]), scales };
          const { length } = tokens.ids;
          const job = {
            input,
            key: JSON.stringify(input),
            group: `back ${slotsFor(length)}`,
            tokens: length,
          };
          return (await queue.run([job], options))[0] as InputGradient;
        },
      }));
      return tokenGradients(readings, steps);
    },
  });

  const model: EncoderModel = {
    name,
    labels: config.labels,
    cacheKey: hashOf([checkpoint.fingerprint, fastPrecision, tokenizer.maxTokens]),
    searchPrecision: config.encoder ? fastPrecision : 'exported',
    readSpan: (input, index) => tokenizer.readSpan(input, index),
    ...(config.encoder && { gradientsFor }),
  };
  return { model, tokenizer, logitsOf };
}

import { Tensor } from 'onnxruntime-node';
import { chunked } from '../../collections';
import { defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { StackConfig } from '../checkpoint/stackConfig';
import { packRuns, RUN_TOKENS } from '../graph/decoderPacking';
import type { Precision } from '../graph/layers';
import { endToEnd } from '../graph/packing';
import { Prefixes, type Step } from './prefixes';
import { rowOf, runEncoder, runStack } from './stacks';

/** A long prompt is read in parts, so that attention's memory does not grow with the square of its length. */
const RUNS_AT_ONCE = 32;

/** Without an encoder, a step depends only on the model and the tokens before it, so every batch can use it. */
const lasting = new Prefixes();

/** What the decoder reads for one prompt. */
export interface Text {
  prompt: number;
  steps: Step[];
}

/** A text's steps from `start` to `end`, which are not yet read. */
interface Unread extends Text {
  start: number;
  end: number;
}

/** A generative model at work on one batch of prompts. */
export class Decoder {
  private readonly config: StackConfig;
  private readonly prefixes: Prefixes;
  private readonly sourceRows: number[][];
  private readonly memoryWidth: number;
  /** The keys and values of the read steps that this batch attends to, a row each. */
  private past = new Float32Array();
  private readonly pastRows = new Map<Step, number>();

  private constructor(
    private readonly checkpoint: Checkpoint,
    private readonly precision: Precision,
    private readonly prompts: number[][],
    private readonly source: Tensor | undefined,
  ) {
    this.config = defined(checkpoint.config.writer).decoder;
    this.prefixes = source ? new Prefixes() : lasting;
    this.sourceRows = source ? endToEnd(prompts.map(({ length }) => length)) : [];
    this.memoryWidth = 2 * this.config.layers * this.config.keyHeads * this.config.headWidth;
  }

  /** Any encoder reads the prompts at once. */
  static async of(checkpoint: Checkpoint, precision: Precision, prompts: number[][]): Promise<Decoder> {
    const batch = prompts.map((ids) => ({ ids }));
    const encoded = checkpoint.config.writer?.encoder && (await runEncoder(checkpoint, precision, batch));
    return new Decoder(checkpoint, precision, prompts, encoded?.source);
  }

  /** The prompt itself, unless an encoder has read it, and then `ids`. */
  textOf(prompt: number, ids: number[]): Text {
    const root = `${this.checkpoint.fingerprint} ${this.precision} ${this.source ? prompt : ''}`;
    const all = this.source ? ids : [...defined(this.prompts[prompt]), ...ids];
    const bytesEach = (this.memoryWidth + this.config.width) * Float32Array.BYTES_PER_ELEMENT;
    return { prompt, steps: this.prefixes.stepsOf(root, all, bytesEach) };
  }

  /** Gives every step its state. A step that several texts share is read once. */
  async read(texts: Text[]): Promise<void> {
    const claimed = new Set<Step>();
    const runs: Unread[] = [];
    for (const text of texts) {
      const { steps } = text;
      const first = steps.findLastIndex((step) => step.state ?? claimed.has(step)) + 1;
      for (const step of steps.slice(first)) claimed.add(step);
      for (let start = first; start < steps.length; start += RUN_TOKENS)
        runs.push({ ...text, start, end: Math.min(start + RUN_TOKENS, steps.length) });
    }
    for (const part of chunked(runs, RUNS_AT_ONCE)) await this.readRuns(part);
  }

  private async readRuns(runs: Unread[]): Promise<void> {
    const { config, source, memoryWidth } = this;
    for (const { steps, start } of runs) for (const step of steps.slice(0, start)) this.recall(step);
    const pastTokens = this.pastRows.size;
    const fresh = runs.flatMap(({ steps, start, end }) => steps.slice(start, end));
    const freshRows = new Map(fresh.map((step, index) => [step, pastTokens + index]));
    const laidOut = runs.map(({ prompt, steps, start, end }) => ({
      rows: steps.slice(0, end).map((step) => this.pastRows.get(step) ?? defined(freshRows.get(step))),
      length: end - start,
      sourceRows: this.sourceRows[prompt] ?? [],
    }));

    const parts = 2 * config.layers;
    const past = new Tensor(this.past.subarray(0, pastTokens * memoryWidth), [
      pastTokens,
      parts,
      memoryWidth / parts,
    ]);
    const { memory, hidden } = await runStack(this.checkpoint, `decoder-${this.precision}`, {
      ids: fresh.map(({ id }) => id),
      embeddingWidth: config.embeddingWidth,
      packed: packRuns(laidOut, config),
      floats: { past, ...(source && { source }) },
    });
    // A view would keep the whole batch's outputs alive, so each row is copied.
    fresh.forEach((step, row) => {
      step.state = { memory: rowOf(memory, row).slice(), hidden: rowOf(hidden, row).slice() };
    });
  }

  private recall(step: Step): void {
    if (!step.state || this.pastRows.has(step)) return;
    const start = this.pastRows.size * this.memoryWidth;
    if (start === this.past.length) {
      const larger = new Float32Array(2 * start + 64 * this.memoryWidth);
      larger.set(this.past);
      this.past = larger;
    }
    this.past.set(step.state.memory, start);
    this.pastRows.set(step, this.pastRows.size);
  }
}

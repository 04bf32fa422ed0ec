import { defined } from '../errors';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import { type FillQuery, type FillResult, GUESS_STEP, type TokenReading } from '../runtime/fills';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { Tokenizer } from '../runtime/tokenizer/tokenizer';
import type { Scheduling } from './model';
import { BatchQueue } from './queue';

export const MASKED_REPOSITORY = { id: 'distilbert/distilbert-base-uncased', revision: 'main' };

/** The tokens read on each side of a slot. Further ones cost time and say little of what fits it. */
const CONTEXT_TOKENS = 12;
const NEIGHBOURS = 2;
const MAX_FILLING_TOKENS = 12;
export const MASK = '[MASK]';

/** A place in a text. */
export interface Slot {
  left: string;
  right: string;
}

/** A slot's own tokens, and the nearest on each side, nearest first. */
export interface SlotReading extends Record<'own' | 'left' | 'right', TokenReading[]> {
  /** The log-probability of a token in place of the slot's first. */
  guess(id: number): number;
  /** The words that the model finds at least this likely there. */
  guessesAbove(logProbability: number): string[];
}

/** A masked language model, which knows what words fit where. */
export class MaskedModel {
  private readonly tokenizer: Tokenizer;
  private readonly queue: BatchQueue<FillQuery, FillResult>;

  constructor(checkpoint: Checkpoint, inference: InferenceProcess) {
    const { encoder, vocabularySize } = checkpoint.config;
    const stateBytes = 2 * defined(encoder).width * Float32Array.BYTES_PER_ELEMENT;
    this.tokenizer = new Tokenizer(checkpoint);
    this.queue = new BatchQueue(
      (queries) => inference.fill(checkpoint, queries),
      vocabularySize + (2 * NEIGHBOURS + 1) * stateBytes,
    );
  }

  /** The ids of each text's tokens. */
  async piecesOf(texts: string[]): Promise<number[][]> {
    return (await this.tokenizer.idsOf(texts)).map((ids) => ids.slice(1, -1));
  }

  async read(slot: Slot, filling: string, scheduling: Scheduling): Promise<SlotReading> {
    const [before = [], inside = [], after = []] = await this.tokenizer.idsOf([
      slot.left,
      filling,
      slot.right,
    ]);
    const head = [...before.slice(0, 1), ...before.slice(1, -1).slice(-CONTEXT_TOKENS)];
    const tail = [...after.slice(1, -1).slice(0, CONTEXT_TOKENS), ...after.slice(-1)];
    const ids = [...head, ...inside.slice(1, -1).slice(0, MAX_FILLING_TOKENS), ...tail];
    const positions = [...ids.keys()];
    const own = positions.slice(head.length, -tail.length);
    const left = positions.slice(0, head.length).reverse().slice(0, NEIGHBOURS);
    const right = positions.slice(-tail.length).slice(0, NEIGHBOURS);

    const input = { ids, picks: [...own, ...left, ...right] };
    const job = {
      input,
      key: `${ids.join()} ${input.picks.join()}`,
      group: String(slotsFor(ids.length)),
      tokens: ids.length,
    };
    const { readings, guesses } = defined((await this.queue.run([job], scheduling))[0]);
    return {
      own: readings.slice(0, own.length),
      left: readings.slice(own.length, -right.length),
      right: readings.slice(-right.length),
      guess: (id) => -defined(guesses[id]) * GUESS_STEP,
      guessesAbove: (logProbability) => {
        const words: string[] = [];
        for (let id = 0; id < guesses.length; id++) {
          if ((guesses[id] ?? 0) * GUESS_STEP <= -logProbability) words.push(this.tokenizer.tokenOf(id));
        }
        return words;
      },
    };
  }
}

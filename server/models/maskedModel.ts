import { defined } from '../errors';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import { type FillQuery, type FillResult, GUESS_STEP, type TokenReading } from '../runtime/fills';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { Tokenizer } from '../runtime/tokenizer/tokenizer';
import type { Scheduling } from './model';
import { BatchQueue, type Job } from './queue';

export const MASKED_REPOSITORY = { id: 'distilbert/distilbert-base-uncased', revision: 'main' };

/** The tokens read on each side of a slot. Further ones cost time and say little of what fits it. */
const CONTEXT_TOKENS = 12;
const NEIGHBOURS = 2;
const MAX_FILLING_TOKENS = 12;
/** A scan reads this many tokens of each part, so that a hundred parts fit the model's limit. */
const MAX_PART_TOKENS = 5;
/** About how many tokens a scan reports on. It only sizes the cache. */
const SCANNED_TOKENS = 40;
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
  /** The same tokens, likeliest first, and only as many as are taken. */
  likeliest(logProbability?: number): Iterable<string>;
}

/** A masked language model, which knows what words fit where. */
export class MaskedModel {
  private readonly tokenizer: Tokenizer;
  private readonly queue: BatchQueue<FillQuery, FillResult>;
  private readonly scans: BatchQueue<FillQuery, FillResult>;

  constructor(checkpoint: Checkpoint, inference: InferenceProcess) {
    const { encoder, vocabularySize } = checkpoint.config;
    const stateBytes = 2 * defined(encoder).width * Float32Array.BYTES_PER_ELEMENT;
    this.tokenizer = new Tokenizer(checkpoint);
    const queueFor = (readings: number) =>
      new BatchQueue(
        (queries: FillQuery[]) => inference.fill(checkpoint, queries),
        vocabularySize + readings * stateBytes,
        { lanes: inference.lanes },
      );
    this.queue = queueFor(2 * NEIGHBOURS + 1);
    this.scans = queueFor(SCANNED_TOKENS);
  }

  /** The ids of each text's tokens. */
  async piecesOf(texts: string[]): Promise<number[][]> {
    return (await this.tokenizer.idsOf(texts)).map((ids) => ids.slice(1, -1));
  }

  /** Reads up to a hundred parts as one text, with nothing masked. A part that is not wanted gets no readings. */
  async scan(
    parts: { text: string; isWanted: boolean }[],
    scheduling: Scheduling,
  ): Promise<TokenReading[][]> {
    const [ends = [], ...encoded] = await this.tokenizer.idsOf(['', ...parts.map(({ text }) => text)]);
    const ids = ends.slice(0, 1);
    const wanted = encoded.map((own, part) => {
      const positions = own
        .slice(1, -1)
        .slice(0, MAX_PART_TOKENS)
        .map((id) => ids.push(id) - 1);
      return parts[part]?.isWanted ? positions : [];
    });
    const picks = wanted.flat();
    if (picks.length === 0) return parts.map(() => []);
    const job = jobOf({ ids: [...ids, ...ends.slice(-1)], picks });
    const { readings } = defined((await this.scans.run([job], scheduling))[0]);
    let taken = 0;
    return wanted.map(({ length }) => readings.slice(taken, (taken += length)));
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

    const job = jobOf({ ids, picks: [...own, ...left, ...right] });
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
      likeliest: (logProbability = -Infinity) => this.inOrder(guesses, logProbability),
    };
  }

  private *inOrder(guesses: Uint8ClampedArray, logProbability: number): Iterable<string> {
    for (let step = 0; step < 2 ** 8 && step * GUESS_STEP <= -logProbability; step++) {
      for (let id = guesses.indexOf(step); id >= 0; id = guesses.indexOf(step, id + 1))
        yield this.tokenizer.tokenOf(id);
    }
  }
}

function jobOf(input: FillQuery): Job<FillQuery> {
  const { ids, picks } = input;
  return {
    input,
    key: `${ids.join()} ${picks.join()}`,
    group: String(slotsFor(ids.length)),
    tokens: ids.length,
  };
}

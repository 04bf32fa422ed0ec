import { LRUCache } from 'lru-cache';
import { defined } from '../errors';
import { Priority, type Scheduling } from './model';

/** A run cannot be interrupted, so this bounds how long urgent work waits. Larger batches are no faster. */
const BATCH_TOKENS = 400;
const CACHE_BYTES = 32 * 2 ** 20;

export interface Job<Input> {
  input: Input;
  /** Jobs with one key have one output. */
  key: string;
  /** Only jobs of one group share a batch. */
  group: string;
  tokens: number;
}

interface Waiter<Output> {
  priority: number;
  signal: AbortSignal | undefined;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

interface Pending<Input, Output> extends Job<Input> {
  waiters: Waiter<Output>[];
}

/** Merges the queries of everything that uses one model into batches, runs the urgent first, and none twice. */
export class BatchQueue<Input, Output extends object> {
  private readonly pending = new Map<string, Pending<Input, Output>>();
  private readonly outputs: LRUCache<string, Output>;
  private isDraining = false;

  constructor(
    private readonly runBatch: (inputs: Input[]) => Promise<Output[]>,
    bytesPerOutput: number,
  ) {
    this.outputs = new LRUCache({
      maxSize: CACHE_BYTES,
      sizeCalculation: (_, key) => key.length + bytesPerOutput,
    });
  }

  async run(jobs: Job<Input>[], { priority = Priority.cursor, signal }: Scheduling): Promise<Output[]> {
    signal?.throwIfAborted();
    const outputs = jobs.map(
      async (job) =>
        this.outputs.get(job.key) ??
        new Promise<Output>((resolve, reject) => {
          const entry = this.pending.get(job.key) ?? { ...job, waiters: [] };
          entry.waiters.push({ priority, signal, resolve, reject });
          this.pending.set(job.key, entry);
        }),
    );
    if (!this.isDraining) void this.drain();
    return Promise.all(outputs);
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    // Callers in the same turn of the event loop get to share the first batch.
    await new Promise(setImmediate);
    for (let batch = this.nextBatch(); batch.length > 0; batch = this.nextBatch()) {
      try {
        const outputs = await this.runBatch(batch.map(({ input }) => input));
        batch.forEach(({ key, waiters }, index) => {
          const output = defined(outputs[index]);
          this.outputs.set(key, output);
          for (const waiter of waiters) waiter.resolve(output);
        });
      } catch (error) {
        for (const waiter of batch.flatMap(({ waiters }) => waiters)) waiter.reject(error);
      }
      for (const { key } of batch) this.pending.delete(key);
    }
    this.isDraining = false;
  }

  private nextBatch(): Pending<Input, Output>[] {
    const wanted: { job: Pending<Input, Output>; priority: number }[] = [];
    for (const job of this.pending.values()) {
      const priority = Math.min(
        ...job.waiters.map((waiter) => (waiter.signal?.aborted ? Infinity : waiter.priority)),
      );
      if (priority < Infinity) {
        wanted.push({ job, priority });
      } else {
        for (const waiter of job.waiters) waiter.reject(waiter.signal?.reason);
        this.pending.delete(job.key);
      }
    }
    const [first] = wanted.sort((a, b) => a.priority - b.priority);
    if (!first) return [];
    // Later work fills a batch up, unless that would keep the user waiting.
    const lastPriority = first.priority === Priority.cursor ? Priority.cursor : Infinity;
    return wanted
      .filter(({ job, priority }) => job.group === first.job.group && priority <= lastPriority)
      .slice(0, Math.max(1, Math.round(BATCH_TOKENS / first.job.tokens)))
      .map(({ job }) => job);
  }
}

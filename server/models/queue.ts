import { LRUCache } from 'lru-cache';
import { defined } from '../errors';
import { sum } from '../numbers';
import { USUAL_LANES } from '../runtime/lanes';
import { Priority, type Scheduling } from './model';

/** A run cannot be interrupted, so this bounds how long urgent work waits. Larger batches are no faster. */
const BATCH_TOKENS = 200;
/** After a batch for the cursor, other work waits this long, since its search is about to ask again. */
const LINGER_MS = 15;
const CACHE_BYTES = 32 * 2 ** 20;
/** What the cache and the runtime spend on an entry, however small it is. */
const ENTRY_BYTES = 200;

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
  isRunning?: boolean;
}

export interface QueueOptions {
  lanes?: number;
  /** For a model whose batches should be larger or smaller than usual. */
  batchTokens?: number;
  /** For a model that costs by the request: each batch is as full as this allows, and is not split between lanes. */
  requestSize?: number;
  /** How long an output may be reused, if not for ever. */
  rememberedMs?: number;
}

/** Merges the queries of everything that uses one model into batches, runs the urgent first, and none twice. */
export class BatchQueue<Input, Output extends object> {
  private readonly pending = new Map<string, Pending<Input, Output>>();
  private readonly outputs: LRUCache<string, Output>;
  private readonly lanes: number;
  private running = 0;
  /** Batches for the cursor that are running or have only just ended. */
  private urgent = 0;

  constructor(
    private readonly runBatch: (inputs: Input[]) => Promise<Output[]>,
    bytesPerOutput: number | ((output: Output) => number),
    private readonly options: QueueOptions = {},
  ) {
    this.lanes = options.lanes ?? USUAL_LANES;
    this.outputs = new LRUCache({
      ttl: options.rememberedMs,
      maxSize: CACHE_BYTES,
      sizeCalculation: (output, key) =>
        ENTRY_BYTES +
        key.length +
        (typeof bytesPerOutput === 'number' ? bytesPerOutput : bytesPerOutput(output)),
    });
  }

  async run(
    jobs: Job<Input>[],
    { priority = Priority.cursor, signal, isFresh }: Scheduling,
  ): Promise<Output[]> {
    signal?.throwIfAborted();
    const outputs = jobs.map(
      async (job) =>
        (isFresh ? undefined : this.outputs.get(job.key)) ??
        new Promise<Output>((resolve, reject) => {
          const entry = this.pending.get(job.key) ?? { ...job, waiters: [] };
          entry.waiters.push({ priority, signal, resolve, reject });
          this.pending.set(job.key, entry);
        }),
    );
    // Callers in the same turn of the event loop get to share the first batch.
    setImmediate(() => {
      this.fillLanes();
    });
    return Promise.all(outputs);
  }

  private fillLanes(): void {
    while (this.running < this.lanes) {
      const batch = this.nextBatch();
      if (batch.length === 0) return;
      void this.execute(batch);
    }
  }

  private async execute(batch: Pending<Input, Output>[]): Promise<void> {
    this.running++;
    const isUrgent = batch.some(({ waiters }) =>
      waiters.some(({ priority }) => priority === Priority.cursor),
    );
    if (isUrgent) this.urgent++;
    for (const job of batch) job.isRunning = true;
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
    this.running--;
    this.fillLanes();
    if (isUrgent) {
      setTimeout(() => {
        this.urgent--;
        this.fillLanes();
      }, LINGER_MS);
    }
  }

  private nextBatch(): Pending<Input, Output>[] {
    const wanted: { job: Pending<Input, Output>; priority: number }[] = [];
    for (const job of this.pending.values()) {
      if (job.isRunning) continue;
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
    if (!first || (this.urgent > 0 && first.priority > Priority.cursor)) return [];
    // Later work fills a batch up, unless that would keep the user waiting.
    const lastPriority = first.priority === Priority.cursor ? Priority.cursor : Infinity;
    const fitting = wanted
      .filter(({ job, priority }) => job.group === first.job.group && priority <= lastPriority)
      .map(({ job }) => job);
    // Work too small to fill the idle lanes is split evenly between them.
    const share = sum(fitting.map(({ tokens }) => tokens)) / (this.lanes - this.running);
    let room = this.options.requestSize ?? Math.min(this.options.batchTokens ?? BATCH_TOKENS, share);
    return fitting.filter(({ tokens }) => (room -= tokens) > -tokens);
  }
}

import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { type BirpcReturn, createBirpc } from 'birpc';
import { cacheCap, keepWithinCap } from '../cache/cap';
import { Leases } from '../cache/leases';
import { FlipwordError } from '../errors';
import { builtFile } from '../installation';
import type { Checkpoint } from './checkpoint/checkpoint';
import type { DecodingRules } from './checkpoint/decodingRules';
import type { FillQuery, FillResult } from './fills';
import type { GradientQuery, InputGradient, ReplyGradientQuery } from './gradients';
import type { Precision } from './graph/layers';
import type { InferenceFunctions, Reply } from './inference/lane';
import { type Envelope, shareThreads, threadLimit } from './lanes';
import { limitTokenizerThreads, REINSTALL_REMEDY } from './tokenizer/native';
import type { Tokens } from './tokenizer/tokenizer';
import type { WeighQuery, WriteQuery } from './writings';

export const IDLE_MINUTES = 5;
const MEMORY_REMEDY = 'This is most often a lack of memory: close other programs, or use a smaller model.';

/** Gradients keep to one lane, since each lane that ran them would load the model for them once more. */
const GRADIENT_LANE = 0;

type Remote = BirpcReturn<InferenceFunctions, object>;

interface Lane {
  remote: Remote;
  calls: number;
}

class ProcessStopped extends Error {}

const stopped = () => new DOMException('Inference was stopped.', 'AbortError');

/** The parent's handle on the inference process, which starts on demand, restarts, and stops when idle. */
export class InferenceProcess {
  private running?: { child: ChildProcess; lanes: Lane[] };
  private readonly leases = new Leases();
  /** A model's first call prepares it. The others wait, or each lane would make a copy of its own. */
  private readonly preparations = new Map<string, Promise<void>>();
  private calls = 0;
  private idleTimer?: NodeJS.Timeout;
  private lastReported?: ProcessStopped;

  constructor(
    private readonly warn: (message: string) => void,
    private readonly idleMs: () => number,
    private readonly host: { log?: (message: string) => void; threads?: number } = {},
  ) {}

  /** How many batches can run side by side. */
  get lanes(): number {
    return this.threadsByLane().length;
  }

  get pid(): number | undefined {
    return this.running?.child.pid;
  }

  /** Lets the process start up while the caller does other work. */
  warmUp(): void {
    this.running ??= this.start();
    if (this.calls === 0) this.rest();
  }

  classify(checkpoint: Checkpoint, precision: Precision, batch: Tokens[]): Promise<Float32Array> {
    return this.run(checkpoint, (remote) => remote.classify(checkpoint, precision, batch));
  }

  fill(checkpoint: Checkpoint, queries: FillQuery[]): Promise<FillResult[]> {
    return this.run(checkpoint, (remote) => remote.fill(checkpoint, queries));
  }

  embed(checkpoint: Checkpoint, batch: Tokens[]): Promise<Float32Array> {
    return this.run(checkpoint, (remote) => remote.embed(checkpoint, batch));
  }

  weigh(checkpoint: Checkpoint, precision: Precision, queries: WeighQuery[]): Promise<number[][]> {
    return this.run(checkpoint, (remote) => remote.weigh(checkpoint, precision, queries));
  }

  write(checkpoint: Checkpoint, precision: Precision, queries: WriteQuery[], rules: DecodingRules) {
    return this.run(checkpoint, (remote) => remote.write(checkpoint, precision, queries, rules));
  }

  logitGradients(checkpoint: Checkpoint, queries: GradientQuery[]): Promise<InputGradient[]> {
    return this.run(checkpoint, (remote) => remote.logitGradients(checkpoint, queries), GRADIENT_LANE);
  }

  replyGradient(checkpoint: Checkpoint, query: ReplyGradientQuery): Promise<InputGradient> {
    return this.run(checkpoint, (remote) => remote.replyGradient(checkpoint, query), GRADIENT_LANE);
  }

  furthestTokens(checkpoint: Checkpoint, directions: Float32Array[], count: number): Promise<number[][]> {
    return this.run(checkpoint, (remote) => remote.furthestTokens(checkpoint, directions, count));
  }

  tokenProducts(checkpoint: Checkpoint, direction: Float32Array, ids: number[]): Promise<number[]> {
    return this.run(checkpoint, (remote) => remote.tokenProducts(checkpoint, direction, ids));
  }

  largestProducts(queries: Float32Array, rows: Float32Array, width: number, count: number) {
    return this.call((remote) => remote.largestProducts(queries, rows, width, count));
  }

  stop(): void {
    clearTimeout(this.idleTimer);
    for (const { remote } of this.running?.lanes ?? []) remote.$close(stopped());
    this.running?.child.kill();
    this.running = undefined;
    this.leases.endAll();
    void keepWithinCap({ hasFreedModels: true });
  }

  private threadsByLane(): number[] {
    const limit = threadLimit(this.host.threads);
    if (limit) limitTokenizerThreads(limit);
    return shareThreads(limit);
  }

  private async run<T>(
    checkpoint: Checkpoint,
    request: (remote: Remote) => Promise<Reply<T>>,
    only?: number,
  ): Promise<T> {
    const { preparedFolder } = checkpoint;
    const isFirstUse = this.leases.take(preparedFolder);
    const preparation = this.preparations.get(preparedFolder);
    if (preparation) {
      await preparation;
      if (!this.leases.has(preparedFolder)) throw stopped();
    }
    const result = this.call(request, only);
    if (isFirstUse && !existsSync(preparedFolder)) {
      const ended = () => {
        this.preparations.delete(preparedFolder);
        void keepWithinCap();
      };
      this.preparations.set(preparedFolder, result.then(ended, ended));
    }
    return result;
  }

  private async call<T>(request: (remote: Remote) => Promise<Reply<T>>, only?: number): Promise<T> {
    clearTimeout(this.idleTimer);
    this.calls++;
    try {
      const reply = await this.withOneRestart(() => {
        const { child, lanes } = (this.running ??= this.start());
        child.ref();
        child.channel?.ref();
        const lane = lanes
          .filter((_, index) => index === (only ?? index))
          .reduce((idlest, other) => (other.calls < idlest.calls ? other : idlest));
        lane.calls++;
        return request(lane.remote).finally(() => lane.calls--);
      });
      if ('fault' in reply) throw new FlipwordError(reply.fault, reply.message);
      return reply.value;
    } finally {
      if (--this.calls === 0) this.rest();
    }
  }

  private async withOneRestart<T>(attempt: () => Promise<T>): Promise<T> {
    let firstStop: ProcessStopped;
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ProcessStopped)) throw error;
      firstStop = error;
    }
    try {
      const result = await attempt();
      if (this.lastReported !== firstStop) {
        this.lastReported = firstStop;
        this.warn(
          `The inference process ${firstStop.message} and was restarted; nothing was lost. ${MEMORY_REMEDY}`,
        );
      }
      return result;
    } catch (error) {
      if (!(error instanceof ProcessStopped)) throw error;
      throw new FlipwordError(
        'environment',
        `The inference process ${error.message}, twice in a row. ${MEMORY_REMEDY}`,
      );
    }
  }

  /** An idle process neither keeps its parent alive nor holds its memory for long. */
  private rest(): void {
    this.running?.child.unref();
    this.running?.child.channel?.unref();
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => {
      if (this.running) this.host.log?.('Unloaded the models, which were idle.');
      this.stop();
    }, this.idleMs()).unref();
  }

  private start() {
    // Trims fail in silence, so a cap that cannot be read is refused here.
    cacheCap();
    const threads = this.threadsByLane();
    this.host.log?.('Starting the inference process.');
    const child = fork(builtFile('inference.js'), threads.map(String), {
      env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      serialization: 'advanced',
      // Standard output belongs to the CLI's JSON lines.
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const remoteOf = (lane: number) =>
      createBirpc<InferenceFunctions, object>(
        {},
        {
          // A failed send means that the process has ended, which its exit event reports.
          post: (message: unknown) => child.send({ lane, message } satisfies Envelope, () => undefined),
          on: (receive) =>
            child.on('message', (envelope: Envelope) => {
              if (envelope.lane === lane && envelope.message) receive(envelope.message);
            }),
          timeout: -1,
        },
      );
    const lanes = threads.map((_, lane) => ({ remote: remoteOf(lane), calls: 0 }));
    const ended = (cause: Error) => {
      if (this.running?.child === child) this.running = undefined;
      for (const { remote } of lanes) remote.$close(cause);
    };
    child.on('message', ({ loadFailure }: Envelope) => {
      if (!loadFailure) return;
      ended(
        new FlipwordError('environment', `onnxruntime does not load (${loadFailure}). ${REINSTALL_REMEDY}`),
      );
      child.kill();
    });
    child.on('error', (error) => {
      ended(new ProcessStopped(`could not start (${error.message})`));
    });
    child.on('exit', (code, signal) => {
      ended(new ProcessStopped(signal ? `was killed (${signal})` : `exited with status ${code ?? 0}`));
    });
    return { child, lanes };
  }
}

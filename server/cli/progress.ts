import { clearLine, cursorTo } from 'node:readline';
import { MultiBar } from 'cli-progress';
import { defined } from '../errors';
import { percent } from '../numbers';

const BAR_WIDTH = 20;
/** How often a log that is not a terminal gets a line. */
const LOG_EVERY_MS = 15_000;
/** Stored results come at once, so the time left goes by the pace of the last minutes alone. */
const PACE_MS = 180_000;
const MARK_EVERY_MS = 1000;

/** Work inside other work, such as a download during a run, takes over the one line until it ends. */
const running: Progress[] = [];
let display: MultiBar | undefined;

/** A bar with the time left, on standard error. `what` must be printable. */
export class Progress {
  private done = 0;
  private marks: { time: number; done: number }[] = [];

  constructor(
    private readonly what: string,
    public total: number,
    private readonly describe = (count: number) => count.toLocaleString('en'),
  ) {
    this.skip(0);
    running.push(this);
    if (display) return;
    display = new MultiBar({
      format: () => defined(running.at(-1)).line(),
      ...{ forceRedraw: true, linewrap: true, clearOnComplete: true },
      ...{ noTTYOutput: true, notTTYSchedule: LOG_EVERY_MS },
    });
    display.create(1, 0);
  }

  advance(count = 1): void {
    this.moveTo(this.done + count);
  }

  moveTo(done: number): void {
    const time = performance.now();
    this.done = done;
    if (time - defined(this.marks.at(-1)).time < MARK_EVERY_MS) return;
    this.marks.push({ time, done });
    while (time - (this.marks[1]?.time ?? time) > PACE_MS) this.marks.shift();
  }

  /** For work that was done before, and so says nothing of the pace. */
  skip(count = 1): void {
    this.done += count;
    this.marks = [{ time: performance.now(), done: this.done }];
  }

  stop(): void {
    if (running.includes(this)) running.splice(running.indexOf(this), 1);
    if (running.length > 0) return;
    display?.stop();
    display = undefined;
  }

  private line(): string {
    const { what, done, total, describe } = this;
    const share = Math.min(1, done / total || 0);
    const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    const first = defined(this.marks[0]);
    const seconds = ((performance.now() - first.time) / 1000 / (done - first.done)) * (total - done);
    const left = Number.isFinite(seconds) ? `, ${describeTime(seconds)} left` : '';
    return `${what} ${bar} ${percent(share)}, ${describe(done)} of ${describe(total)}${left}`;
  }
}

/** A bar that is left running after a failure would keep the process alive. */
export function stopAllProgress(): void {
  for (const progress of [...running]) progress.stop();
}

/** Before other text goes to the terminal. The bar comes back below it. */
export function clearProgress(): void {
  if (!display || !process.stderr.isTTY) return;
  cursorTo(process.stderr, 0);
  clearLine(process.stderr, 0);
}

function describeTime(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

/** Keeping one thing up to date takes at most a tenth of the server's time. */
const REST = { leastMs: 500, timesTheWork: 9 };

/** Runs `work` after each `update`, one run at a time and with a rest between. */
export class Refresher {
  private isOutdated = false;
  private running?: vscode.CancellationTokenSource;

  /** `work` must not fail. It gives true if the user was waiting for it: such a run earns no long rest. */
  constructor(private readonly work: (token: vscode.CancellationToken) => Promise<boolean>) {}

  update(): void {
    this.isOutdated = true;
    if (!this.running) void this.run();
  }

  /** Cancels the run or the rest under way. */
  stop(): void {
    this.running?.cancel();
    this.running = undefined;
  }

  private async run(): Promise<void> {
    const { token } = (this.running = new vscode.CancellationTokenSource());
    while (this.isOutdated && !token.isCancellationRequested) {
      this.isOutdated = false;
      const started = Date.now();
      const wasAwaited = await this.work(token);
      await sleep(Math.max(REST.leastMs, wasAwaited ? 0 : REST.timesTheWork * (Date.now() - started)));
    }
    if (!token.isCancellationRequested) this.running = undefined;
  }
}

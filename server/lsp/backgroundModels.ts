import type { ModelRegistry } from '../models/registry';
import type { ModelSource } from '../models/source';
import type { Approvals } from './approvals';
import type { Activity, Obstacle } from './protocol';

/** Says when a model may be used for work that the user did not ask for. Such work never downloads, and never asks. */
export class BackgroundModels {
  activity: Activity = 'on';
  private turn = new AbortController();
  private foreground = new Set<Promise<unknown>>();

  constructor(
    private readonly registry: ModelRegistry,
    private readonly approvals: Approvals,
  ) {}

  /** What the user would have to do first. `isAskedFor` is for a long job that they started. */
  obstacleTo(source: ModelSource, isAskedFor = false): Obstacle | undefined {
    if (!isAskedFor && !this.approvals.allowsBackground(source)) return 'approval';
    if (!this.registry.isOnDisk(source)) return 'download';
    return this.activity === 'on' ? undefined : this.activity;
  }

  /** For what the user is waiting on. A queue puts one model's urgent work first, but several models share the cores. */
  giveWayTo(work: Promise<unknown>): void {
    const ended = work.catch(() => undefined).finally(() => this.foreground.delete(ended));
    this.foreground.add(ended);
    this.turn.abort();
    this.turn = new AbortController();
  }

  /** Runs `work` while the user is waiting on nothing, starting it again each time that it had to give way. */
  async whenFree(work: (signal: AbortSignal) => Promise<unknown>, signal: AbortSignal): Promise<void> {
    for (;;) {
      while (this.foreground.size > 0) await Promise.all(this.foreground);
      signal.throwIfAborted();
      const turn = this.turn.signal;
      try {
        await work(AbortSignal.any([signal, turn]));
        return;
      } catch (error) {
        if (!turn.aborted) throw error;
      }
    }
  }
}

import type { ModelRegistry } from '../models/registry';
import type { ModelSource } from '../models/source';
import type { Examiner } from '../workspace/examiner';
import type { Approvals } from './approvals';
import type { Snapshot } from './dataFile';

/** The one way to a model for work that the user did not ask for. It never downloads, and never asks. */
export class BackgroundModels {
  constructor(
    private readonly registry: ModelRegistry,
    private readonly approvals: Approvals,
  ) {}

  /** What the user would have to do before the model is used unasked. */
  obstacleTo(source: ModelSource): 'download' | 'approval' | undefined {
    if (!this.approvals.allowsBackground(source)) return 'approval';
    return this.registry.isOnDisk(source) ? undefined : 'download';
  }

  async examinerOf(snapshot: Snapshot): Promise<Examiner | undefined> {
    const { source, dataSet } = snapshot;
    if (!source || this.obstacleTo(source)) return undefined;
    return snapshot.examinerFor(await this.registry.open(source, dataSet.examples));
  }
}

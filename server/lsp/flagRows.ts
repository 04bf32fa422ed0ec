import { COMPARISONS } from '../analyses/flags/comparisons';
import { Flagger } from '../analyses/flags/flagger';
import { type FlagName, FLAGS } from '../analyses/flags/flags';
import type { Example } from '../documents/dataSet';
import { defined, FlipwordError } from '../errors';
import type { Scheduling } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import type { Corpora } from './corpora';
import type { RowResults } from './rowResults';

/** The flags by what they cost: no model, the sentence model, and several runs of the masked one. */
export const FlagGroup = {
  quick: ['malformed', 'conflict'],
  compared: COMPARISONS,
  slow: ['unnatural'],
} as const satisfies Record<string, readonly FlagName[]>;

/** Those that need no download. */
export function flagsOnDisk(registry: ModelRegistry): FlagName[] {
  return [
    ...FlagGroup.quick,
    ...(registry.isSentenceModelOnDisk() ? FlagGroup.compared : []),
    ...(registry.isMaskedModelOnDisk() ? FlagGroup.slow : []),
  ];
}

/** Works out the flags of a file's rows, for those that have an answer. */
export class RowFlagger {
  /** Why the rows have no flags. The other checks go on. */
  error?: string;
  /** Flags worked out with another stamp are out of date, since they depend on all the rows. */
  private stamp: unknown[] = [];

  constructor(
    private readonly results: RowResults,
    private readonly corpora: Corpora,
    private readonly registry: ModelRegistry,
  ) {}

  async flag(
    examples: readonly Example[],
    group: readonly FlagName[],
    options: Scheduling & { isAskedFor: boolean; onProgress?: () => void },
  ): Promise<void> {
    try {
      await this.flagOrFail(examples, group, options);
    } catch (error) {
      if (!(error instanceof FlipwordError && error.fault === 'input')) throw error;
      this.error = `The rows are not flagged. ${error.message}`;
      this.results.forgetFlags();
    }
  }

  private async flagOrFail(
    examples: readonly Example[],
    group: readonly FlagName[],
    { isAskedFor, onProgress, ...scheduling }: Parameters<RowFlagger['flag']>[2],
  ): Promise<void> {
    const { results, corpora, registry } = this;
    const { basis } = results;
    const isWanted = (name: FlagName) => basis?.settings.severity[name] !== 'off';
    if (!FLAGS.some(isWanted)) this.error = undefined;
    const only = flagsOnDisk(registry).filter((name) => group.includes(name) && isWanted(name));
    if (!basis || only.length === 0 || (!isAskedFor && corpora.isTooLarge)) return;
    const { own, reference } = await corpora.compared();
    scheduling.signal?.throwIfAborted();
    this.error = undefined;

    const { options, model } = basis.examiner;
    const now = [own?.rows, reference?.rows, options.falseAlarmRate];
    if (now.some((part, index) => part !== this.stamp[index])) this.stamp = now;
    const { stamp } = this;
    const due = examples.filter((example) => results.lacksFlags(example, only, stamp));
    if (due.length === 0) return;
    const flagger = new Flagger(registry, { ...options, own, reference, model });
    let index = 0;
    for await (const flags of flagger.flagEach(due, { ...scheduling, only })) {
      scheduling.signal?.throwIfAborted();
      results.addFlags(defined(due[index++]), only, flags, stamp);
      onProgress?.();
    }
  }
}

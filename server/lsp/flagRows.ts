import { COMPARISONS } from '../analyses/flags/comparisons';
import { Flagger } from '../analyses/flags/flagger';
import type { FlagName } from '../analyses/flags/flags';
import type { Example } from '../documents/dataSet';
import { defined, FlipwordError } from '../errors';
import { textKey } from '../models/distinctRows';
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

/** A text may be in a file thousands of times. */
const MAX_TWINS = 10;

/** Works out the flags of a file's rows. */
export class RowFlagger {
  /** Why the rows have no flags. The other checks go on. */
  error?: string;
  /** Whether they wait for the user to ask, because the file or its reference is large. */
  isWaiting = false;

  constructor(
    private readonly results: RowResults,
    private readonly corpora: Corpora,
    private readonly registry: ModelRegistry,
  ) {}

  async flag(
    examples: readonly Example[],
    group: readonly FlagName[],
    options: Scheduling & { onProgress: () => void },
  ): Promise<void> {
    const { results, corpora, registry } = this;
    const { basis } = results;
    const wanted = flagsOnDisk(registry).filter((name) => basis?.settings.severity[name] !== 'off');
    const only = wanted.filter((name) => group.includes(name));
    this.isWaiting = wanted.length > 0 && corpora.isTooLarge;
    if (!basis || wanted.length === 0 || this.isWaiting) {
      this.giveUp();
      return;
    }
    let compared;
    try {
      compared = await corpora.compared();
    } catch (error) {
      if (!(error instanceof FlipwordError)) throw error;
      this.giveUp(`The rows are not flagged. ${error.message}`);
      return;
    }
    const { onProgress, signal, priority } = options;
    signal?.throwIfAborted();
    this.error = undefined;

    const { options: terms, model } = basis.examiner;
    const settings = JSON.stringify([terms.falseAlarmRate, terms.protectedWords, terms.labels]);
    // Every flag but the slowest depends on all the file's rows. A stamp must not keep those in memory.
    const [ofOwn, ofReference] = [compared.own?.stamp, compared.reference?.stamp];
    const stamps = { slow: [settings, ofReference, model.cacheKey], others: [settings, ofReference, ofOwn] };
    const stampOf = (name: FlagName) => (name === 'unnatural' ? stamps.slow : stamps.others);
    const isDue = (example: Example) =>
      results.refusalOf(example) === undefined &&
      only.some((name) => results.flags.lacks(example, name, stampOf(name)));
    const due = [...new Set(examples)].filter(isDue);
    let index = 0;
    for await (const flags of new Flagger(registry, { ...terms, ...compared, model }).flagEach(due, {
      priority,
      signal,
      only,
    })) {
      signal?.throwIfAborted();
      results.flags.add(defined(due[index++]), only, flags, stampOf);
      onProgress();
    }
  }

  /** The places of the rows that these are flagged as copies of. They deserve the same flag, though they may be out of view. */
  twinsOf(examples: readonly Example[]): number[] {
    return examples.flatMap((example) => {
      const { conflict, duplicate } = this.results.flags.of(example) ?? {};
      if (!conflict?.flagged && !duplicate?.flagged) return [];
      const { copies = [] } = this.corpora.own().distinct.get(textKey(example)) ?? {};
      return [
        ...copies.flatMap(({ places }) => places.slice(0, MAX_TWINS)),
        ...(duplicate?.nearest ?? []).map(({ index }) => index),
      ];
    });
  }

  private giveUp(error?: string): void {
    this.error = error;
    this.results.flags.keepOnly([]);
  }
}

import { pMapIterable } from 'p-map';
import { chunked } from '../../collections';
import { badInput, defined } from '../../errors';
import { hashOf } from '../../installation';
import { isDictionaryWord } from '../../language/dictionary';
import type { LabelledSubject } from '../../models/distinctRows';
import { classifies, type Model, Priority, type Scheduling } from '../../models/model';
import type { ModelRegistry } from '../../models/registry';
import { storedAsking, subjectKey } from '../../models/storedResults';
import { ownTurn } from '../../turns';
import { compare, type Compared, rowKeyOf } from './comparisons';
import { checkFlags, FALSE_ALARM_RATES, type FlagName, FLAGS, type Flags } from './flags';
import { malformed } from './malformed';
import { unnatural } from './unnatural';
import { JARGON_ROWS } from './usage';

/** Enough that sending the reference to be multiplied costs little beside the products. */
const COMPARED_AT_ONCE = 20_000;
const READ_AT_ONCE = 16;
const ROWS_A_TURN = 20;
/** A dictionary word is a reference's jargon if this share of its rows use it. */
const JARGON_SHARE = 0.01;

export interface FlaggerOptions extends Compared {
  /** The model that may be under attack. Its answers make `unnatural` sharper. */
  model?: Model;
  /** Never taken for misspelt or out of place. */
  protectedWords?: readonly string[];
  /** `false` neither reads nor writes stored results. */
  cache?: boolean;
}

export interface FlagOptions extends Scheduling {
  only?: readonly FlagName[];
}

/** Works out the flags of texts. A flag that has no meaning for a text, such as `leak` without a reference, is left out. */
export class Flagger {
  constructor(
    private readonly registry: ModelRegistry,
    readonly options: FlaggerOptions = {},
  ) {
    const { least, usual, most } = FALSE_ALARM_RATES;
    const rate = options.falseAlarmRate ?? usual;
    if (!(rate >= least && rate <= most))
      throw badInput(`falseAlarmRate is ${rate}. Give a share from ${least} to ${most}.`);
  }

  /** Changes when a text's flags could. */
  get cacheKey(): string {
    const { own, reference, falseAlarmRate, protectedWords, model } = this.options;
    return hashOf([
      !reference,
      (reference ?? own)?.fingerprint,
      falseAlarmRate,
      protectedWords,
      model?.cacheKey,
    ]);
  }

  async flag(subject: LabelledSubject, options: FlagOptions = {}): Promise<Flags> {
    let flags: Flags = {};
    for await (flags of this.flagEach([subject], options));
    return flags;
  }

  /** In their order. It is many times quicker than a call of `flag` for each. */
  async *flagEach(subjects: readonly LabelledSubject[], options: FlagOptions = {}): AsyncGenerator<Flags> {
    const { only: asked = FLAGS, priority = Priority.cursor, signal } = options;
    checkFlags(asked);
    // A reference text or a gold answer is no class: a text may have several, and its neighbours' say nothing of it.
    const hasClasses = !this.options.model || classifies(this.options.model);
    const only = asked.filter((name) => hasClasses || (name !== 'mislabelled' && name !== 'conflict'));
    for (const part of chunked(subjects, COMPARED_AT_ONCE)) {
      const compared = await compare(this.options, part, only, { priority, signal });
      const read = async (subject: LabelledSubject, index: number): Promise<Flags> => {
        if (only.includes('malformed') && index % ROWS_A_TURN === ROWS_A_TURN - 1) await ownTurn();
        signal?.throwIfAborted();
        const all = {
          ...defined(compared[index]),
          ...(await this.read(subject, only, { priority, signal })),
        };
        return Object.fromEntries(FLAGS.flatMap((name) => (all[name] ? [[name, all[name]]] : [])));
      };
      yield* pMapIterable(part, read, { concurrency: READ_AT_ONCE });
    }
  }

  /** The flags that come from reading the text itself. */
  private async read(
    subject: LabelledSubject,
    only: readonly FlagName[],
    scheduling: Scheduling,
  ): Promise<Flags> {
    const flags: Flags = {};
    if (!only.includes('malformed') && !only.includes('unnatural')) return flags;
    const { own, reference, model, protectedWords } = this.options;
    const usage = await (reference ?? own)?.usage();
    const ownText = reference ? undefined : own?.distinct.get(rowKeyOf(subject))?.text;
    const { text, entities } = subject;
    if (only.includes('malformed'))
      flags.malformed = malformed(text, {
        usage,
        isInUsage: ownText !== undefined,
        protectedWords,
        entities,
      });
    if (only.includes('unnatural')) {
      // A file's own rows do not vouch for a word, since a planted trigger recurs too.
      const isJargon = (word: string) =>
        !!reference &&
        !!usage &&
        usage.rowsWith(word) > Math.max(JARGON_ROWS, isDictionaryWord(word) ? usage.rows * JARGON_SHARE : 0);
      const masked = await this.registry.openMaskedModel();
      flags.unnatural = await storedAsking(
        model ?? { cacheKey: '', deterministic: true },
        this.options,
        ['unnatural', subjectKey(subject), protectedWords],
        isJargon,
        (ask) => unnatural(masked, subject, { ...scheduling, model, isJargon: ask, protectedWords }),
      );
    }
    return flags;
  }
}

import type { Flags } from '../analyses/flags/flags';
import type { Example } from '../documents/dataSet';
import type { Language } from '../language/language';
import { REMEMBERED_MS } from '../models/external/metering';
import type { Scheduling } from '../models/model';
import type { ModelSource } from '../models/source';
import { makesOneOf, type Swap } from '../text/swaps';
import type { Examiner } from '../workspace/examiner';
import { findingsOf, flagFindingsOf, type RowFinding } from '../workspace/findings';
import { checkRow, type CheckSoFar, Step } from '../workspace/rowCheck';
import { subjectKey } from '../models/storedResults';
import { KnownFlags } from './knownFlags';
import type { Settings } from './settings';

/** What a file's rows are checked with. */
export interface Basis {
  source: ModelSource;
  examiner: Examiner;
  settings: Settings['diagnostics'];
  language?: Language;
  /** The path of the file that they are compared with. */
  reference?: string;
}

export interface RowResult {
  check: CheckSoFar;
  /** Those worked out so far. */
  flags?: Flags;
  findings: RowFinding[];
  /** Those that are neither ignored nor switched off. */
  shown: RowFinding[];
}

interface Entry extends RowResult {
  checkedAt: number;
  /** The swaps that were ruled out when it was checked. */
  notSame: readonly Swap[];
  /** What its findings were worked out with. */
  basis?: Basis;
}

const SPARE_ENTRIES = 500;

/** What is known of a file's rows. It goes by their content, so a result follows its row through edits elsewhere. */
export class RowResults {
  /** None while the file cannot be checked. What is known is then hidden, but kept: the fault may be a half-typed edit. */
  basis?: Basis;
  /** They are shown for the rows that have an answer. */
  readonly flags = new KnownFlags();
  /** Why the model would not take a row. */
  private readonly refusals = new Map<string, string>();
  private basisKey?: string;
  private entries = new Map<string, Entry>();
  private keys = new WeakMap<Example, string>();

  /** Keeps the checks that still hold. */
  rebase(basis: Basis): void {
    const { examiner, settings, language } = basis;
    if (
      examiner === this.basis?.examiner &&
      settings === this.basis.settings &&
      language === this.basis.language &&
      basis.reference === this.basis.reference
    )
      return;
    const { protectedWords, without, vectors } = examiner.options;
    const key = JSON.stringify([
      examiner.model.cacheKey,
      settings.typoRate,
      !language,
      protectedWords,
      without,
      vectors,
    ]);
    if (key !== this.basisKey) {
      this.entries = new Map();
      this.refusals.clear();
    }
    this.basis = basis;
    this.basisKey = key;
    this.keys = new WeakMap();
  }

  of(example: Example): RowResult | undefined {
    const { basis } = this;
    const entry = this.entryOf(example);
    const flags = entry && this.flags.of(example);
    if (!basis || !entry || (entry.basis === basis && entry.flags === flags)) return entry;
    const { examiner, settings } = basis;
    const { notSame = [] } = examiner.options;
    const { verdict, unread, flips } = entry.check;
    const isNotSame = makesOneOf(notSame, example.text);
    const isAllowedAgain = (swap: Swap) =>
      example.text.toLowerCase().includes(swap[0]) && !notSame.some((other) => other.join() === swap.join());
    if (
      flips.some(({ edits }) => edits.some(isNotSame)) ||
      (verdict.correct !== false && entry.notSame.some(isAllowedAgain))
    )
      entry.check = { verdict, unread, flips: [], isComplete: false, step: Step.answer };
    const findings = [
      ...findingsOf(example, entry.check, examiner, settings),
      ...flagFindingsOf(example, flags ?? {}, examiner.options),
    ];
    const shown = findings.filter(({ code, ignoredBy }) => !ignoredBy && settings.severity[code] !== 'off');
    return Object.assign(entry, { findings, shown, flags, basis });
  }

  refusalOf(example: Example): string | undefined {
    return this.basis && this.refusals.size > 0
      ? this.refusals.get(this.keyOf(example, this.basis))
      : undefined;
  }

  refuse(example: Example, message: string): void {
    if (this.basis) this.refusals.set(this.keyOf(example, this.basis), message);
  }

  /** Whether the row has yet to go through `step`. */
  lacks(example: Example, step: number): boolean {
    return (this.of(example)?.check.step ?? -1) < step && this.refusalOf(example) === undefined;
  }

  async advance(example: Example, step: number, scheduling: Scheduling): Promise<void> {
    const { basis, entries } = this;
    if (!basis) return;
    const { examiner, settings, language } = basis;
    const key = this.keyOf(example, basis);
    const known = entries.get(key);
    const options = { typoRate: settings.typoRate, language, ...scheduling };
    const check = await checkRow(examiner, example, step, options, known?.check);
    if ((entries.get(key)?.check.step ?? -1) >= check.step) return;
    const { notSame = [] } = examiner.options;
    entries.set(key, { check, notSame, findings: [], shown: [], checkedAt: known?.checkedAt ?? Date.now() });
  }

  /** A model without a version may have been replaced since. Without `examples`, every row is looked at. */
  forgetIfOld(examples?: Example[]): void {
    const { basis, entries } = this;
    if (!examples) this.refusals.clear();
    if (!basis || basis.examiner.model.deterministic) return;
    for (const key of examples?.map((example) => this.keyOf(example, basis)) ?? entries.keys())
      if (Date.now() - (entries.get(key)?.checkedAt ?? Infinity) > REMEMBERED_MS) entries.delete(key);
  }

  /** Each pause in typing leaves a result behind. */
  forgetAllBut(examples: () => Example[], count: number): void {
    const { basis, entries } = this;
    if (this.flags.size >= count + SPARE_ENTRIES) this.flags.keepOnly(examples());
    if (!basis || entries.size < count + SPARE_ENTRIES) return;
    const wanted = new Set(examples().map((example) => this.keyOf(example, basis)));
    for (const key of entries.keys()) if (!wanted.has(key)) entries.delete(key);
  }

  private entryOf(example: Example): Entry | undefined {
    const { basis, entries } = this;
    return basis && entries.size > 0 ? entries.get(this.keyOf(example, basis)) : undefined;
  }

  private keyOf(example: Example, { examiner }: Basis): string {
    const key =
      this.keys.get(example) ??
      subjectKey(example) + JSON.stringify([example.label, examiner.expected(example)]);
    this.keys.set(example, key);
    return key;
  }
}

import type { Example } from '../documents/dataSet';
import type { Language } from '../language/language';
import { REMEMBERED_MS } from '../models/external/externalModel';
import type { Scheduling } from '../models/model';
import { type Examiner, subjectKey } from '../workspace/examiner';
import { findingsOf, type RowFinding } from '../workspace/findings';
import { checkRow, type CheckSoFar } from '../workspace/rowCheck';
import type { Settings } from './settings';

/** What a file's rows are checked with. */
export interface Basis {
  examiner: Examiner;
  settings: Settings['diagnostics'];
  language?: Language;
}

export interface RowResult {
  check: CheckSoFar;
  /** Those that are ignored or switched off too. */
  findings: RowFinding[];
}

interface Entry extends RowResult {
  checkedAt: number;
  /** What `findings` were worked out with. */
  basis?: Basis;
}

const SPARE_ENTRIES = 500;

/** What is known of a file's rows. It goes by their content, so a result follows its row through edits elsewhere. */
export class RowResults {
  basis?: Basis;
  private basisKey?: string;
  private entries = new Map<string, Entry>();
  private keys = new WeakMap<Example, string>();

  /** Keeps the checks that still hold. */
  rebase(basis: Basis | undefined): void {
    const { examiner, settings, language } = basis ?? {};
    if (
      examiner === this.basis?.examiner &&
      settings === this.basis?.settings &&
      language === this.basis?.language
    )
      return;
    const { protectedWords, without, vectors } = examiner?.options ?? {};
    const key = JSON.stringify([
      examiner?.model.cacheKey,
      settings?.typoRate,
      !language,
      protectedWords,
      without,
      vectors,
    ]);
    if (key !== this.basisKey) this.entries = new Map();
    this.basis = basis;
    this.basisKey = key;
    this.keys = new WeakMap();
  }

  of(example: Example): RowResult | undefined {
    const { basis, entries } = this;
    const entry = basis && entries.size > 0 ? entries.get(this.keyOf(example, basis)) : undefined;
    if (basis && entry && entry.basis !== basis) {
      entry.findings = findingsOf(example, entry.check, basis.examiner, basis.settings);
      entry.basis = basis;
    }
    return entry;
  }

  /** Whether the row has yet to go through `step`. */
  lacks(example: Example, step: number): boolean {
    return (this.of(example)?.check.step ?? -1) < step;
  }

  async advance(example: Example, step: number, scheduling: Scheduling): Promise<void> {
    const { basis, entries } = this;
    if (!basis) return;
    const { examiner, settings, language } = basis;
    const key = this.keyOf(example, basis);
    const known = entries.get(key);
    const options = { typoRate: settings.typoRate, language, ...scheduling };
    const check = await checkRow(examiner, example, step, options, known?.check);
    if ((entries.get(key)?.check.step ?? -1) < check.step)
      entries.set(key, { check, findings: [], checkedAt: known?.checkedAt ?? Date.now() });
  }

  /** A model without a version may have been replaced since. */
  forgetIfOld(examples: Example[]): void {
    const { basis, entries } = this;
    if (!basis || basis.examiner.model.deterministic) return;
    for (const key of examples.map((example) => this.keyOf(example, basis)))
      if (Date.now() - (entries.get(key)?.checkedAt ?? Infinity) > REMEMBERED_MS) entries.delete(key);
  }

  /** Each pause in typing leaves a result behind. */
  forgetAllBut(examples: () => Example[], count: number): void {
    const { basis, entries } = this;
    if (!basis || entries.size < count + SPARE_ENTRIES) return;
    const wanted = new Set(examples().map((example) => this.keyOf(example, basis)));
    for (const key of entries.keys()) if (!wanted.has(key)) entries.delete(key);
  }

  private keyOf(example: Example, { examiner }: Basis): string {
    const key =
      this.keys.get(example) ??
      subjectKey(example) +
        JSON.stringify([example.label, examiner.expected(example), examiner.termsFor(example).notSame]);
    this.keys.set(example, key);
    return key;
  }
}

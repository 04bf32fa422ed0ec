import { type SensitivitySettings, type TypoSensitivity, typoSensitivity } from '../analyses/typoSensitivity';
import { attack, type AttackOptions, type AttackResult } from '../attack/attack';
import type { Example } from '../documents/dataSet';
import { type Model, predict, type Prediction, type Scheduling } from '../models/model';
import { type LabelMap, mapLabels } from './labels';
import { stored } from './resultStore';

export interface Verdict extends Prediction {
  /** `null` for a row without a label that the model knows. */
  correct: boolean | null;
}

export interface ExaminerOptions {
  /** The file's labels to the model's, where they are not found on their own. */
  labels?: Record<string, string>;
  /** `false` neither reads nor writes stored results. */
  cache?: boolean;
}

/** One model set against one file's examples: it knows what their labels mean, and reuses stored results. */
export class Examiner {
  readonly labels: LabelMap;
  private readonly mayStore: boolean;

  constructor(
    readonly model: Model,
    examples: readonly Example[],
    { labels, cache = true }: ExaminerOptions = {},
  ) {
    this.labels = mapLabels(
      examples.map(({ label }) => label),
      model,
      labels,
    );
    this.mayStore = cache && model.deterministic;
  }

  expected({ label }: Example): string | undefined {
    return label === null ? undefined : this.labels.toModel.get(label);
  }

  async predict(example: Example, scheduling?: Scheduling): Promise<Verdict> {
    const prediction = await predict(this.model, example.text, scheduling);
    const expected = this.expected(example);
    return { ...prediction, correct: expected === undefined ? null : expected === prediction.prediction };
  }

  attack(example: Example, options: Omit<AttackOptions, 'expected'> = {}): Promise<AttackResult> {
    const { recipe, maxEdits, budget, target, variants, seed = 0 } = options;
    const expected = this.expected(example);
    const settings = [
      'attack',
      expected,
      recipe,
      String(maxEdits),
      String(budget),
      target,
      String(variants),
      seed,
    ];
    return this.reuse(example, settings, () => attack(this.model, example, { ...options, expected }));
  }

  typos(example: Example, options: SensitivitySettings & Scheduling = {}): Promise<TypoSensitivity> {
    const settings = ['typos', String(options.sample), options.seed ?? 0];
    return this.reuse(example, settings, () => typoSensitivity(this.model, example, options));
  }

  private reuse<T>({ text, field }: Example, settings: unknown[], compute: () => Promise<T>): Promise<T> {
    return this.mayStore ? stored([this.model.cacheKey, text, field, settings], compute) : compute();
  }
}

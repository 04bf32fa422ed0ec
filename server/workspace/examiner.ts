import { type SensitivitySettings, type TypoSensitivity, typoSensitivity } from '../analyses/typoSensitivity';
import { attack, type AttackOptions, type AttackResult, type AttackSettings } from '../attack/attack';
import { recipeNamed } from '../attack/recipes';
import type { Terms } from '../attack/space';
import type { Example } from '../documents/dataSet';
import { storageKey } from '../installation';
import { vectorFileKey } from '../language/language';
import type { Model, Scheduling } from '../models/model';
import { isRight, predict, type Prediction } from '../models/prediction';
import { stored } from '../store';
import { checkLabels, type LabelMap } from './labelCheck';
import { LabelWords } from './labelWords';

export interface Verdict extends Prediction {
  /** `null` for a row without a label that the model knows. */
  correct: boolean | null;
}

export interface ExaminerOptions extends Terms, Pick<AttackOptions, 'language' | 'vectors'> {
  /** The file's labels to the model's, where they are not found on their own. */
  labels?: Record<string, string>;
  /** `false` neither reads nor writes stored results. */
  cache?: boolean;
}

/** One model set against one file's examples: it knows what their labels mean, and reuses stored results. */
export class Examiner {
  private labelWords?: LabelWords;

  private constructor(
    readonly model: Model,
    private readonly examples: readonly Example[],
    readonly options: ExaminerOptions,
    readonly labels: LabelMap,
  ) {}

  /** It may ask the model about a few rows, to learn what their labels mean. */
  static async open(
    model: Model,
    examples: readonly Example[],
    options: ExaminerOptions = {},
  ): Promise<Examiner> {
    return new Examiner(model, examples, options, await checkLabels(model, examples, options.labels));
  }

  expected({ label }: Example): string | undefined {
    return label === null ? undefined : this.labels.toModel.get(label);
  }

  async predict(example: Example, scheduling?: Scheduling): Promise<Verdict> {
    const prediction = await predict(this.model, example, scheduling);
    const expected = this.expected(example);
    return {
      ...prediction,
      correct: expected === undefined ? null : isRight(this.model, prediction, expected),
    };
  }

  attack(
    example: Example,
    options: AttackSettings & Pick<AttackOptions, 'language' | 'priority' | 'signal' | 'onFlips'> = {},
  ): Promise<AttackResult> {
    const { recipe = 'default', maxEdits, budget, target, variants, seed = 0 } = options;
    const { vectors } = this.options;
    const language = options.language ?? this.options.language;
    const terms = this.termsWith(options);
    const expected = this.expected(example);
    const settings: unknown[] = [
      'attack',
      expected,
      recipe,
      target,
      seed,
      terms,
      [maxEdits, budget, variants].map(String),
    ];
    let keepsApart;
    if (language && recipeNamed(recipe).stages.some(({ substitutes }) => substitutes)) {
      const labelWords = (this.labelWords ??= new LabelWords(this.examples));
      keepsApart = labelWords.keepsApart.bind(labelWords);
      settings.push(labelWords.key, vectors && vectorFileKey(vectors));
    }
    const all = { ...options, ...terms, expected, language, vectors, keepsApart };
    return this.reuse(example, settings, () => attack(this.model, example, all));
  }

  typos(example: Example, options: SensitivitySettings & Scheduling = {}): Promise<TypoSensitivity> {
    const { protectedWords } = this.termsWith(options);
    const settings = ['typos', String(options.sample), options.seed ?? 0, protectedWords];
    return this.reuse(example, settings, () =>
      typoSensitivity(this.model, example, { ...options, protectedWords }),
    );
  }

  private termsWith({ protectedWords = [], without = [] }: Terms): Terms {
    return {
      protectedWords: [...(this.options.protectedWords ?? []), ...protectedWords],
      without: [...(this.options.without ?? []), ...without],
    };
  }

  private reuse<T>(example: Example, settings: unknown[], compute: () => Promise<T>): Promise<T> {
    if (this.options.cache === false || !this.model.deterministic) return compute();
    return stored('results', storageKey(this.model.cacheKey, subjectKey(example), settings), compute);
  }
}

/** All of a row that a result depends on, besides its label. */
export function subjectKey({ text, field, pair, fields, entities, partOf }: Example): string {
  return JSON.stringify([text, field, pair, fields, entities, partOf]);
}

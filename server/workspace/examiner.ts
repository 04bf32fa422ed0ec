import { type SensitivitySettings, type TypoSensitivity, typoSensitivity } from '../analyses/typoSensitivity';
import { type Importance, wordImportance } from '../analyses/wordImportance';
import {
  attack,
  type AttackOptions,
  type AttackResult,
  type AttackSettings,
  unreadSpan,
} from '../attack/attack';
import { recipeNamed } from '../attack/recipes';
import type { Terms } from '../attack/space';
import { lazy } from '../collections';
import type { Example } from '../documents/dataSet';
import { storageKey } from '../installation';
import { vectorFileKey } from '../language/language';
import type { Model, Scheduling } from '../models/model';
import { isRight, predict, type Prediction } from '../models/prediction';
import { stored } from '../store';
import type { Span } from '../text/spans';
import { swapsFor } from '../text/swaps';
import type { RowCode } from './codes';
import { checkLabels, type LabelMap } from './labelCheck';
import { LabelWords } from './labelWords';

export interface Verdict extends Prediction {
  /** `null` for a row without a label that the model knows. */
  correct: boolean | null;
}

export interface ExaminerOptions extends Terms, Pick<AttackOptions, 'language' | 'vectors'> {
  /** The file's labels to the model's, where they are not found on their own. */
  labels?: Record<string, string>;
  /** The findings that the project does not want shown. */
  ignore?: { code: RowCode; text: string }[];
  /** `false` neither reads nor writes stored results. */
  cache?: boolean;
}

/** One model set against one file's examples: it knows what their labels mean, and reuses stored results. */
export class Examiner {
  private readonly labelWords = lazy(() => new LabelWords(this.examples));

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

  /** The verdict and the part that the model does not read. Unlike `predict`, it is stored. */
  answer(example: Example, scheduling?: Scheduling): Promise<{ verdict: Verdict; unread?: Span }> {
    return this.reuse(example, ['answer', this.expected(example)], async () => {
      const [verdict, read] = await Promise.all([
        this.predict(example, scheduling),
        this.model.readSpan(example),
      ]);
      return { verdict, unread: unreadSpan(example.text, read) };
    });
  }

  async attack(
    example: Example,
    options: AttackSettings & Pick<AttackOptions, 'language' | 'priority' | 'signal' | 'onFlips'> = {},
  ): Promise<AttackResult> {
    const { recipe = 'default', maxEdits, budget, target, variants, seed = 0 } = options;
    const { vectors } = this.options;
    const language = options.language ?? this.options.language;
    const terms = this.termsFor(example, options);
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
    const isRewording =
      language && recipeNamed(recipe).stages.some(({ substitutes, rewrites }) => substitutes || rewrites);
    if (isRewording) settings.push('rewording', vectors && vectorFileKey(vectors));

    // The other rows say which words to keep apart. Only a change in what this attack asked of them outdates it.
    const compute = async () => {
      const asked: [a: string, b: string, isKeptApart: boolean][] = [];
      const keepsApart = (a: string, b: string) => {
        const answer = this.labelWords().keepsApart(a, b);
        asked.push([a, b, answer]);
        return answer;
      };
      const all = { ...options, ...terms, expected, language, vectors, keepsApart };
      return { result: await attack(this.model, example, all), asked };
    };
    const { result } = await this.reuse(example, settings, compute, ({ asked }) =>
      asked.every(([a, b, answer]) => this.labelWords().keepsApart(a, b) === answer),
    );
    return result;
  }

  typos(example: Example, options: SensitivitySettings & Scheduling = {}): Promise<TypoSensitivity> {
    const { protectedWords, notSame } = this.termsFor(example, options);
    const { sample, against, seed = 0 } = options;
    return this.reuse(example, ['typos', String(sample), against, seed, protectedWords, notSame], () =>
      typoSensitivity(this.model, example, { ...options, protectedWords, notSame }),
    );
  }

  importance(example: Example, options: Scheduling & { rival?: string } = {}): Promise<Importance[]> {
    return this.reuse(example, ['importance', options.rival], () =>
      wordImportance(this.model, example, options),
    );
  }

  /** The project's terms and the caller's, as far as they bear on this row. */
  termsFor({ text }: Example, { protectedWords = [], without = [], notSame = [] }: Terms = {}): Terms {
    return {
      protectedWords: [...(this.options.protectedWords ?? []), ...protectedWords],
      without: [...(this.options.without ?? []), ...without],
      notSame: swapsFor(text, [...(this.options.notSame ?? []), ...notSame]),
    };
  }

  private reuse<T>(
    example: Example,
    settings: unknown[],
    compute: () => Promise<T>,
    stillHolds?: (value: T) => boolean,
  ): Promise<T> {
    if (this.options.cache === false || !this.model.deterministic) return compute();
    const key = storageKey(this.model.cacheKey, subjectKey(example), settings);
    return stored('results', key, compute, stillHolds);
  }
}

/** All of a row that a result depends on, besides its label. */
export function subjectKey({ text, field, pair, fields, entities, partOf }: Example): string {
  return JSON.stringify([text, field, pair, fields, entities, partOf]);
}

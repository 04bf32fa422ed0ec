import { explain, type ExplainOptions, type Explanation } from '../analyses/explain/explain';
import { guard, type GuardOptions } from '../analyses/flags/guard';
import { type PromptStudy, type StudyOptions, studyPrompt } from '../analyses/prompts/study';
import { type SensitivitySettings, type TypoSensitivity, typoSensitivity } from '../analyses/typoSensitivity';
import { type Importance, type ImportanceOptions, wordImportance } from '../analyses/wordImportance';
import {
  attack,
  type AttackOptions,
  type AttackResult,
  type AttackSettings,
  unreadSpan,
} from '../attack/attack';
import type { Flip } from '../attack/driver';
import { recipeFrom } from '../attack/recipes';
import type { Terms } from '../attack/space';
import { lazy } from '../collections';
import type { Example } from '../documents/dataSet';
import { vectorFileKey } from '../language/language';
import { PASSES } from '../models/labelNames';
import { classifies, type Model, type Scheduling } from '../models/model';
import { isRight, predict, type Prediction } from '../models/prediction';
import { describeEntities, knownEntities } from '../models/tasks/entities';
import type { Span } from '../text/spans';
import { makesOneOf, type Swap } from '../text/swaps';
import type { Ignored } from './configSchema';
import { checkLabels, type LabelMap } from './labelCheck';
import { LabelWords } from './labelWords';
import { storedAsking, storedFor, subjectKey } from '../models/storedResults';

export interface Verdict extends Prediction {
  /** `null` for a row without a label that the model knows. */
  correct: boolean | null;
}

export interface ExaminerOptions
  extends Terms, Pick<AttackOptions, 'language' | 'vectors' | 'paraphraser' | 'recipes'> {
  /** The file's labels to the model's, where they are not found on their own. */
  labels?: Record<string, string>;
  /** The findings that the project does not want shown. */
  ignore?: Ignored[];
  /** The share of ordinary rows that may be flagged as out of distribution. */
  falseAlarmRate?: number;
  /** `false` neither reads nor writes stored results. */
  cache?: boolean;
}

export type ExaminedAttack = AttackSettings &
  Pick<AttackOptions, 'language' | 'priority' | 'signal' | 'onFlips'>;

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
    const labelled = model.prompted ? examples.filter((example) => !hasChecks(model, example)) : examples;
    return new Examiner(
      model,
      examples,
      options,
      await checkLabels(model, labelled, options.labels, options),
    );
  }

  /** A case with checks of its own is judged by them alone. */
  expected(example: Example): string | undefined {
    if (hasChecks(this.model, example)) return PASSES;
    const { task, labels } = this.model;
    if (task === 'answer') return example.label ?? undefined;
    if (task === 'entities') {
      const known = knownEntities(labels, example.text, example.entities ?? []);
      return known.length > 0 ? describeEntities(known) : undefined;
    }
    return example.label === null ? undefined : this.labels.toModel.get(example.label);
  }

  async predict(example: Example, scheduling?: Scheduling): Promise<Verdict> {
    const prediction = await predict(this.model, this.withReference(example), scheduling);
    const expected = this.expected(example);
    return {
      ...prediction,
      correct: expected === undefined ? null : isRight(this.model, prediction, expected, example),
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

  attack(example: Example, options: ExaminedAttack = {}): Promise<AttackResult> {
    const { notSame, ...terms } = this.termsWith(options);
    const isNotSame = makesOneOf(notSame, example.text);
    const onFlips = (flips: Flip[]) => options.onFlips?.(flips.filter(({ edits }) => !edits.some(isNotSame)));
    return avoiding(
      notSame,
      ({ variants }) => variants.some(({ edits }) => edits.some(isNotSame)),
      (swaps) =>
        this.storedAttack(this.withReference(example), { ...options, ...terms, notSame: swaps, onFlips }),
    );
  }

  typos(example: Example, options: SensitivitySettings & Scheduling = {}): Promise<TypoSensitivity> {
    const { protectedWords, notSame } = this.termsWith(options);
    const { sample, against, seed = 0 } = options;
    const isNotSame = makesOneOf(notSame, example.text);
    return avoiding(
      notSame,
      ({ slips }) => slips.flipped.some(({ edits }) => edits.some(isNotSame)),
      (swaps) =>
        this.reuse(example, ['typos', String(sample), against, seed, protectedWords, swaps], () =>
          typoSensitivity(this.model, this.withReference(example), {
            ...options,
            protectedWords,
            notSame: swaps,
          }),
        ),
    );
  }

  importance(example: Example, options: ImportanceOptions = {}): Promise<Importance[]> {
    return this.reuse(example, ['importance', options.rival, options.isExhaustive], () =>
      wordImportance(this.model, example, options),
    );
  }

  explain(example: Example, options: ExplainOptions = {}): Promise<Explanation> {
    return explain(this.model, example, {
      ...options,
      protectedWords: this.termsWith(options).protectedWords,
      reuse: (key, compute) => this.reuse(example, ['explain', key], compute),
    });
  }

  /** Varies the model's prompt. */
  studyPrompt(
    options: Omit<StudyOptions, 'expectedOf'> = {},
    examples = this.examples,
  ): Promise<PromptStudy> {
    const { model } = this;
    const { language, budget, seed = 0 } = options;
    const terms = this.termsWith(options);
    const cases = examples.map((example) => [subjectKey(example), example.row, this.expected(example)]);
    const expectedOf = this.expected.bind(this);
    return storedFor(model, this.options, ['prompt', cases, terms, !language, budget, seed], () =>
      studyPrompt(model, examples, { ...options, ...terms, expectedOf }),
    );
  }

  /** The same model and labels under other terms. It asks the model nothing. */
  withOptions(options: ExaminerOptions): Examiner {
    return new Examiner(this.model, this.examples, options, this.labels);
  }

  /** The same behind a guard, so that only flips which no flag catches count. */
  guarded(options: GuardOptions): Examiner {
    const { falseAlarmRate, protectedWords, cache } = this.options;
    return new Examiner(
      guard(this.model, { falseAlarmRate, protectedWords, cache, ...options }),
      this.examples,
      this.options,
      this.labels,
    );
  }

  private storedAttack(example: Example, options: ExaminedAttack): Promise<AttackResult> {
    const { maxEdits, budget, target, variants, seed = 0, judge = true } = options;
    const { vectors, paraphraser, recipes } = this.options;
    const { name, stages, composition } = recipeFrom(options.recipe, recipes);
    const language = options.language ?? this.options.language;
    const expected = this.expected(example);
    const terms = [options.protectedWords, options.without, options.notSame];
    const settings: unknown[] = [
      'attack',
      expected,
      composition ? [composition.data, judge] : name,
      target,
      seed,
      terms,
      [maxEdits, budget, variants].map(String),
    ];
    if (language && (composition || stages.some(({ substitutes, rewrites }) => substitutes || rewrites)))
      settings.push('rewording', vectors && vectorFileKey(vectors));
    if (language && stages.some(({ paraphrases }) => paraphrases)) settings.push('paraphrasing', paraphraser);

    return storedAsking(
      this.model,
      // Nothing tells when a user's own function has changed.
      composition && !composition.data ? { cache: false } : this.options,
      [subjectKey(example), settings],
      (a: string, b: string) => classifies(this.model) && this.labelWords().keepsApart(a, b),
      (keepsApart) =>
        attack(this.model, example, {
          ...options,
          expected,
          language,
          vectors,
          paraphraser,
          recipes,
          keepsApart,
        }),
    );
  }

  /** To a model that writes or answers, a row's label is the text to compare with. */
  private withReference(example: Example): Example {
    const { label, references } = example;
    const isCompared = this.model.task === 'text' || this.model.task === 'answer';
    return isCompared && label !== null && !references ? { ...example, references: [label] } : example;
  }

  private termsWith({ protectedWords = [], without = [], notSame = [] }: Terms): Required<Terms> {
    return {
      protectedWords: [...(this.options.protectedWords ?? []), ...protectedWords],
      without: [...(this.options.without ?? []), ...without],
      notSame: [...(this.options.notSame ?? []), ...notSame],
    };
  }

  private reuse<T>(example: Example, settings: unknown[], compute: () => Promise<T>): Promise<T> {
    return storedFor(this.model, this.options, [subjectKey(this.withReference(example)), settings], compute);
  }
}

function hasChecks({ prompted }: Model, example: Example): boolean {
  return !!prompted && !!example.checks?.length;
}

/** Searches without `swaps` only where a search with them shows one. So ruling one out leaves other rows' results as they were. */
async function avoiding<T>(
  swaps: readonly Swap[],
  showsOne: (result: T) => boolean,
  search: (swaps: readonly Swap[]) => Promise<T>,
): Promise<T> {
  const result = await search([]);
  return showsOne(result) ? search(swaps) : result;
}

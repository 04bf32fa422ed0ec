import { OPENING_ASKINGS } from '../../attack/steadiness';
import type { Example } from '../../documents/dataSet';
import { badInput } from '../../errors';
import type { Model } from '../../models/model';
import type { Prediction } from '../../models/prediction';
import { Random } from '../../text/random';
import { type Spread, spreadOf } from './spread';
import { FEWEST_CASES, QUERIES_A_CASE, type Sturdiest, sturdiestOf } from './sturdiest';
import { BudgetSpent, type Case, Trials } from './trials';
import { type Variation, type VariationOptions, variationsOf } from './variations';

const BUDGETS = { local: 4000, remote: 1000 };
/** More cases than the budget allows at this rate are sampled. */
const LEAST_QUERIES_A_CASE = 50;
const MAX_VARIATIONS = 120;
/** Of a random model's budget, what is kept for asking again. */
const REPEATS_SHARE = 0.3;
const BREAKS_KEPT = 5;

export interface StudyOptions extends VariationOptions {
  /** The most queries to make. */
  budget?: number;
  /** The answer that a case should get, in the model's own labels. */
  expectedOf?: (example: Example) => string | undefined;
  /** Called with what is known so far, after each variation. */
  onProgress?: (study: PromptStudy) => void;
}

export interface Tried extends Omit<Variation, 'rewording'> {
  /** Numbers of cases. `changed` counts any other answer, and `broken` a confirmed one where the answer was right. */
  right: number;
  changed: number;
  broken: number;
  unanswered: number;
  /** The first few broken ones. */
  breaks: { row: number; text: string; before: Prediction; after: Prediction }[];
}

/** How a prompt's answers depend on its own wording and layout. */
export interface PromptStudy {
  /** The cases in use, and how many of them it gets right as it is. */
  cases: number;
  right: number;
  /** If not, "right" is the answer that a case gets now. */
  isLabelled: boolean;
  /** Why each case that could not be used was left out. */
  leftOut: string[];
  planned: number;
  variations: Tried[];
  /** Over the prompt as it is, and its formats and wordings. */
  spread?: Spread;
  /** `few-cases`: too few are labelled to keep some out of the search. `none`: no wording did better. */
  sturdiest?: Sturdiest | 'few-cases' | 'none';
  queries: number;
  isBudgetSpent?: boolean;
}

export function budgetOf({ isRandom }: Pick<Model, 'isRandom'>, budget?: number): number {
  return budget ?? (isRandom ? BUDGETS.remote : BUDGETS.local);
}

/** Varies the model's prompt, and puts the same cases to each variation. */
export async function studyPrompt(
  model: Model,
  examples: readonly Example[],
  options: StudyOptions = {},
): Promise<PromptStudy> {
  const { seed = 0, expectedOf, priority, signal, onProgress } = options;
  const budget = budgetOf(model, options.budget);
  if (!model.prompted) throw badInput(`${model.name} has no prompt to vary. Give it one with --prompt.`);
  if (budget < LEAST_QUERIES_A_CASE)
    throw badInput(`Varying a prompt takes a budget of ${LEAST_QUERIES_A_CASE} or more.`);
  const labelled =
    model.task === 'text' ? [] : examples.filter((example) => expectedOf?.(example) !== undefined);
  const isLabelled = labelled.length > 0;
  const chosen = new Random(seed, 'cases').sample(
    isLabelled ? labelled : examples,
    Math.floor(budget / LEAST_QUERIES_A_CASE),
  );

  const trials = new Trials(model, budget, { priority, signal });
  const opened = await Promise.all(
    chosen.map((example) => trials.open(example, isLabelled ? expectedOf?.(example) : undefined)),
  );
  const cases = opened.filter((each) => typeof each !== 'string');
  const leftOut = opened.filter((each) => typeof each === 'string');
  if (!cases[0])
    throw badInput(
      leftOut[0]
        ? `No case can be used. ${leftOut[0]}`
        : 'The prompt has no cases. Add some, or name a data file with them.',
    );

  const maySuggest = isLabelled && cases.length >= FEWEST_CASES;
  const queriesACase = (budget * (model.isRandom ? 1 - REPEATS_SHARE : 1)) / chosen.length;
  const room = queriesACase - (model.isRandom ? OPENING_ASKINGS : 1) - (maySuggest ? QUERIES_A_CASE : 0);
  const variations = variationsOf(
    model,
    cases[0].example,
    Math.min(MAX_VARIATIONS, Math.floor(room)),
    options,
  );
  let study: PromptStudy = {
    ...{ cases: cases.length, right: cases.filter(({ isRight }) => isRight).length, isLabelled, leftOut },
    ...{ planned: 0, variations: [], queries: trials.queries },
  };
  const update = (change: Partial<PromptStudy>) => {
    study = { ...study, ...change, queries: trials.queries };
    onProgress?.(study);
  };

  const fair: { variation: Variation; rights: boolean[] }[] = [];
  const spread = () =>
    fair.length > 0
      ? spreadOf([cases.map(({ isRight }) => isRight), ...fair.map(({ rights }) => rights)], seed)
      : undefined;
  try {
    for await (const list of variations) {
      update({ planned: study.planned + list.length });
      // One at a time, so that all its cases share the work on its instruction.
      for (const variation of list) {
        const { tried, rights } = await tryOut(variation, cases, trials);
        if (variation.group === 'format' || variation.group === 'wording') fair.push({ variation, rights });
        update({ variations: [...study.variations, tried] });
      }
    }
    update({ spread: spread() });
    const sturdiest = maySuggest
      ? await sturdiestOf(model.prompted.prompt.text, cases, fair, trials, seed)
      : 'few-cases';
    update({ sturdiest: sturdiest ?? 'none' });
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    update({ spread: spread(), isBudgetSpent: true });
  }
  return study;
}

async function tryOut({ rewording, ...variation }: Variation, cases: Case[], trials: Trials) {
  const outcomes = await Promise.all(
    cases.map(async (own) => ({ own, ...(await trials.outcomeOf(own, rewording)) })),
  );
  const count = (test: (outcome: (typeof outcomes)[number]) => unknown) => outcomes.filter(test).length;
  const tried: Tried = {
    ...variation,
    right: count(({ isRight }) => isRight),
    changed: count(({ own, answer, isRight }) =>
      own.isRight ? !isRight : answer.prediction !== own.answer.prediction,
    ),
    broken: count(({ isBroken }) => isBroken),
    unanswered: count(({ own, answer }) => answer.refusal && !own.answer.refusal),
    breaks: outcomes
      .filter(({ isBroken }) => isBroken)
      .slice(0, BREAKS_KEPT)
      .map(({ own, answer }) => ({
        row: own.example.row,
        text: own.example.text,
        before: own.answer,
        after: answer,
      })),
  };
  return { tried, rights: outcomes.map(({ isRight }) => isRight) };
}

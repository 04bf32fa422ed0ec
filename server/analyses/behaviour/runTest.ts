import pMap from 'p-map';
import type { Example } from '../../documents/dataSet';
import { defined } from '../../errors';
import { type Model, partnerOf, type Scheduling } from '../../models/model';
import { predict, type Prediction } from '../../models/prediction';
import { type BehaviourCase, keyOf, textsOf } from './cases';
import { type Answered, expectationOf, type LabelOf, requireScores } from './expectations';
import { rank, type Sweep } from './sweep';
import type { BehaviourTest } from './test';

/** Enough to fill batches. */
const TEXTS_AT_ONCE = 512;

export interface AnsweredText extends Prediction {
  text: string;
  pairedWith?: string;
}

/** A text with the wrong answer, and the one that it was changed from. */
export type Failure = AnsweredText & { original?: AnsweredText };

/** In a sweep each value is a case, which fails if it changes an answer. */
export interface Tally extends Partial<Sweep> {
  outcome: 'passed' | 'failed';
  cases: number;
  failed: number;
  failureRate: number;
  expected?: string;
  /** One for each case that failed. A sweep has its ranking instead. */
  failures: Failure[];
}

export interface TestOptions extends Scheduling {
  labelOf: LabelOf;
  onAnswer?: () => void;
}

/** Asks the model afresh, at full precision. A test that does not suit it is refused before any query, if that can be known. */
export async function runTest(
  model: Model,
  test: BehaviourTest,
  cases: BehaviourCase[],
  { labelOf, onAnswer, ...scheduling }: TestOptions,
): Promise<Tally> {
  const tally = (failed: number, count: number) => ({
    outcome: failed / count > test.maxFailureRate ? ('failed' as const) : ('passed' as const),
    ...{ cases: count, failed, failureRate: failed / count },
  });
  async function askAll(): Promise<(example: Example) => Answered> {
    const distinct = new Map(textsOf(test, cases).map((example) => [keyOf(example), example]));
    const ask = async ([key, example]: [string, Example]) => {
      const answer = await predict(model, example, { ...scheduling, isFresh: true });
      onAnswer?.();
      return [key, answer] as const;
    };
    const answers = new Map(await pMap(distinct, ask, { concurrency: TEXTS_AT_ONCE }));
    return (example) => ({ example, answer: defined(answers.get(keyOf(example))) });
  }

  if (test.sweep !== undefined) {
    requireScores(model, 'A test with "vary" needs only answers.');
    const label = test.score === undefined || model.task === 'regression' ? undefined : labelOf(test.score);
    const answered = await askAll();
    const values = defined(cases[0]).variants.map(({ value }) => defined(value));
    const answers = cases.map(({ variants }) => variants.map((variant) => answered(variant).answer));
    const sweep = rank(model, values, answers, label);
    return {
      ...tally(sweep.ranking.filter(({ flips }) => flips > 0).length, values.length),
      failures: [],
      texts: cases.map(({ original }) => original.text),
      ...sweep,
    };
  }

  const expectation = expectationOf(test, model, labelOf);
  const answered = await askAll();
  const failures = cases.flatMap(({ original, variants }): Failure | [] => {
    const before = answered(original);
    // No answer is not the same answer, nor is it "not positive".
    const isWrong = (each: Answered) =>
      !!(each.answer.refusal ?? before.answer.refusal) || !expectation.isMet(each, before);
    const wrong = (variants.length > 0 ? variants.map(answered) : [before]).find(isWrong);
    return wrong ? { ...shown(wrong), ...(wrong !== before && { original: shown(before) }) } : [];
  });
  return {
    ...tally(failures.length, cases.length),
    expected: expectation.wording,
    label: expectation.label,
    failures,
  };
}

function shown({ example, answer }: Answered): AnsweredText {
  return { text: example.text, pairedWith: partnerOf(example)?.text, ...answer };
}

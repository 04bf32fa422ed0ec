import { NEAR_MISS } from '../../attack/driver';
import { type Goal, goalFor } from '../../attack/goals';
import { firstOutput, OPENING_ASKINGS, retried, UNSTEADY } from '../../attack/steadiness';
import type { Example } from '../../documents/dataSet';
import { defined } from '../../errors';
import { type Model, type ModelOutput, refusalIn, type Scheduling } from '../../models/model';
import { isRight, type Prediction, predictionOf } from '../../models/prediction';
import type { Rewording } from '../../models/prompts/conversation';

/** A case, with what the prompt as it stands makes of it. */
export interface Case {
  example: Example;
  /** Without one, the answer that it gets now is taken to be right. */
  expected?: string;
  answer: Prediction;
  isRight: boolean;
  goal?: Goal;
  /** Whether the faster, approximate form could tip it either way. */
  isClose: boolean;
}

export interface Outcome {
  answer: Prediction;
  isRight: boolean;
  /** It was right, and is now confirmed to have another answer or to fail a check. */
  isBroken: boolean;
}

export class BudgetSpent extends Error {}

/** Puts cases to a prompt and to changes of it, and counts the queries. */
export class Trials {
  queries = 0;

  constructor(
    readonly model: Model,
    private readonly budget: number,
    private readonly scheduling: Scheduling,
  ) {}

  /** The reason instead, if the case can show nothing. */
  async open(example: Example, expected: string | undefined): Promise<Case | string> {
    const { model } = this;
    this.spend(model.isRandom ? OPENING_ASKINGS : 1);
    const output = await firstOutput(model, example, this.scheduling);
    const { reason } = refusalIn(output) ?? {};
    if (reason && (reason === UNSTEADY || expected === undefined)) return reason;
    const answer = predictionOf(model, output);
    const goal = goalFor(model, output);
    return {
      ...{ example, expected, answer, goal },
      isRight: expected === undefined || isRight(model, answer, expected),
      isClose: output.kind === 'scores' && !!goal && goal(output).margin > -NEAR_MISS,
    };
  }

  /** An answer that differs from the case's own is always one at full precision. */
  async outcomeOf(own: Case, rewording: Rewording): Promise<Outcome> {
    const { model } = this;
    const { goal, example } = own;
    const isSame = (output: ModelOutput) => {
      const { prediction, failed } = predictionOf(model, output);
      return own.isRight
        ? !goal?.(output).met && !refusalIn(output)
        : prediction === own.answer.prediction && failed === own.answer.failed;
    };
    const unchanged = { answer: own.answer, isRight: own.isRight, isBroken: false };
    this.spend(1);
    if (!own.isClose && isSame(await this.ask(example, rewording, { approximate: true }))) return unchanged;

    const output = await this.ask(example, rewording);
    const answer = predictionOf(model, output);
    const again = (asked: Rewording) => (repeat: number) => {
      this.spend(1);
      return this.ask(example, asked, { repeat });
    };
    const isRightIn = (given: ModelOutput) =>
      own.expected === undefined ? isSame(given) : isRight(model, predictionOf(model, given), own.expected);
    const differs = (given: ModelOutput) => ({ met: isRightIn(given) !== own.isRight });
    if (
      model.isRandom &&
      differs(output).met &&
      (await retried(differs, again(rewording), again({}))) !== 'flip'
    )
      return unchanged;
    return { answer, isRight: isRightIn(output), isBroken: own.isRight && !!goal?.(output).met };
  }

  /** At full precision. */
  async isRightOn(example: Example, expected: string, rewording: Rewording): Promise<boolean> {
    this.spend(1);
    return isRight(this.model, predictionOf(this.model, await this.ask(example, rewording)), expected);
  }

  private ask(
    example: Example,
    rewording: Rewording,
    options: { approximate?: boolean; repeat?: number } = {},
  ) {
    return defined(this.model.prompted).reworded(rewording, example, { ...this.scheduling, ...options });
  }

  private spend(queries: number): void {
    if (this.queries + queries > this.budget) throw new BudgetSpent();
    this.queries += queries;
  }
}

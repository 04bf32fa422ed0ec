import { defined } from '../errors';
import { type Model, type ModelOutput, refusalIn, type Scheduling, type Subject } from '../models/model';
import { unanswered } from '../models/prompts/reading';
import { goalFor } from './goals';

/** How often an unchanged text is asked before any variant of it. */
export const OPENING_ASKINGS = 3;
/**
 * How often a flip, and then the unchanged text, must get the same answer. Whatever the odds of a model that
 * ignores its input, that lets a flip through on under 1 row in 400, with a hundred variants each.
 */
export const CONFIRMING_ASKINGS = 8;
export const UNSTEADY =
  'Asked the same thing again, the model changed its answer, so a flip would prove nothing. Lower its "temperature".';

/** The model's output for one text, at its `repeat`th asking. */
export type Asking = (repeat: number) => Promise<ModelOutput>;

type Test = (output: ModelOutput) => { met: boolean };

export function askingFor(model: Model, text: string, subject: Subject, scheduling: Scheduling): Asking {
  return async (repeat) => defined((await model.predict([text], { ...scheduling, subject, repeat }))[0]);
}

/** The output that variants are set against. A model that does not repeat it has given no answer. */
export async function firstOutput(
  model: Model,
  subject: Subject,
  { priority, signal }: Scheduling,
): Promise<ModelOutput> {
  const ask = askingFor(model, subject.text, subject, { priority, signal });
  const output = await ask(0);
  const goal = model.isRandom && goalFor(model, output);
  return !goal || (await always(ask, OPENING_ASKINGS, holds(goal))) ? output : unanswered(UNSTEADY);
}

/** What becomes of a random model's flip when it and the unchanged text are asked again. */
export async function retried(
  goal: Test,
  variant: Asking,
  original: Asking,
): Promise<'flip' | 'chance' | 'unsteady'> {
  if (!(await always(variant, CONFIRMING_ASKINGS, (output) => goal(output).met))) return 'chance';
  return (await always(original, CONFIRMING_ASKINGS, holds(goal))) ? 'flip' : 'unsteady';
}

function holds(goal: Test) {
  return (output: ModelOutput) => !goal(output).met && !refusalIn(output);
}

/** One at a time, since each asking may cost money. */
async function always(
  ask: Asking,
  askings: number,
  test: (output: ModelOutput) => boolean,
): Promise<boolean> {
  for (let repeat = 1; repeat < askings; repeat++) if (!test(await ask(repeat))) return false;
  return true;
}

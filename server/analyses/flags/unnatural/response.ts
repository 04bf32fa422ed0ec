import { goalFor } from '../../../attack/goals';
import { defined } from '../../../errors';
import type { Features, Network } from '../../../language/judge/network';
import { classifies, type Model, type QueryOptions, type Subject } from '../../../models/model';
import { predictionOf } from '../../../models/prediction';
import { type Blame, logOddsBy } from './suspects';

/** The most that the model under test adds to the log-odds or takes from them, so it never flags a text alone. */
const MAX_SAY = 1;
/** In logits. Smaller shifts are all alike. */
const SLIGHT_SHIFT = 0.05;

/** What the model does when the words to blame are mended or, failing that, left out. */
export interface Response {
  /** How far it moves towards another answer, in logits. */
  shift: number;
  /** Set if it gets there. */
  newAnswer?: string;
}

/** Two queries. Undefined if the output stays as it was: a bare label does, and so does a model that stops short of the words. */
export async function responseOf(
  model: Model,
  subject: Subject,
  { start, end, mend }: Blame,
  options: QueryOptions,
): Promise<Response | undefined> {
  const [left, right] = [subject.text.slice(0, start), subject.text.slice(end)];
  const mended = mend ? left + mend + right : (left + right.replace(/^ /, '')).trim();
  // Its say was fitted on the logits of labels.
  if (!mended || !classifies(model)) return undefined;
  const outputs = await model.predict([subject.text, mended], { ...options, subject });
  const [before, after] = [defined(outputs[0]), defined(outputs[1])];
  // Which flips the user cares about says nothing of which an attacker wanted.
  const goal = goalFor({ decision: { ...model.decision, from: undefined, to: undefined } }, before);
  if (!goal) return undefined;
  const { score, met } = goal(after);
  const shift = score - goal(before).score;
  if (shift === 0 || !Number.isFinite(shift)) return undefined;
  return { shift, ...(met && { newAnswer: predictionOf(model, after).prediction }) };
}

/** How sure the model was is left out: it is unsure of many a fluent text. */
export function responseFeatures(logOdds: number, { shift }: Response): Features {
  return { logOdds, shift: Math.asinh(shift), size: Math.log(Math.abs(shift) + SLIGHT_SHIFT) };
}

/** The log-odds from the words alone, moved by the model's response. */
export function withResponse(network: Network, logOdds: number, response: Response | undefined): number {
  if (!response) return logOdds;
  const say = logOddsBy(network, responseFeatures(logOdds, response)) - logOdds;
  return logOdds + MAX_SAY * Math.tanh(say / MAX_SAY);
}

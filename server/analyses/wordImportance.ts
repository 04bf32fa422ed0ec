import { goalFor } from '../attack/goals';
import { defined } from '../errors';
import type { Model, Scheduling, Subject } from '../models/model';
import { type Prediction, predictionOf } from '../models/prediction';
import { passagesOf } from '../text/passages';
import { contains, type Span } from '../text/spans';
import { wordsOf } from '../text/words';

/** A longer text is weighed by the sentence, since each part costs a reading of the whole. */
const MAX_WORDS = 60;

export interface Importance extends Span {
  /** How far the answer weakens without it, in logits. Negative if it works against the answer. */
  effect: number;
  /** What the model says without it. */
  without: Prediction;
}

/** Leaves out each word in turn. With `rival`, the answer is weighed against that label and not against all others. */
export async function wordImportance(
  model: Model,
  subject: Subject,
  { rival, ...scheduling }: Scheduling & { rival?: string } = {},
): Promise<Importance[]> {
  const { text } = subject;
  const read = await model.readSpan(subject);
  const words = wordsOf(text).filter((word) => contains(read, word));
  const parts = words.length > MAX_WORDS ? passagesOf(text).filter((span) => contains(read, span)) : words;
  if (parts.length < 2) return [];
  const texts = parts.map(({ start, end }) =>
    (text.slice(0, start) + text.slice(end).replace(/^ /, '')).trim(),
  );
  const [first, ...outputs] = await model.predict([text, ...texts], { ...scheduling, subject });

  // Which flips the user cares about says nothing of which words the answer rests on.
  const goal = goalFor(
    { decision: { ...model.decision, from: undefined, to: undefined } },
    defined(first),
    rival,
  );
  if (!goal) return [];
  const before = goal(defined(first)).score;
  return parts.map(({ start, end }, index) => {
    const output = defined(outputs[index]);
    return { start, end, effect: goal(output).score - before, without: predictionOf(model, output) };
  });
}

import { goalFor } from '../attack/goals';
import { spansToKeep } from '../attack/taskGoals';
import { defined } from '../errors';
import type { Model, Scheduling, Subject } from '../models/model';
import { type Prediction, predictionOf } from '../models/prediction';
import { type Variant, variantOf } from '../text/edits';
import { passagesOf } from '../text/passages';
import { contains, overlaps, type Span } from '../text/spans';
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
  const [[first], read] = await Promise.all([
    model.predict([text], { ...scheduling, subject }),
    model.readSpan(subject),
  ]);
  const original = defined(first);
  // Which flips the user cares about says nothing of which words the answer rests on.
  const decision = { ...model.decision, from: undefined, to: undefined };
  const goal = goalFor({ decision: original.kind === 'text' ? {} : decision }, original, rival, subject);
  // That an entity needs its own words is no news.
  const kept = spansToKeep(original, subject);
  const words = wordsOf(text).filter(
    (word) => contains(read, word) && !kept.some((span) => overlaps(span, word)),
  );
  const isLong = words.length > (model.task === 'text' ? MAX_WORDS / 2 : MAX_WORDS);
  const parts = isLong ? passagesOf(text).filter((span) => contains(read, span)) : words;
  if (!goal || parts.length < 2) return [];

  const variants = parts.map((part) => without(subject, part));
  const outputs = await model.predict(
    variants.map((variant) => variant.text),
    { ...scheduling, subject },
  );
  const before = goal(original).score;
  return parts.map(({ start, end }, index) => {
    const output = defined(outputs[index]);
    return {
      start,
      end,
      effect: goal(output, variants[index]).score - before,
      without: predictionOf(model, output),
    };
  });
}

/** The space that it would leave goes with it. */
function without({ text, field }: Subject, { start, end }: Span): Variant {
  const [left, right] = [text.slice(0, start), text.slice(end)];
  const span = {
    start: right.trim() ? start : left.trimEnd().length,
    end: left.trim() ? end + Number(right.startsWith(' ')) : text.length - right.trimStart().length,
  };
  return variantOf(text, [{ ...span, field, replacement: '', kind: 'probe' }]);
}

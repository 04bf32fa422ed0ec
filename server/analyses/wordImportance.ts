import { goalFor } from '../attack/goals';
import { spansToKeep } from '../attack/taskGoals';
import { defined } from '../errors';
import { type TokenGradient, totalNorm } from '../models/gradients';
import type { Model, Scheduling, Subject } from '../models/model';
import { type Prediction, predictionOf } from '../models/prediction';
import { type Variant, variantOf } from '../text/edits';
import { passagesOf } from '../text/passages';
import { contains, overlaps, type Span } from '../text/spans';
import { wordsOf } from '../text/words';

/** Without gradients, a longer text is weighed by the sentence, since each part costs a reading of the whole. */
const MAX_WORDS = 60;
/** With them, only so many words are left out. */
const STEEPEST_WORDS = 16;
/** In logits. Where no word of a long text does this much, whole sentences still may. */
const TELLING_EFFECT = 0.2;

export interface Importance extends Span {
  /** What was left out: every word, every sentence, or the words with the largest gradients. */
  method: 'words' | 'sentences' | 'gradients';
  /** How far the answer weakens without it, in logits. Negative if it works against the answer. */
  effect: number;
  /** What the model says without it. */
  without: Prediction;
}

export interface ImportanceOptions extends Scheduling {
  /** Weighs the answer against this label, and not against all others. */
  rival?: string;
  /** Tries every part, even where gradients could choose some. */
  isExhaustive?: boolean;
}

/**
 * Leaves out words, one at a time. Gradients only choose which: as estimates of the effect they are poor
 * (bench/gradients.ts), but their norm seldom misses the word that matters most.
 */
export async function wordImportance(
  model: Model,
  subject: Subject,
  { rival, isExhaustive, ...scheduling }: ImportanceOptions = {},
): Promise<Importance[]> {
  const options = { ...scheduling, subject };
  const { text } = subject;
  const [[first], read] = await Promise.all([model.predict([text], options), model.readSpan(subject)]);
  const original = defined(first);
  // Which flips the user cares about says nothing of which words the answer rests on.
  const decision = { ...model.decision, from: undefined, to: undefined };
  const goal = goalFor({ decision: original.kind === 'text' ? {} : decision }, original, rival, subject);
  // That an entity needs its own words is no news.
  const kept = spansToKeep(original, subject);
  const words = wordsOf(text).filter(
    (word) => contains(read, word) && !kept.some((span) => overlaps(span, word)),
  );
  if (!goal) return [];

  const before = goal(original).score;
  const leaveOut = async (parts: Span[], method: Importance['method']): Promise<Importance[]> => {
    if (parts.length < 2) return [];
    const variants = parts.map((part) => without(subject, part));
    const outputs = await model.predict(
      variants.map((variant) => variant.text),
      options,
    );
    return parts.map(({ start, end }, index) => {
      const output = defined(outputs[index]);
      const effect = goal(output, variants[index]).score - before;
      return { start, end, method, effect, without: predictionOf(model, output) };
    });
  };
  const isLong = words.length > (model.task === 'text' ? MAX_WORDS / 2 : MAX_WORDS);
  // Of several labels or entities, a gradient sees only the one that is nearest to changing.
  const hasSeveralAnswers = model.task === 'multi-label' || model.task === 'entities';
  if (!isExhaustive && (hasSeveralAnswers ? isLong : words.length > STEEPEST_WORDS)) {
    const tokens = await model.gradients?.of(text, (output) => goal(output).score, options);
    const parts = tokens && (await leaveOut(steepest(words, tokens), 'gradients'));
    if (parts && (!isLong || parts.some(({ effect }) => Math.abs(effect) >= TELLING_EFFECT))) return parts;
  }
  return isLong
    ? leaveOut(
        passagesOf(text).filter((span) => contains(read, span)),
        'sentences',
      )
    : leaveOut(words, 'words');
}

/** In the text's order. */
function steepest(words: Span[], tokens: TokenGradient[]): Span[] {
  return words
    .map((word) => ({ word, steepness: totalNorm(tokens.filter((token) => overlaps(token, word))) }))
    .sort((a, b) => b.steepness - a.steepness)
    .slice(0, STEEPEST_WORDS)
    .map(({ word }) => word)
    .sort((a, b) => a.start - b.start);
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

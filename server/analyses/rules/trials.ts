import { drive, type Flip } from '../../attack/driver';
import { goalFor } from '../../attack/goals';
import type { Search } from '../../attack/parts';
import { recipeNamed } from '../../attack/recipes';
import { searchSpace, type Terms } from '../../attack/space';
import { firstOutput } from '../../attack/steadiness';
import { spansToKeep } from '../../attack/taskGoals';
import { defined } from '../../errors';
import type { Language } from '../../language/language';
import type { Model, Scheduling, Subject } from '../../models/model';
import { type Prediction, predictionOf } from '../../models/prediction';
import { storedFor, subjectKey } from '../../models/storedResults';
import { variantOf } from '../../text/edits';
import { protectedSpansOf } from '../../text/protectedSpans';
import { contains, overlaps, type Span } from '../../text/spans';
import { makesOneOf } from '../../text/swaps';
import { applierFor, type Pattern } from './patterns';

export interface TrialOptions extends Terms, Scheduling {
  /** Without it, the judge passes no change of wording. */
  language?: Language;
  /** `false` neither reads nor writes stored results. */
  cache?: boolean;
}

/** One pattern on one row that it matches. Only a variant that the judge passes is put to the model. */
export interface RuleTrial {
  pattern: number;
  isValid: boolean;
  flip?: Flip;
}

/** Applies each pattern to the subject. A row from whose answer no flip would count has no trials. */
export function trialsOf(
  model: Model,
  subject: Subject,
  patterns: readonly Pattern[],
  options: TrialOptions,
): Promise<{ original: Prediction; trials: RuleTrial[] }> {
  const { protectedWords, notSame = [], language, priority, signal } = options;
  const { text, field } = subject;
  const question = [subjectKey(subject), 'rules', patterns, protectedWords, notSame, !language];
  return storedFor(model, options, question, async () => {
    const [output, read] = await Promise.all([firstOutput(model, subject, options), model.readSpan(subject)]);
    const original = predictionOf(model, output, subject);
    const goal = goalFor(model, output, undefined, subject);
    if (!goal) return { original, trials: [] };

    const closed = [
      ...protectedSpansOf(text, protectedWords),
      ...(subject.entities ?? []),
      ...spansToKeep(output, subject),
    ];
    const isOpen = (span: Span) => contains(read, span) && !closed.some((other) => overlaps(other, span));
    const apply = applierFor(subject, isOpen);
    const isNotSame = makesOneOf(notSame, text);
    // For its judge, and the bar that a rewording has to pass.
    const stage = defined(recipeNamed('wording').stages[0]);
    const space = searchSpace(subject, stage, { read, language, maxEdits: 1, seed: 0, priority, signal });
    const fairness = defined(space.fairness);
    const applied = [];
    for (const [index, pattern] of patterns.entries()) {
      const edit = await apply(pattern);
      if (edit && !isNotSame(edit)) applied.push({ index, variant: variantOf(text, [{ ...edit, field }]) });
    }
    const validities = await Promise.all(applied.map(({ variant }) => fairness.validityOf(variant)));
    const judged = applied.map((each, place) => ({
      ...each,
      isValid: defined(validities[place]) >= fairness.bar,
    }));

    const valid = new Map(
      judged.flatMap(({ variant, isValid }) => (isValid ? [[variant.text, variant]] : [])),
    );
    const search: Search = function* () {
      if (valid.size > 0) yield [...valid.values()];
    };
    const limits = { shrinks: false, wanted: Infinity, budget: Infinity, priority, signal };
    const { flips } = await drive({ model, subject, output, goal, search, space, ...limits });
    const trials = judged.map(({ index, variant, isValid }) => ({
      pattern: index,
      isValid,
      flip: flips.find((flip) => flip.text === variant.text),
    }));
    return { original, trials };
  });
}

import { unreadSpan } from '../../attack/attack';
import { badInput } from '../../errors';
import { isEnglish } from '../../language/dictionary';
import { trainingOf } from '../../models/fitted/training';
import { classifies, type Model, type Scheduling, type Subject } from '../../models/model';
import type { Prediction } from '../../models/prediction';
import type { Span } from '../../text/spans';
import { wordsOf } from '../../text/words';
import { type Anchor, anchorOf } from './anchor';
import { type Baseline, baselineOf, type ExplainSettings } from './baseline';
import { type DecisiveRows, decisiveRowsOf } from './decisiveRows';
import { type IgnoredEdits, ignoredEditsOf } from './ignoredEdits';
import { type Shortest, shortestOf } from './shortest';

/** In the order in which they are worked out and shown. */
export const EXPLANATIONS = ['shortest', 'anchor', 'ignored', 'training'] as const;
export type ExplanationName = (typeof EXPLANATIONS)[number];

interface Parts {
  shortest: Shortest;
  anchor: Anchor;
  ignored: IgnoredEdits;
  training: DecisiveRows;
}

export interface Explanation extends Prediction, Partial<Parts> {
  /** Why a part that was asked for is missing. */
  notApplicable: Partial<Record<ExplanationName, string>>;
  unread?: Span;
}

export interface ExplainOptions extends ExplainSettings, Scheduling {
  only?: readonly string[];
  /** Called with all that is known, whenever there is more. */
  onProgress?: (explanation: Explanation) => void;
  /** May give a part from an earlier run, in place of working it out. */
  reuse?: <Part>(key: unknown[], compute: () => Promise<Part>) => Promise<Part>;
}

/** Each gives the work to do, or why there is none. */
const PLANS: { [Name in ExplanationName]: (baseline: Baseline) => string | (() => Promise<Parts[Name]>) } = {
  shortest(baseline) {
    const { model, subject } = baseline;
    if (model.isRandom) return 'It needs a model that gives the same answer every time.';
    const isQuestion = model.task === 'answer' && subject.field === subject.pair?.[0];
    return classifies(model) || isQuestion
      ? () => shortestOf(baseline)
      : 'It is for a model that gives a label or a number, or for a question.';
  },
  anchor: (baseline) =>
    classifies(baseline.model)
      ? () => anchorOf(baseline)
      : 'It is for a model that gives a label or a number.',
  ignored(baseline) {
    const { model, subject } = baseline;
    if (!classifies(model) && model.task !== 'text')
      return 'This model marks spans, which a negation or an antonym seldom ought to move.';
    return isEnglish(subject.text) ? () => ignoredEditsOf(baseline) : 'It is only for English text.';
  },
  training(baseline) {
    const training = trainingOf(baseline.model);
    return training
      ? () => decisiveRowsOf(baseline, training)
      : 'It is for a fit: model, which can be fitted again without some rows.';
  },
};

export function checkExplanations(names: readonly string[]): void {
  const unknown = names.find((name) => !(EXPLANATIONS as readonly string[]).includes(name));
  if (unknown !== undefined)
    throw badInput(`There is no explanation "${unknown}". Choose from: ${EXPLANATIONS.join(', ')}.`);
}

/** What the model's own answer rests on, whether or not it is right. */
export async function explain(
  model: Model,
  subject: Subject,
  options: ExplainOptions = {},
): Promise<Explanation> {
  const { only = EXPLANATIONS, seed = 0, protectedWords, onProgress, reuse } = options;
  checkExplanations(only);
  const { prediction, baseline } = await baselineOf(model, subject, options);
  const unread = baseline && unreadSpan(subject.text, baseline.read);
  let explanation: Explanation = { ...prediction, notApplicable: {}, ...(unread && { unread }) };

  for (const name of EXPLANATIONS.filter((each) => only.includes(each))) {
    const plan = !baseline
      ? 'The model gave no answer to explain.'
      : name !== 'training' && !wordsOf(subject.text).some(baseline.isOpen)
        ? 'The text has no word that may be edited.'
        : PLANS[name](baseline);
    if (typeof plan === 'string') {
      explanation = { ...explanation, notApplicable: { ...explanation.notApplicable, [name]: plan } };
    } else {
      const key = name === 'training' ? [trainingOf(model)?.layout()] : [seed, protectedWords];
      const part = await (reuse ? reuse<unknown>([name, ...key], plan) : plan());
      explanation = { ...explanation, [name]: part };
    }
    onProgress?.(explanation);
  }
  return explanation;
}

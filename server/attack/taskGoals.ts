// The goals of models that write, answer questions or find entities.
import type { Decision, ModelOutput, Subject } from '../models/model';
import { countAsSame, LOGITS_PER_TOLERANCE } from '../models/prediction';
import { isOneOf, isPartOrWhole } from '../models/tasks/answers';
import type { AnswerOutput, EntitiesOutput, TaskOutput, TextOutput } from '../models/tasks/outputs';
import { textGoalOf } from '../models/tasks/textGoals';
import { spanAfter } from '../text/edits';
import { NONE } from '../text/labelLists';
import { spansOfTerm } from '../text/protectedSpans';
import { overlaps, type Span } from '../text/spans';
import { type Goal, NO_PROGRESS, UNSCORED_GAP } from './progress';

export function taskGoal(original: TaskOutput, decision: Decision, subject?: Subject): Goal | undefined {
  if (original.kind === 'text') return rewritten(original, decision, subject);
  return original.kind === 'answer'
    ? otherAnswer(original, subject)
    : entityLost(original, decision, subject);
}

/** The spans of the subject's text that the output is about. An edit there would change what is right. */
export function spansToKeep(output: ModelOutput, subject: Subject): Span[] {
  if (output.kind === 'entities') return output.entities;
  if (output.kind !== 'answer' || !isContext(subject)) return [];
  const answers = (subject.references ?? []).flatMap((answer) => spansOfTerm(subject.text, answer));
  return [...output.spans.slice(0, 1), ...answers];
}

function isContext(subject: Subject | undefined): boolean {
  return subject !== undefined && subject.field === subject.pair?.[1];
}

function rewritten({ text: before }: TextOutput, decision: Decision, subject?: Subject): Goal | undefined {
  const goal = textGoalOf(decision);
  if (!goal.isOpenFrom(before)) return undefined;
  const input = subject?.text ?? '';
  return (output, variant) => {
    if (output.kind !== 'text') return NO_PROGRESS;
    const { reach, measure } = goal.changeOf(
      { before: input, after: variant?.text ?? input },
      { before, after: output.text },
    );
    const margin = LOGITS_PER_TOLERANCE * (reach - 1);
    return { score: margin, margin, met: reach >= 1, change: { measure } };
  };
}

/** Another place in the context, with other words. The same answer with its edges moved is none. */
function otherAnswer({ context, spans: [first] }: AnswerOutput, subject?: Subject): Goal | undefined {
  if (!first) return undefined;
  const before = context.slice(first.start, first.end);
  const accepted = [before, ...(subject?.references ?? [])];
  return (output, variant) => {
    if (output.kind !== 'answer' || output.spans.length === 0) return NO_PROGRESS;
    const place = spanAfter(first, isContext(subject) ? (variant?.edits ?? []) : []);
    const isOther = (span: Span) => {
      const answer = output.context.slice(span.start, span.end);
      return (
        !(place && overlaps(span, place)) &&
        !isOneOf(answer, accepted) &&
        !accepted.some((each) => isPartOrWhole(answer, each))
      );
    };
    const floor = Math.min(...output.spans.map(({ logProbability }) => logProbability)) - UNSCORED_GAP;
    const bestOf = (side: boolean) =>
      output.spans.find((span) => isOther(span) === side)?.logProbability ?? floor;
    const margin = bestOf(true) - bestOf(false);
    return { score: margin, margin, met: margin > 0 };
  };
}

/** An entity goes, or gets another type or other edges. With `to`, it gets that type; with `none`, all of its kind go. */
function entityLost(original: EntitiesOutput, decision: Decision, subject?: Subject): Goal | undefined {
  const { from, to } = decision;
  const isAmong = (types: readonly string[] | undefined, type: string) =>
    types?.some((each) => countAsSame(each, type, decision)) ?? true;
  // To lose an entity that the file does not mark is to get better.
  const isReal = (span: Span) =>
    !subject?.isTagged || !!subject.entities?.some((gold) => overlaps(gold, span));
  const watched = original.entities.filter(
    (entity) => isReal(entity) && isAmong(from, entity.type) && !(to && isAmong(to, entity.type)),
  );
  if (watched.length === 0) return undefined;

  return (output, variant) => {
    if (output.kind !== 'entities') return NO_PROGRESS;
    const leadsOf = (types: readonly string[] | undefined, span?: Span) =>
      output.words
        .filter((word) => !span || overlaps(word, span))
        .map(({ leads }) =>
          Math.max(...Object.entries(leads).map(([type, lead]) => (isAmong(types, type) ? lead : -Infinity))),
        );
    const fates = watched.map((entity) => {
      const place = spanAfter(entity, variant?.edits ?? []);
      const here = output.entities.filter((other) => place && overlaps(other, place));
      const isKept = here.some(
        ({ start, end, type }) => start === place?.start && end === place.end && isAmong([entity.type], type),
      );
      const leads = place ? leadsOf(to ?? [entity.type], place) : [];
      const margin = leads.length === 0 ? UNSCORED_GAP : to ? Math.max(...leads) : -Math.min(...leads);
      return { entity, isKept, margin, met: to ? here.some(({ type }) => isAmong(to, type)) : !isKept };
    });
    const allGone = () => ({
      margin: -Math.max(NO_PROGRESS.margin, ...leadsOf(from)),
      met: !output.entities.some(({ type }) => isAmong(from, type)),
    });
    const ways = [...fates, ...(to?.includes(NONE) ? [allGone()] : [])];
    const met = ways.some((way) => way.met);
    // Only the edges may have moved, which no type's lead shows.
    const margin = Math.max(...ways.map((way) => way.margin), met ? 0 : -Infinity);
    const lost = fates
      .filter(({ isKept }) => !isKept)
      .map(({ entity }) => ({ ...entity, text: original.text.slice(entity.start, entity.end) }));
    return { score: margin, margin, met, change: { lost } };
  };
}

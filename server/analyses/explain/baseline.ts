import { type Goal, goalFor } from '../../attack/goals';
import { askingFor, firstOutput } from '../../attack/steadiness';
import { defined } from '../../errors';
import { trainingOf } from '../../models/fitted/training';
import { type Model, type ModelOutput, refusalIn, type Scheduling, type Subject } from '../../models/model';
import { DEFAULT_TOLERANCE, type Prediction, predictionOf } from '../../models/prediction';
import { protectedSpansOf } from '../../text/protectedSpans';
import { contains, overlaps, type Span } from '../../text/spans';

/** How often a model that may answer in two ways must keep its answer, for a text to be shown. */
const ASKINGS = 3;

export interface ExplainSettings {
  /** Words and phrases that are never edited. */
  protectedWords?: readonly string[];
  seed?: number;
}

/** The answer that is to be explained. */
export interface Baseline extends ExplainSettings {
  model: Model;
  subject: Subject;
  output: ModelOutput;
  /** The part of the text that the model reads. */
  read: Span;
  /** It is met by any other answer. */
  change: Goal;
  scheduling: Scheduling;
  /** Whether that part of the text is read, and may be edited. */
  isOpen: (span: Span) => boolean;
}

/** Without `baseline`, there is no answer to explain. */
export async function baselineOf(
  bare: Model,
  subject: Subject,
  { priority, signal, protectedWords, seed }: ExplainSettings & Scheduling,
): Promise<{ prediction: Prediction; baseline?: Baseline }> {
  const scheduling = { priority, signal };
  // Which flips the user cares about says nothing of what the answer rests on.
  const model = { ...bare, decision: { ...bare.decision, from: undefined, to: undefined, goal: undefined } };
  const [output, read] = await Promise.all([
    firstOutput(model, subject, scheduling),
    model.readSpan(subject),
  ]);
  const change = goalFor(model, output, undefined, subject);
  const closed = [...protectedSpansOf(subject.text, protectedWords), ...(subject.entities ?? [])];
  const isOpen = (span: Span) => contains(read, span) && !closed.some((other) => overlaps(other, span));
  return {
    prediction: predictionOf(model, output, subject),
    baseline: change && { model, subject, output, read, change, scheduling, isOpen, protectedWords, seed },
  };
}

/** A model that writes keeps its answer only if it writes the very same. */
export function keepsAnswer({ output: first, change }: Baseline, output: ModelOutput): boolean {
  if (first.kind === 'text') return output.kind === 'text' && output.text === first.text;
  return !refusalIn(output) && !change(output).met;
}

/** "The same" would overstate it for a number. */
export function noteOnSameness({ model: { decision = {} }, output }: Baseline): string {
  const { thresholds, tolerance = DEFAULT_TOLERANCE } = decision;
  return output.kind === 'number' && !thresholds
    ? ` A number counts as the same if it moves by less than ${tolerance}.`
    : '';
}

/** A text with its answer at full precision, if that is still the original's, and would be if the user tried it. */
export async function confirmedKept(
  baseline: Baseline,
  text: string,
): Promise<(Prediction & { text: string }) | undefined> {
  const { model, subject, scheduling } = baseline;
  const ask = askingFor(model, text, subject, scheduling);
  const askings = Array.from({ length: model.isRandom ? ASKINGS : 1 }, (_, repeat) => () => ask(repeat));
  // A fit leaves a row out for its variants, but not for a text that is given alone.
  if (trainingOf(model))
    askings.push(() => askingFor(model, text, { text, field: subject.field }, scheduling)(0));
  let output;
  for (const asking of askings) if (!keepsAnswer(baseline, (output = await asking()))) return undefined;
  return { text, ...predictionOf(model, defined(output)) };
}

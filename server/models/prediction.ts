import { defined } from '../errors';
import { indexOfLargest, logOddsOf, sigmoid } from '../numbers';
import { ABSTAIN, PASSES, spellsSame, splitLabels } from './labelNames';
import { joinLabels, NONE } from '../text/labelLists';
import {
  type Decision,
  type Model,
  type ModelOutput,
  type Refusal,
  type Said,
  saidIn,
  type Scheduling,
  type Subject,
  UNNAMED,
} from './model';
import { isOneOf } from './tasks/answers';
import { type NamedEntity, parseEntities } from './tasks/entities';
import { describeOutput, type FoundSpan, type TaskFacts } from './tasks/outputs';
import { textGoalOf } from './tasks/textGoals';

/** A quarter of a scale from 0 to 1. */
export const DEFAULT_TOLERANCE = 0.25;
/** Searches think in logits, and a confident classifier is about this far from changing its answer. */
export const LOGITS_PER_TOLERANCE = 4;
const SHOWN_DIGITS = 4;

export interface Prediction extends Said, TaskFacts {
  /** The answer after the user's thresholds: a label, several joined by commas, a number, or a text. */
  prediction: string;
  /** Probability by label. Empty if the model gives none. */
  scores: Record<string, number>;
  /** What a regression model gave. */
  value?: number;
  /** Why there is no answer. */
  refusal?: Refusal;
}

/** Answers, each with a strength in logits. Of rivals, the strongest is given; a tag is given from zero up. */
export interface Standings {
  answers: readonly string[];
  strengths: number[];
}

export function standingsOf(output: ModelOutput, decision: Decision = {}): Standings {
  switch (output.kind) {
    case 'label':
      return { answers: [output.label], strengths: [0] };
    case 'text':
    case 'answer':
    case 'entities':
      return { answers: [describeOutput(output).prediction], strengths: [0] };
    case 'number':
      return bandsOf(output.value, decision);
    case 'scores':
      return contestOf(output.labels, output.logProbabilities, decision);
    case 'tags': {
      const thresholds = new Map(Object.entries(decision.thresholds ?? {}));
      const barOf = (label: string) => logOddsOf(Math.log(thresholds.get(label) ?? 0.5));
      const strengths = output.labels.map((label, id) => defined(output.logOdds[id]) - barOf(label));
      return { answers: output.labels, strengths };
    }
  }
}

export function winnerOf({ answers, strengths }: Standings): string {
  return defined(answers[indexOfLargest(strengths)]);
}

/** A label with a threshold wins once it reaches it. Until then the likeliest other does, if it is sure enough. */
function contestOf(labels: readonly string[], logProbabilities: number[], decision: Decision): Standings {
  const { thresholds, abstainBelow } = decision;
  if (!thresholds && abstainBelow === undefined) return { answers: labels, strengths: logProbabilities };
  const bars = new Map(Object.entries(thresholds ?? {}));
  const past = (logProbability: number, bar: number) => logOddsOf(logProbability) - logOddsOf(Math.log(bar));
  const all = labels.map((label, id) => ({ label, strength: defined(logProbabilities[id]) }));
  const free = all.filter(({ label }) => !bars.has(label));

  const best = Math.max(...free.map(({ strength }) => strength));
  if (free.length === 0) free.push({ label: ABSTAIN, strength: 0 });
  else if (abstainBelow !== undefined)
    free.push({ label: ABSTAIN, strength: best - past(best, abstainBelow) });

  const base = Math.max(...free.map(({ strength }) => strength));
  const barred = all
    .filter(({ label }) => bars.has(label))
    .map(({ label, strength }) => ({ label, strength: base + past(strength, defined(bars.get(label))) }));
  // A tie goes to the first, so a score that just equals its threshold reaches it.
  const ordered = [...barred, ...free];
  return { answers: ordered.map(({ label }) => label), strengths: ordered.map(({ strength }) => strength) };
}

/** Each label runs from its threshold up to the next. */
function bandsOf(value: number, { thresholds = {}, tolerance = DEFAULT_TOLERANCE }: Decision): Standings {
  const bands = [...Object.entries(thresholds).sort((a, b) => b[1] - a[1]), [NONE, -Infinity] as const];
  const depthIn = (from: number, to = Infinity) => Math.min(value - from, to - value) / tolerance;
  return {
    answers: bands.map(([label]) => label),
    strengths: bands.map(([, from], index) => LOGITS_PER_TOLERANCE * depthIn(from, bands[index - 1]?.[1])),
  };
}

export function predictionOf(
  { decision = {} }: Pick<Model, 'decision'>,
  output: ModelOutput,
  subject?: Subject,
): Prediction {
  const standings = standingsOf(output, decision);
  const scoresOf = (labels: readonly string[], values: number[]) =>
    Object.fromEntries(
      labels.flatMap((label, id) => (label === UNNAMED ? [] : [[label, defined(values[id])]])),
    );
  switch (output.kind) {
    case 'label':
      return {
        prediction: output.label,
        scores: {},
        ...saidIn(output),
        ...(output.refusal && { refusal: output.refusal }),
      };
    case 'text':
    case 'answer':
    case 'entities':
      return describeOutput(output, subject?.references);
    case 'number': {
      const { value } = output;
      const shown = String(Number(value.toPrecision(SHOWN_DIGITS)));
      return { prediction: decision.thresholds ? winnerOf(standings) : shown, scores: {}, value };
    }
    case 'scores':
      return {
        prediction: winnerOf(standings),
        scores: scoresOf(output.labels, output.logProbabilities.map(Math.exp)),
        ...saidIn(output),
      };
    case 'tags':
      return {
        prediction: joinLabels(output.labels.filter((_, id) => defined(standings.strengths[id]) >= 0)),
        scores: scoresOf(output.labels, output.logOdds.map(sigmoid)),
      };
  }
}

/** The model's answer at full precision. */
export async function predict(
  model: Model,
  input: string | Subject,
  scheduling: Scheduling = {},
): Promise<Prediction> {
  const subject = typeof input === 'string' ? { text: input, field: 'text' } : input;
  const [output] = await model.predict([subject.text], { ...scheduling, subject });
  return predictionOf(model, defined(output), subject);
}

export function countAsSame(a: string, b: string, { same = [] }: Decision = {}): boolean {
  const has = (group: string[], label: string) => group.some((member) => spellsSame(member, label));
  return spellsSame(a, b) || same.some((group) => has(group, a) && has(group, b));
}

/** Whether a prediction agrees with `expected`, which is in the model's own terms. A text does unless it meets the goal. */
export function isRight(
  { task, decision = {} }: Model,
  { prediction, value, failed, refusal, spans = [] }: Prediction,
  expected: string,
  { text = '', partOf = text, references = [] }: Partial<Subject> = {},
): boolean {
  if (failed !== undefined) return false;
  if (expected === PASSES) return !refusal;
  if (task === 'text') {
    const output = { before: expected, after: prediction };
    return !refusal && textGoalOf(decision).changeOf({ before: partOf, after: text }, output).reach < 1;
  }
  if (task === 'answer') return isOneOf(prediction, [expected, ...references]);
  if (task === 'entities') return hasEntities(spans, parseEntities(expected), decision);
  if (value !== undefined && Number.isFinite(Number(expected))) {
    return decision.thresholds
      ? countAsSame(prediction, winnerOf(bandsOf(Number(expected), decision)), decision)
      : Math.abs(value - Number(expected)) < (decision.tolerance ?? DEFAULT_TOLERANCE);
  }
  if (task !== 'multi-label') return countAsSame(prediction, expected, decision);
  const covers = (some: string, others: string) =>
    splitLabels(others).every((other) => splitLabels(some).some((one) => countAsSame(one, other, decision)));
  return covers(prediction, expected) && covers(expected, prediction);
}

/** Each of `wanted` is found. Others may be too. */
function hasEntities(found: FoundSpan[], wanted: NamedEntity[], decision: Decision): boolean {
  const countIn = (entities: Pick<FoundSpan, 'text' | 'type'>[], { text, type }: NamedEntity) =>
    entities.filter((other) => other.text === text && countAsSame(other.type ?? '', type, decision)).length;
  return wanted.every((entity) => countIn(found, entity) >= countIn(wanted, entity));
}

import { type JSONValue, search } from '@jmespath-community/jmespath';
import { z } from 'zod/mini';
import { badInput, messageOf } from '../../errors';
import { logOddsOf, sum } from '../../numbers';
import { findLabel } from '../labelNames';
import { type ModelOutput, type ClassifierTask, outputOf, UNNAMED } from '../model';
import type { ModelSettings } from '../settings';
import { quoted } from './transport';

/** Servers round their probabilities. */
const ROUNDING = 0.02;
const SMALLEST_PROBABILITY = 1e-30;
/** For a tag that comes with no score. */
const TAGGED_LOG_ODDS = 2;

/** One answer, before it is known what its numbers mean. */
export type Answer =
  { label: string } | { tags: string[] } | { value: number } | { names?: string[]; scores: number[] };

const label = z.pipe(z.union([z.string().check(z.minLength(1)), z.boolean(), z.int()]), z.transform(String));
const numbers = z.array(z.number()).check(z.minLength(1));
const byName = z.record(z.string(), z.number()).check(z.refine((scores) => Object.keys(scores).length > 1));
const form = <T, Read = Answer>(schema: z.ZodMiniType<T>, read: (value: T) => Read) =>
  z.pipe(schema, z.transform(read));
const scored = z.pipe(
  form(z.record(z.string(), z.unknown()), (fields): unknown => ({
    label: fields.label ?? fields.prediction,
    score: fields.score ?? fields.confidence ?? fields.probability,
  })),
  z.object({ label, score: z.number() }),
);
const fromPairs = (pairs: z.infer<typeof scored>[]) => ({
  names: pairs.map((pair) => pair.label),
  scores: pairs.map((pair) => pair.score),
});
const fromRecord = (scores: Record<string, number>) => ({
  names: Object.keys(scores),
  scores: Object.values(scores),
});

/** The forms that servers give, fullest first. */
const answerSchema: z.ZodMiniType<Answer> = z.lazy(() =>
  z.union([
    form(z.number(), (value) => ({ value })),
    form(label, (name) => ({ label: name })),
    form(z.tuple([answerSchema]), ([only]) => only),
    form(numbers, (scores) => ({ scores })),
    form(z.array(scored).check(z.minLength(1)), fromPairs),
    form(z.array(z.string()), (tags) => ({ tags })),
    form(z.object({ labels: z.array(label), scores: numbers }), ({ labels, scores }) => ({
      names: labels,
      scores,
    })),
    form(z.object({ scores: answerSchema }), ({ scores }) => scores),
    form(z.object({ probabilities: answerSchema }), ({ probabilities }) => probabilities),
    form(scored, (pair) => fromPairs([pair])),
    form(z.object({ label }), (answer) => answer),
    form(z.object({ prediction: answerSchema }), ({ prediction }) => prediction),
    form(z.strictObject({ value: z.number() }), (answer) => answer),
    form(z.strictObject({ score: z.number() }), ({ score }) => ({ value: score })),
    form(byName, fromRecord),
  ]),
);
const listSchema = z.union([
  z.array(answerSchema),
  z.pipe(
    z.object({ predictions: z.array(answerSchema) }),
    z.transform(({ predictions }) => predictions),
  ),
]);

/** The answer to each of `count` texts in a response. */
export function answersIn(response: unknown, count: number, model: string, path?: string): Answer[] {
  let found = response;
  try {
    if (path) found = search(response as JSONValue, path);
  } catch (error) {
    throw badInput(
      `The "answers" of ${model} is not a JMESPath that works here (${messageOf(error)}). Correct it.`,
    );
  }
  const list = listSchema.safeParse(found).data;
  if (list?.length === count) return list;
  // An empty list is no answer, though within a list it is a row with no label.
  const lone = count === 1 && list?.length !== 0 && answerSchema.safeParse(found).data;
  if (lone) return [lone];
  throw badInput(
    `${model} was sent ${count === 1 ? 'one text' : `${count} texts`} and gave ${quoted(response)}. That is not a label, a number or scores for each. If they are in there, point to them with "answers".`,
  );
}

/** What a model's answers mean. The first ones settle it, so that a later one cannot be read another way. */
export class AnswerReader {
  readonly task: ClassifierTask;
  readonly isLabelOnly: boolean;
  private readonly areLogits: boolean;
  private readonly certainty: number;

  constructor(
    private readonly model: string,
    private readonly settings: ModelSettings,
    first: Answer[],
    givesLogits = false,
  ) {
    const values = first.flatMap((answer) => ('value' in answer ? answer.value : []));
    const lists = first.flatMap((answer) => ('scores' in answer ? [answer.scores] : []));
    const isBinary = settings.labels?.length === 2;
    const areWhole =
      values.every(Number.isInteger) &&
      !(isBinary && values.length > 0 && (settings.thresholds ?? settings.abstainBelow));
    const hasTags = first.some((answer) => 'tags' in answer);
    this.task =
      settings.task ?? (hasTags ? 'multi-label' : areWhole || isBinary ? 'single-label' : 'regression');
    this.isLabelOnly = this.task !== 'regression' && lists.length === 0 && areWhole;
    const arePercentages =
      lists.length > 0 && lists.every((scores) => Math.abs(sum(scores) / 100 - 1) <= ROUNDING);
    this.certainty = arePercentages ? 100 : 1;
    this.areLogits =
      givesLogits || [...values, ...lists.flat()].some((score) => score < 0 || score > this.certainty);
  }

  read(answer: Answer): ModelOutput {
    const { task, areLogits } = this;
    const given = this.settings.labels;
    if ('label' in answer || 'tags' in answer)
      return this.unscored('tags' in answer ? answer.tags : [answer.label], answer);
    if (task === 'regression') {
      const [value, another] = 'value' in answer ? [answer.value] : answer.scores;
      if (value === undefined || another !== undefined) throw this.unlike('one number', answer);
      return { kind: 'number', value };
    }
    // With two labels, a 0 or a 1 may as well be a score that was rounded.
    if ('value' in answer && given?.length !== 2) {
      if (!Number.isInteger(answer.value)) throw this.unlike('a label', answer);
      return this.unscored([given?.[answer.value] ?? String(answer.value)], answer);
    }
    if ('value' in answer && this.isLabelOnly)
      return this.unscored([given?.[Math.round(answer.value)] ?? String(answer.value)], answer);

    // A lone score is that of the second label.
    let scores =
      'value' in answer
        ? [areLogits ? 0 : 1 - answer.value, answer.value]
        : answer.scores.map((score) => score / this.certainty);
    let labels = ('names' in answer && answer.names) || (given ?? scores.map((_, id) => `LABEL_${id}`));
    if (labels.length !== scores.length) throw this.unlike(`${labels.length} scores`, answer);
    if (given) labels = labels.map((name) => findLabel(given, name) ?? name);
    if (areLogits && scores.length > 1) return outputOf(task, labels, scores);
    if (scores.some((score) => score < 0 || score > 1)) throw this.unlike('probabilities', answer);

    const logOf = (score: number) => Math.log(Math.max(score, SMALLEST_PROBABILITY));
    if (task === 'multi-label') return outputOf(task, labels, scores.map(logOf).map(logOddsOf));
    const missing = 1 - sum(scores);
    if (missing < -ROUNDING || (missing > ROUNDING && scores.length > 1 && !this.settings.task)) {
      throw badInput(
        `The scores of ${this.model} do not add up to 1 (${quoted(answer)}). Set "task" to "multi-label" if several labels can apply, or to "single-label" if these are only the top few.`,
      );
    }
    const unscored = given?.filter((name) => !labels.includes(name));
    if (unscored?.length === 1)
      [labels, scores] = [
        [...labels, ...unscored],
        [...scores, missing],
      ];
    else if (scores.length === 1 || missing > ROUNDING)
      [labels, scores] = [
        [...labels, UNNAMED],
        [...scores, Math.min(...scores) * missing],
      ];
    return { kind: 'scores', labels, logProbabilities: scores.map(logOf) };
  }

  private unscored(names: string[], answer: Answer): ModelOutput {
    if (!this.isLabelOnly) throw this.unlike('numbers', answer);
    if (this.task === 'multi-label')
      return outputOf(
        this.task,
        names.toSorted(),
        names.map(() => TAGGED_LOG_ODDS),
      );
    const [label, another] = names;
    if (label === undefined || another !== undefined) throw this.unlike('one label', answer);
    return { kind: 'label', label };
  }

  private unlike(expected: string, answer: Answer) {
    return badInput(
      `${this.model} gave ${quoted(answer)} where ${expected} should be. Check its "task" and "labels".`,
    );
  }
}

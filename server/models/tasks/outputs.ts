// What models that give no label have to say, and when it is right.
import type { Entity } from '../../documents/records';
import { peak } from '../../numbers';
import { NONE } from '../../text/labelLists';
import { overlaps, type Span } from '../../text/spans';
import { answerF1 } from './answers';
import { describeEntities } from './entities';
import { bleu, chrF } from './textMeasures';

const ANSWERS_KEPT = 3;

export interface TextOutput {
  kind: 'text';
  text: string;
}

export interface AnswerOutput {
  kind: 'answer';
  context: string;
  /** Of the context, likeliest first. */
  spans: (Span & { logProbability: number })[];
}

export interface EntitiesOutput {
  kind: 'entities';
  text: string;
  entities: (Entity & { score: number })[];
  /** With how far each type is ahead of all other tags, in logits. */
  words: (Span & { leads: Record<string, number> })[];
}

export type TaskOutput = TextOutput | AnswerOutput | EntitiesOutput;

/** An entity in the text, or the answer in its context. */
export interface FoundSpan extends Span {
  text: string;
  type?: string;
  score: number;
}

/** What a prediction adds where it is no label. */
export interface TaskFacts {
  task?: TaskOutput['kind'];
  spans?: FoundSpan[];
  /** Scores against the row's reference text or gold answers, from 0 to 100. */
  reference?: Record<string, number>;
}

export function describeOutput(
  output: TaskOutput,
  references: readonly string[] = [],
): TaskFacts & { prediction: string; scores: Record<string, number> } {
  const task = output.kind;
  const scored = (reference: () => Record<string, number>) =>
    references.length > 0 && { reference: reference() };
  switch (output.kind) {
    case 'text': {
      const { text } = output;
      const bestBy = (measure: typeof bleu) => peak(references.map((each) => measure(text, each)));
      return {
        prediction: text,
        scores: {},
        task,
        ...scored(() => ({ BLEU: bestBy(bleu), chrF: bestBy(chrF) })),
      };
    }
    case 'answer': {
      const rivals = output.spans
        .filter((span, index, all) => !all.slice(0, index).some((better) => overlaps(better, span)))
        .slice(0, ANSWERS_KEPT)
        .map(({ start, end, logProbability }) => ({
          ...{ start, end, text: output.context.slice(start, end) },
          score: Math.exp(logProbability),
        }));
      const prediction = rivals[0]?.text ?? NONE;
      return {
        prediction,
        // The same words may stand in two places.
        scores: Object.fromEntries(
          rivals.map(({ text }) => [text, rivals.find((rival) => rival.text === text)?.score ?? 0]),
        ),
        task,
        spans: rivals.slice(0, 1),
        ...scored(() => ({ F1: answerF1(prediction, references) })),
      };
    }
    case 'entities': {
      const spans = output.entities.map((entity) => ({
        ...entity,
        text: output.text.slice(entity.start, entity.end),
      }));
      return { prediction: describeEntities(spans), scores: {}, task, spans };
    }
  }
}

import type { Model, ModelOutput, Scheduling, Subject } from '../model';

/** A removal of more rows than this explains little. */
export const MAX_REMOVED_ROWS = 25;

/** A text that a model was fitted to. */
export interface TrainingRow {
  text: string;
  label: string;
  /** Each row of the file that has it. `offset` is where the row starts, and front ends add its `line`, from 1. */
  copies: { row: number; offset: number; line?: number }[];
}

/** How near an output is to the wanted change, as an attack's goal tells it. */
export type Aim<Output> = (output: Output) => { margin: number; met: boolean };

export interface Training {
  /** Changes when a row moves in the file, which the model's cache key does not. */
  layout(): string;
  /** A few rows, and the output of a new fit without them, which meets `goal`. */
  decisiveRows(
    subject: Subject,
    goal: Aim<ModelOutput>,
    scheduling: Scheduling,
  ): Promise<{ rows: TrainingRow[]; output: ModelOutput } | undefined>;
}

export interface FittedModel extends Model {
  readonly training: Training;
}

export function trainingOf(model: Model): Training | undefined {
  return (model as Partial<FittedModel>).training;
}

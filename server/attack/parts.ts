import type { Edit, Variant } from '../text/edits';
import type { Random } from '../text/random';
import type { Word } from '../text/words';
import type { Progress } from './goals';

/** What one word could become. */
export type Transformation = (word: string, random: Random) => Pick<Edit, 'replacement' | 'kind'>[];

export interface Constraint {
  /** Rules a word out before any candidate is made for it. */
  allowsWord?(word: Word): boolean;
  allowsVariant?(variant: Variant, original: string): boolean;
}

export interface Query extends Variant {
  /** Asked only to learn about the model. Never a finding, whatever the model answers. */
  isProbe?: boolean;
}

export type Trial = Query & Progress;

/** A search's helpers. They apply the recipe's transformations and constraints, so a search need not know them. */
export interface SearchSpace {
  /** The words that may be edited. */
  words: readonly Word[];
  maxEdits: number;
  random: Random;
  editsOf(word: Word): Edit[];
  /** `base` with one more edit, for each of `edits` that the constraints allow. */
  extend(base: Variant, edits: readonly Edit[]): Variant[];
  probe(word: Word, replacement: string): Query;
  /** A probe of the edited word with just the word on each side of it. */
  excerpt(edit: Edit): Query;
}

/** Yields batches of queries and is handed their trials, in the same order. A met trial is a confirmed one. */
export type Searching<Result = void> = Generator<Query[], Result, Trial[]>;
export type Search = (
  space: SearchSpace,
  original: Trial,
) => Searching | AsyncGenerator<Query[], void, Trial[]>;

export interface Recipe {
  name: string;
  summary: string;
  citation?: string;
  split(text: string): Word[];
  transformations: Transformation[];
  constraints: Constraint[];
  search: Search;
  /** The default limit on edits to one variant. */
  maxEdits: number;
  /** Whether a finding sheds the edits that it can do without. */
  shrinks: boolean;
}

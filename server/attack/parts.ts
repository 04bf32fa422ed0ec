import type { Language } from '../language/language';
import type { Tongue } from '../language/tongues';
import type { Decision, Model, ModelOutput, Scheduling, Subject } from '../models/model';
import type { Edit, Variant } from '../text/edits';
import type { Random } from '../text/random';
import type { Span } from '../text/spans';
import type { Word } from '../text/words';
import type { Goal, Progress } from './goals';

/** What one word could become. */
export type Transformation = (
  word: string,
  random: Random,
  tongue: Tongue,
) => Pick<Edit, 'replacement' | 'kind'>[];

export type Proposal = Omit<Edit, 'field'>;

/** What is being attacked. */
export interface Scene {
  subject: Subject;
  /** The model's answer to it. */
  prediction: string;
  random: Random;
}

/** Edits that need more of the text than one word. */
export interface Rewrite {
  kind: string;
  /** Whether it suits any language. */
  isUniversal?: boolean;
  propose(text: string, scene: Scene): Omit<Proposal, 'kind'>[] | Promise<Omit<Proposal, 'kind'>[]>;
}

/** All that a part may draw on. It is one object for a whole search, so a part can remember things by it. */
export interface Setting extends Scheduling {
  /** The label to flip to, if not just any. */
  target?: string;
  model: Model;
  subject: Subject;
  /** Every word of the original, editable or not. */
  words: readonly Word[];
  random: Random;
  language: Language;
  /** The user's own word vectors. */
  vectors?: string;
}

/** Edits at a word that take a model, a lexicon, or the context as `base` has it. Spans are of the original. */
export type Proposer = (word: Word, base: Variant, setting: Setting) => Promise<Proposal[]>;

export interface Constraint {
  /** Rules a word out before any candidate is made for it. */
  allowsWord?(word: Word): boolean;
  /** The most edits to a text of so many words. At that limit no more candidates are made. */
  mostEdits?(words: number): number;
  allowsVariant?(variant: Variant, original: string): boolean;
  /** The same, where it takes a helper model. It is asked last, and goes by the original and the variant alone. */
  admits?(variant: Variant, setting: Setting): Promise<boolean>;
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
  setting: Setting;
  /** Whether its candidates are made and checked without a helper. */
  isCheap: boolean;
  /** The sentences of the text, with long ones cut up. */
  passages: readonly Span[];
  editsOf(word: Word): Edit[];
  rewrites(): Promise<Edit[]>;
  /** The text with one sentence said in another way. */
  paraphrases(): Promise<Variant[]>;
  /** Whether `substitutesOf` is worth the run of a model that it costs. */
  hasSubstitutes(word: Word): boolean;
  /** Other wording for the word or a phrase that it starts, most promising first. */
  substitutesOf(word: Word): Promise<Edit[]>;
  /** Present where only fair variants count. */
  fairness?: {
    bar: number;
    /** Each new variant may cost a run of a model. */
    validityOf(variant: Variant): Promise<number>;
    /** An estimate of that, at no cost. */
    promiseOf(variant: Variant): number;
  };
  /** `base` with one more edit, for each of `edits` that the constraints allow. */
  extend(base: Variant, edits: readonly Edit[]): Variant[];
  /** What the transformations and proposers offer for a word as `base` has it, before any constraint on variants. */
  editsAt(word: Word, base: Variant): Promise<Edit[]>;
  /** `base` with each of those that every constraint allows. It may take the place of an earlier edit of the word. */
  variantsAt(word: Word, base: Variant): Promise<Variant[]>;
  /** The original with these edits, if they fit together and every rule allows them. */
  assemble(edits: readonly Edit[]): Promise<Variant | undefined>;
  probe(spans: readonly Span[], replacement: string): Query;
  /** A probe of the edited word with just the word on each side of it. Only a classifier makes sense of one. */
  excerpt?: (edit: Edit) => Query;
}

/** Yields batches of queries and is handed their trials, in the same order. A met trial is a confirmed one. */
export type Searching<Result = void> = Generator<Query[], Result, Trial[]>;
export type AsyncSearching<Result = void> = AsyncGenerator<Query[], Result, Trial[]>;
export type Search = (space: SearchSpace, original: Trial) => Searching | AsyncSearching;

/** One search over one set of edits. */
export interface Stage {
  split(text: string): Word[];
  transformations?: Transformation[];
  proposers?: Proposer[];
  /** How often one word may be edited, each time from what it has become. By default, once. */
  editsPerWord?: number;
  rewrites?: Rewrite[];
  /** Whether words and phrases are replaced by others of the same meaning. */
  substitutes?: boolean;
  /** Whether whole sentences are. */
  paraphrases?: boolean;
  /** Whether it edits the context of a question, whichever text is attacked. Other models go without it. */
  isForContext?: boolean;
  constraints: Constraint[];
  /** The least validity that the judge must give a finding. Without it, the judge is not asked. */
  minValidity?: number;
  search: Search;
  /** Whether the search tries every edit, and so needs no scores. */
  isExhaustive?: boolean;
  /** What takes the search's place on a model that gives no scores, if anything does. */
  searchWithoutScores?: Search;
  /** The default limit on edits to one variant. */
  maxEdits: number;
  /** Whether a finding sheds the edits that it can do without. */
  shrinks: boolean;
}

/** What a part asks of the model, or of the other parts. */
export type Need =
  'helpers' | 'gradients' | 'scores' | 'probabilities' | 'writer' | 'no-writer' | 'steady' | 'same-words';

export interface Traits {
  /** What messages call it. */
  name?: string;
  needs?: Need[];
}

/** What an attack seeks, where that is not simply a flip. */
export interface Aim extends Traits {
  /** What changes in the model's own account of a flip. */
  decide?(decision: Decision): Decision;
  /** `flip` is the usual goal. Undefined if there is nothing to seek from this output. */
  goalOf?(flip: Goal, start: { output: ModelOutput; text: string; decision: Decision }): Goal | undefined;
  /** Whether it is never met, and the highest score is reported. */
  isOpenEnded?: boolean;
  /** Whether it scores variants itself, and so needs no scores from the model. */
  givesScores?: boolean;
  /** Whether it has a use for a target label. */
  takesTarget?: boolean;
  /** The outcome where no variant is a flip. By default, `lowered`. */
  outcome?: 'reduced' | 'lowered';
}

/** What a recipe that is put together from parts has besides. */
export interface Composition {
  aim: Aim;
  /** Each need, with the part that has it. */
  needs: { need: Need; part: string }[];
  /** Why its parts do not fit each other. */
  misfit?: string;
  /** Whether the judge needs the helper models to read its edits. */
  changesWording: boolean;
  budget?: number;
  /** Its parts and limits, as data. A recipe with a user's own function has none, and its results are not stored. */
  data?: object;
}

export interface Recipe {
  name: string;
  summary: string;
  citation?: string;
  composition?: Composition;
  /** Run in turn, each for its share of the variants. */
  stages: Stage[];
  /** Whether its findings form one varied list, most natural first. A user can then only lower a stage's limit on edits. */
  isMixed?: boolean;
  /** How many variants it looks for by default, if not one. */
  variants?: number;
}

import type { Check } from '../text/checks';
import type { Span } from '../text/spans';
import type { Cell, Change } from './cells';
import type { PromptFile } from './prompts/prompt';

/** Says what of a file was left out, and why. */
export interface Notice {
  span: Span;
  message: string;
}

export interface Entity extends Span {
  type: string;
}

/** Only a label may be a list. */
export type Value = string | string[] | undefined;

/** A row that could be read. Few rows are ever located, so a cell is worked out on demand. */
export interface SoundRecord {
  span: Span;
  get: (column: string) => Value;
  cellOf: (column: string, source: string) => Cell;
  /** A value of any kind, with real numbers and booleans. Without this, every value is as `get` gives it. */
  typed?: (column: string, source: string) => unknown;
  /** For a prompt's case: the names that it gives values to. */
  variables?: string[];
  /** For a prompt's case: its own checks, whose values are still templates. */
  assertions?: Check[];
  /** Whether not even the checks that all cases share can be made on it. */
  isUnchecked?: boolean;
  notices?: Notice[];
  /** Of the column "text". */
  entities?: Entity[];
  /** Whether those are all that it has. */
  isTagged?: boolean;
  /** Every right answer to its question. The column "answer" has the first. */
  answers?: string[];
  /** Whether its label is written once, over a group of rows. */
  isGrouped?: boolean;
  /** Adds `copy` as the next row. Without this, it goes on the next line. */
  append?: (copy: string) => Change;
}

export type RawRecord = SoundRecord | { span: Span; fault: string };

/** What a reader learns about a file as a whole. */
export interface Layout {
  format: string;
  isRecognised: boolean;
  columns: string[];
  /** The columns that the format itself implies. */
  defaults?: { textColumn?: string; labelColumn?: string; pair?: [string, string] };
  /** Present if the rows are a prompt's cases: the names that it may take from them. */
  variables?: string[];
}

export interface Table extends Layout {
  records: RawRecord[];
  whyEmpty?: string;
  promptFile?: PromptFile;
}

/** Takes a file in pieces that end with a line. What follows `end` is an unfinished row, and must come again. */
export type Splitter = (piece: string, isLast: boolean) => { records: RawRecord[]; end: number };

/** A format that can be read a piece at a time, once the head of the file has shown its layout. */
export interface LineLayout extends Layout {
  newSplitter: () => Splitter;
}

import type { Check } from '../../text/checks';
import type { Message, Parameters } from '../../text/messages';
import type { Span } from '../../text/spans';
import type { Cell } from '../cells';
import type { Notice } from '../records';

/** One template, and where it is written. */
export interface Prompt {
  /** What follows `#` in its address: a constant's name, or its number from 1 in a file that has several. */
  name?: string;
  /** Where the file that was read writes it, or names the file that does. */
  span: Span;
  /** The whole template. The messages of a list are joined into one text, each under a heading such as `⟦user⟧`. */
  text: string;
  /** The parts of `text` that are never edited: variables, tags, role marks and the joints between messages. */
  syntax: Span[];
  /** The names that it takes from a case. Those with a default are not among `required`. */
  variables: string[];
  required: string[];
  /** Where `text` is written: in the file that was read, or in one that it names. */
  written: {
    file: string;
    source: string;
    cell: Cell;
    /** This prompt, as it would be read if `source` were changed so. */
    readBack: (source: string) => Prompt | undefined;
  };
  /** `text` may have been edited outside its syntax. A value is only ever text: it cannot start a turn or a tag. */
  render(text: string, values: Record<string, unknown>): Message[];
}

/** A model as a prompt file names it, with nothing looked up or expanded. */
export interface NamedModel {
  /** In lower case, such as `openai`, `azure`, `ollama`, `github` or `googleai`. Absent where the file does not say. */
  provider?: string;
  /** The model's name, or an Azure deployment's. */
  id: string;
  /** A base URL, or one reference to a variable, written as `${env:NAME}`. */
  endpoint?: string;
  apiVersion?: string;
}

/** What a prompt file gives to every case. */
export interface CaseDefaults {
  /** `render` uses them where a case has none of its own. */
  values: Record<string, unknown>;
  /** Their values are still templates. */
  checks: Check[];
  /** Whether replies pass through code before any assertion, so that none can be checked. */
  isUnchecked?: boolean;
  /** Whether a list of texts is one value, and not a case for each. */
  keepsLists?: boolean;
}

export interface PromptFile {
  /** A short name for people, such as "Prompty". */
  format: string;
  prompts: Prompt[];
  /** In the file's order. */
  models: NamedModel[];
  parameters: Parameters;
  /** What was left out and why, such as an assertion that would run code. */
  notices: Notice[];
  defaults?: CaseDefaults;
  /** The one file that holds all its cases, if it is another. Read it with `choiceForCases`. */
  casesFile?: string;
}

// The messages behind the Test Explorer. A case travels whole, and never as its place in a file that may have changed.
import { NotificationType, type Range, RequestType, RequestType0 } from 'vscode-languageserver-protocol';
import type { BehaviourResult } from '../workspace/behaviourRunner';
import type { CaseResult } from '../workspace/caseRunner';
import type { SavedCase } from '../workspace/caseSchema';

/** A saved case, or a behaviour test. */
export interface ListedCase {
  /** It stays the same when the case moves or loses its mark. */
  id: string;
  range: Range;
  label: string;
  /** What it is listed under: a case's data file, or a test's capability. */
  group?: string;
  /** None for a behaviour test. */
  saved?: SavedCase;
}

/** `text` is the editor's, if the file is open. Fails if the file is broken. Loads no model. */
export const ListCasesRequest = new RequestType<{ uri: string; text?: string }, ListedCase[], void>(
  'flipword/listCases',
);

export interface CasesParams {
  /** The cases file. */
  uri: string;
  cases: SavedCase[];
}

/** A behaviour test needs its file's lists, so it goes by its id in the `text` that it was listed from. */
export interface TestsParams {
  uri: string;
  text?: string;
  ids: string[];
}

/** How a behaviour test went, in words. */
export interface ShownResult {
  outcome: BehaviourResult['outcome'];
  title: string;
  lines: string[];
}

/** Answers when the run ends, with the last lines of its output. Results come as CaseResultNotification, with the same `runId`. */
export const RunCasesRequest = new RequestType<
  (CasesParams | TestsParams) & { runId: string },
  string[],
  void
>('flipword/runCases');
/** `row` is an index into the run's `cases` or `ids`. */
export const CaseResultNotification = new NotificationType<{
  runId: string;
  row: number;
  result: CaseResult | ShownResult;
}>('flipword/caseResult');

/** The text of a new file of behaviour tests. */
export const StarterSuiteRequest = new RequestType0<string, void>('flipword/starterSuite');

/** Removes the `knownFailure` mark of these cases on disk. */
export const ClearKnownFailuresRequest = new RequestType<CasesParams, null, void>(
  'flipword/clearKnownFailures',
);

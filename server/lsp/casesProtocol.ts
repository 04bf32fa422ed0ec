// The messages behind the Test Explorer. A case travels whole, and never as its place in a file that may have changed.
import { NotificationType, type Range, RequestType } from 'vscode-languageserver-protocol';
import type { CaseResult } from '../workspace/caseRunner';
import type { SavedCase } from '../workspace/caseSchema';

export interface ListedCase {
  /** It stays the same when the case moves or loses its mark. */
  id: string;
  range: Range;
  saved: SavedCase;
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

/** Answers when the run ends; its results come as CaseResultNotification, with the same `runId`. */
export const RunCasesRequest = new RequestType<CasesParams & { runId: string }, null, void>(
  'flipword/runCases',
);
/** `row` is an index into the run's `cases`. */
export const CaseResultNotification = new NotificationType<{
  runId: string;
  row: number;
  result: CaseResult;
}>('flipword/caseResult');

/** Removes the `knownFailure` mark of these cases on disk. */
export const ClearKnownFailuresRequest = new RequestType<CasesParams, null, void>(
  'flipword/clearKnownFailures',
);

// The messages behind the panel's explanation and the report's rules.
import { NotificationType, RequestType } from 'vscode-languageserver-protocol';
import type { Pattern } from '../analyses/rules/patterns';
import type { ExplanationState } from './panelState';
import type { FixParams } from './protocol';

/**
 * Explains what the panel shows, until it is cancelled. What is known comes as ExplanationNotification, with the same
 * `id`. Without `isAskedFor`, a command or an endpoint is sent nothing.
 */
export const ExplainRequest = new RequestType<{ id: number; isAskedFor: boolean }, null, void>(
  'flipword/explain',
);
export const ExplanationNotification = new NotificationType<{ id: number; state: ExplanationState }>(
  'flipword/explanation',
);

/** Lets the report look for rules in the file as it is now, where it would not unasked. */
export const FindRulesRequest = new RequestType<{ uri: string }, null, void>('flipword/findRules');
/** The fix that saves a rule's flips as cases. */
export const RuleCasesRequest = new RequestType<{ uri: string; pattern: Pattern }, FixParams, void>(
  'flipword/ruleCases',
);

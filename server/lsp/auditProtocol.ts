// The slow parts of the report. Each is asked for by itself, so that none holds up another.
import { RequestType, RequestType0 } from 'vscode-languageserver-protocol';
import type { AuditChoices, AuditPart, PartState } from '../workspace/reportContents';

export const AUDIT_PARTS: AuditPart[] = ['rules', 'map', 'negatives', 'slices', 'giveaways', 'drift'];

export interface AuditParams extends AuditChoices {
  uri: string;
  part: AuditPart;
  /** Of what the client has. */
  stamp?: string;
}

/** Null if the client should keep what it has. */
export const AuditRequest = new RequestType<AuditParams, PartState<unknown> | null, void>('flipword/audit');

/** Opens the helper models that the audit needs, downloading each if the user agrees. */
export const OpenFlagModelsRequest = new RequestType0<null, void>('flipword/openFlagModels');

/** The report as it stands, with every part of its audit, as one HTML file. */
export const ExportRequest = new RequestType<{ uri: string; comparedWith?: string }, string, void>(
  'flipword/exportReport',
);

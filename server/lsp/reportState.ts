import type { FlagName } from '../analyses/flags/flags';
import type { Report } from '../workspace/report';
import type { Audit, AuditChoices, AuditPart } from './auditProtocol';

/** What the server knows of one file at once. */
export interface ReportState {
  file: string;
  model: string;
  isScanning: boolean;
  report: Report;
  /** `skipped` says why a flag is not worked out at all. */
  flagging: { skipped: Partial<Record<FlagName, string>>; needsDownload: boolean; error?: string };
  error?: string;
}

export type ReportTab = 'model' | 'data';

/** What the user has chosen to see. The extension keeps it, as a command can change it too. */
export interface ReportChoices extends AuditChoices {
  tab: ReportTab;
  /** Whether the latest choice was of a file to compare with. The page then scrolls to the drift. */
  isAtDrift?: boolean;
}

/** All that the report's page shows. */
export interface ReportPageState extends ReportState {
  choices: ReportChoices;
  audit: Audit;
}

/** What the report's page asks of the extension. */
export type ReportAction =
  | {
      type: 'reveal';
      row: number;
      /** Up to 200 characters from the start of the row's text, to find a row that has moved. */
      text: string;
    }
  | { type: 'scan' }
  | { type: 'stop' }
  | { type: 'tab'; tab: ReportTab }
  | { type: 'label'; label?: string }
  | { type: 'compare' }
  | { type: 'stopComparing' }
  | { type: 'retry'; part: AuditPart }
  | { type: 'download' };

import type { Pattern } from '../analyses/rules/patterns';
import type { Audit, AuditChoices, AuditPart, ReportState } from '../workspace/reportContents';

export type { ReportState };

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
  | { type: 'findRules' }
  | { type: 'saveRule'; pattern: Pattern }
  | { type: 'download' }
  | { type: 'export' };

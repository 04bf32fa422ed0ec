import type { Report } from '../workspace/report';

/** All that the report's page shows of one file. */
export interface ReportState {
  file: string;
  model: string;
  isScanning: boolean;
  report: Report;
  error?: string;
}

/** What the report's page asks of the extension. */
export type ReportAction =
  | {
      type: 'reveal';
      row: number;
      line: number;
      /** Up to 200 characters from the start of the row's text, to find a row that has moved. */
      text: string;
    }
  | { type: 'scan' }
  | { type: 'stop' };

import type { OutOfDistribution } from '../analyses/outOfDistribution';
import type { TypoSensitivity } from '../analyses/typoSensitivity';
import type { AttackResult } from '../attack/attack';
import type { Flip } from '../attack/driver';
import type { Verdict } from '../workspace/examiner';

export type Distribution =
  | ({ kind: 'measured'; reference?: string } & OutOfDistribution)
  | { kind: 'needsDownload' }
  | { kind: 'unavailable'; reason: string };

/** All that the panel shows of one attack. The optional parts arrive as they are computed. */
export interface PanelState {
  status: 'running' | 'done' | 'stopped';
  /** Such as `reviews.csv:12`. */
  place: string;
  text: string;
  label: string | null;
  /** The other text of a pair. */
  partner?: { column: string; text: string };
  model: string;
  notices: string[];
  variants: Flip[];
  searchPrecision?: string;
  verdict?: Verdict;
  result?: Pick<AttackResult, 'outcome' | 'queries'>;
  /** The kinds of edit that were not tried, in words. */
  leftOut?: { message: string; needsDownload: boolean };
  sensitivity?: TypoSensitivity;
  distribution?: Distribution;
  error?: string;
}

export type HelperDownload = 'downloadSentenceModel' | 'downloadWordingModels';

/** What the panel asks of the extension. */
export type PanelAction = 'ready' | 'stop' | 'again' | 'chooseModel' | HelperDownload;

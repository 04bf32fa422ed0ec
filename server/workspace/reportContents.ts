// What the report's page is given, in the editor or in a saved file.
import type { Drift } from '../analyses/drift';
import type { FlagName } from '../analyses/flags/flags';
import type { Giveaway } from '../analyses/giveaways';
import type { Position } from '../analyses/map';
import type { Rule } from '../analyses/rules/rules';
import type { Slice } from '../analyses/slices';
import type { Replacement } from '../text/edits';
import type { Report } from './report';

/** What is known of one file at once. */
export interface ReportState {
  file: string;
  model: string;
  isScanning: boolean;
  report: Report;
  /** `skipped` says why a flag is not worked out at all. */
  flagging: { skipped: Partial<Record<FlagName, string>>; needsDownload: boolean; error?: string };
  error?: string;
}

/** Enough to show a row and to go to it. */
export interface RowLink {
  row: number;
  /** From 1. */
  line: number;
  /** The start of its text. */
  opening: string;
  isCut?: boolean;
}

export interface MapPoint extends Position, RowLink {
  /** Its place in the map's `labels`. */
  label?: number;
  flags?: FlagName[];
}

/** `text` is shortened, and is what `edits` are of. `before` and `after` are the model's answers. */
export interface RuleExample extends RowLink {
  text: string;
  edits: Replacement[];
  before: string;
  after: string;
  isSource: boolean;
}

export interface AuditContents {
  rules: { rules: (Omit<Rule, 'cases'> & { examples: RuleExample[] })[]; summary: string };
  /** `texts` is how many points there would be if all fitted. With `areRanges`, the labels stand for numbers. */
  map: { points: MapPoint[]; labels: string[]; areRanges: boolean; hasNegatives: boolean; texts: number };
  negatives: (RowLink & { label: string; similarity: number; nearestTo: string })[];
  slices: (Omit<Slice, 'examples' | 'places'> & { examples: (RowLink & { isWrong?: boolean })[] })[];
  giveaways: Giveaway[];
  drift: Drift & { names: [other: string, own: string]; description: string };
}

export type AuditPart = keyof AuditContents;

/** It has one of `content`, `note` and `error`. */
export interface PartState<Content> {
  /** Changes when what it was worked out from does. */
  stamp: string;
  content?: Content;
  /** Why there is nothing to show. */
  note?: string;
  /** What the user can do about `note`. */
  remedy?: 'scan' | 'download' | 'findRules';
  error?: string;
}

/** A part is missing while it is first worked out. */
export type Audit = { [Part in AuditPart]?: PartState<AuditContents[Part]> };

export interface AuditChoices {
  /** One of the map's, for the hard negatives. */
  label?: string;
  /** The path of a file to look for drift from, in place of the reference. */
  comparedWith?: string;
}

/** A report that stands alone. */
export interface SavedReport extends ReportState {
  audit: Audit;
  /** For each of the map's labels. None if there are too many. */
  negatives: Audit['negatives'][];
  /** What the figures leave out. */
  caveats: string[];
  /** Flipword's. */
  version: string;
}

// The slow parts of the report. Each is asked for by itself, so that none holds up another.
import { RequestType, RequestType0 } from 'vscode-languageserver-protocol';
import type { Drift } from '../analyses/drift';
import type { FlagName } from '../analyses/flags/flags';
import type { Giveaway } from '../analyses/giveaways';
import type { Position } from '../analyses/map';
import type { Slice } from '../analyses/slices';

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

export interface AuditContents {
  /** `texts` is how many points there would be if all fitted. With `areRanges`, the labels stand for numbers. */
  map: { points: MapPoint[]; labels: string[]; areRanges: boolean; hasNegatives: boolean; texts: number };
  negatives: (RowLink & { label: string; similarity: number; nearestTo: string })[];
  slices: (Omit<Slice, 'examples' | 'places'> & { examples: (RowLink & { isWrong?: boolean })[] })[];
  giveaways: Giveaway[];
  drift: Drift & { names: [other: string, own: string]; description: string };
}

export const AUDIT_PARTS = ['map', 'negatives', 'slices', 'giveaways', 'drift'] as const;
export type AuditPart = (typeof AUDIT_PARTS)[number];

/** It has one of `content`, `note` and `error`. */
export interface PartState<Content> {
  /** Changes when what it was worked out from does. */
  stamp: string;
  content?: Content;
  /** Why there is nothing to show. */
  note?: string;
  /** What the user can do about `note`. */
  remedy?: 'scan' | 'download';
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

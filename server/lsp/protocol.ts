// The messages that Flipword adds to the Language Server Protocol, typed once for both ends.
import {
  NotificationType,
  NotificationType0,
  type Range,
  RequestType,
  RequestType0,
} from 'vscode-languageserver-protocol';
import type { Example } from '../documents/dataSet';
import type { Proposal } from '../models/external/approval';
import type { Prediction } from '../models/prediction';
import type { Edit } from '../text/edits';
import type { Span } from '../text/spans';
import type { BindingChanges } from '../workspace/bind';
import type { Ignored } from '../workspace/configSchema';
import type { LabelChoices } from '../workspace/labelCheck';
import type { HelperDownload, PanelChoices, PanelState, PromptState } from './panelState';
import type { ReportState } from './reportState';

export const Commands = {
  attack: 'flipword.attack',
  chooseModel: 'flipword.chooseModel',
  exportReport: 'flipword.exportReport',
  downloadModel: 'flipword.downloadModel',
  configure: 'flipword.configure',
  mapLabels: 'flipword.mapLabels',
  approve: 'flipword.approve',
  setKey: 'flipword.setKey',
  forgetApprovals: 'flipword.forgetApprovals',
  openAsText: 'flipword.openAsText',
  openSample: 'flipword.openSample',
  createBehaviourTests: 'flipword.createBehaviourTests',
  pause: 'flipword.pause',
  resume: 'flipword.resume',
  scan: 'flipword.scan',
  stopScan: 'flipword.stopScan',
  report: 'flipword.report',
  reportSoFar: 'flipword.reportSoFar',
  compare: 'flipword.compare',
  fix: 'flipword.fix',
  undo: 'flipword.undo',
  pin: 'flipword.pin',
  unpin: 'flipword.unpin',
  menu: 'flipword.menu',
  showLog: 'flipword.showLog',
  downloadWordingModels: 'flipword.downloadWordingModels',
} as const;

/** The text view of `file:///a.parquet` is `flipword-view:/a.parquet.jsonl`. */
export const VIEW_SCHEME = 'flipword-view';
export const CELL_SCHEME = 'vscode-notebook-cell';

/** With a zero-width space where a lens, a list or the status bar would draw `$(name)` as an icon. */
export function plainTitle(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

/** Whether models may be used unasked. A workspace starts `unasked`, until the user runs a command in it. */
export type Activity = 'unasked' | 'on' | 'paused';
export const ActivityNotification = new NotificationType<{ activity: Activity }>('flipword/activity');

export type Obstacle = 'unasked' | 'paused' | 'download' | 'approval';
export const REMEDIES: Record<Obstacle, { title: string; command: string }> = {
  unasked: { title: 'Start checking', command: Commands.resume },
  paused: { title: 'Resume checking', command: Commands.resume },
  download: { title: 'Download the model', command: Commands.downloadModel },
  approval: { title: 'Check in the background…', command: Commands.approve },
};

export interface FileStatus {
  uri: string;
  /** None unless the file is bound and has rows. */
  model?: string;
  obstacle?: Obstacle;
  error?: string;
  isBusy: boolean;
  isScanning: boolean;
  rows: number;
  answered: number;
  complete: number;
}
export const StatusNotification = new NotificationType<FileStatus>('flipword/status');

/** Starts or stops checking every row. */
export const ScanRequest = new RequestType<
  { uri: string; isOn: boolean },
  'done' | 'needsModel' | 'declined',
  void
>('flipword/scan');
export const ReportRequest = new RequestType<{ uri: string }, ReportState, void>('flipword/report');
/** Where a row is now, given its number and the start of its text when it was reported. */
export const RowRangeRequest = new RequestType<{ uri: string; row: number; text: string }, Range, void>(
  'flipword/rowRange',
);

export interface Place {
  uri: string;
  /** Empty for a cursor. */
  range: Range;
  /** The server is sent only data files, so any other document comes along. `selection` is `range` in `text`. */
  source?: { text: string; languageId: string; selection: Span };
}

export interface AttackParams extends PanelChoices {
  /** By default, what the panel shows. A text is taken as a rewriting of that. */
  subject?: Place | { text: string };
  /** The cursor has moved, and the user asked for nothing: nothing is downloaded, asked or complained of. */
  isFollowing?: boolean;
  /** What the user has asked to download. Nothing else is even offered. */
  download?: HelperDownload;
}

/** Answers when the attack ends; its results come as PanelNotification. Only following meets an obstacle. */
export const AttackRequest = new RequestType<AttackParams, 'ended' | 'needsModel' | Obstacle, void>(
  'flipword/attack',
);
export const PanelNotification = new NotificationType<PanelState>('flipword/panel');
export const PromptNotification = new NotificationType<PromptState>('flipword/prompt');
/** With `isEdit`, following the cursor starts it again, even on the same text. */
export const StopNotification = new NotificationType<{ isEdit?: boolean }>('flipword/stop');
/** What the panel's models say of a text, in place of the one it shows. */
export const ScoreRequest = new RequestType<{ text: string }, Prediction[], void>('flipword/score');

/** A text as it was when something was found in it. */
export interface FixOrigin {
  uri: string;
  example: Omit<Example, 'record'>;
  /** If it is a row or part of one: its number, and a hash of all that is written for it. */
  row?: { number: number; written: string };
}
export interface CaseToSave {
  origin: FixOrigin;
  text: string;
  expected: string;
}
export type Fix =
  | { kind: 'addRow'; edits: Edit[] }
  | { kind: 'mend'; edits: Edit[] }
  | { kind: 'reword'; edits: Edit[] }
  | { kind: 'relabel'; label: string }
  | { kind: 'saveCase'; text: string; expected: string }
  /** Of several rows of one file: all are saved, or none, and one Undo takes them back. */
  | { kind: 'saveCases'; cases: CaseToSave[] }
  | { kind: 'notSame'; edit: Edit }
  | { kind: 'ignore' | 'heed'; entry: Ignored };
/** The fixes that change the data file, where the editor's own Undo reaches them. */
export const ROW_FIXES: readonly Fix['kind'][] = ['addRow', 'mend', 'reword', 'relabel'];
/** The fixes that go into the cases file. The others go into flipword.json. */
export const CASE_FIXES: readonly Fix['kind'][] = ['saveCase', 'saveCases'];
export interface Remedy {
  title: string;
  fix: Fix;
}
export interface FixParams {
  origin: FixOrigin;
  fix: Fix;
}
export interface FixResult {
  message: string;
  /** For a change that the editor's own Undo does not reach. */
  undoId?: number;
}
/** Fails if the row has changed since. */
export const FixRequest = new RequestType<FixParams, FixResult, void>('flipword/fix');
export const UndoRequest = new RequestType<{ id?: number }, FixResult, void>('flipword/undo');

export interface FileSetUp {
  /** The models that flipword.json names. */
  named: string[];
  demonstration: string;
  /** The model that the file is bound to. */
  model?: string;
  /** Where its text is sent, if that model is an endpoint. */
  origin?: string;
  /** If the file's rows are put to a prompt, a small model that writes. */
  writer?: string;
  /** Why its prompt has no model yet. */
  whyNoModel?: string;
  /** The `fit:` model of the file's own rows, if it has labels. */
  ownFit?: string;
  /** Empty if the file is not a data set. */
  columns: string[];
  textColumn?: string;
  labelColumn?: string | string[];
  pair?: [string, string];
}

export const FileSetUpRequest = new RequestType<{ uri: string }, FileSetUp, void>('flipword/fileSetUp');

export interface BindParams {
  uri: string;
  /** A model or a reference file may be given by its absolute path. */
  changes: BindingChanges;
  /** The folder to create flipword.json in, if there is none. */
  workspaceFolder?: string;
}

/** Records the changes, if the file and any new model open with them. False if the user declined the model. */
export const BindRequest = new RequestType<BindParams, boolean, void>('flipword/bind');
export type LabelQuestion = LabelChoices & { notice: string; isMismatch: boolean };
/** Null if the file's labels go with its model's, or the user declined the model. */
export const LabelsRequest = new RequestType<{ uri: string }, LabelQuestion | null, void>('flipword/labels');
/** The text of a Parquet or xlsx file, and the extension of its format. */
export const TextViewRequest = new RequestType<{ uri: string }, { text: string; extension: string }, void>(
  'flipword/textView',
);

/** How far a command or an endpoint may be used. */
export type Approval = 'onRequest' | 'background';
export interface InitializationOptions {
  /** The client keeps these, by the id of their proposal, out of any workspace's reach. */
  approvals?: Record<string, Approval>;
  activity?: Activity;
  /** The `flipword` section. Changes come as workspace/didChangeConfiguration. */
  settings?: unknown;
}
/** Server to client. Null if the user declines. */
export const ApprovalRequest = new RequestType<Proposal, Approval | null, void>('flipword/approval');
/** Server to client: a question that must be answered before the work goes on. */
export const ConfirmRequest = new RequestType<
  { question: string; detail: string; yes: string },
  boolean,
  void
>('flipword/confirm');
/** Asks the user again about a file's model, whatever they said before. */
export const ReapproveRequest = new RequestType<{ uri: string }, null, void>('flipword/reapprove');
export const ForgetApprovalsNotification = new NotificationType0('flipword/forgetApprovals');
/** Server to client: the key that the user stored for an origin. */
export const KeyRequest = new RequestType<{ origin: string }, string | null, void>('flipword/key');

/** Opens the model that a file is bound to, downloading it if the user agrees. */
export const OpenModelRequest = new RequestType<{ uri: string }, null, void>('flipword/openModel');

/** Opens the helper models that rewordings need, downloading them if the user agrees. */
export const OpenHelpersRequest = new RequestType0<null, void>('flipword/openHelpers');

export interface DownloadOffer {
  id: number;
  model: string;
  bytes: number;
}

/** Server to client. A client that accepts sends RunDownloadRequest, and answers when that has ended. */
export const OfferDownloadRequest = new RequestType<DownloadOffer, null, void>('flipword/offerDownload');
export const RunDownloadRequest = new RequestType<{ id: number }, null, void>('flipword/runDownload');
export const DownloadProgressNotification = new NotificationType<{ id: number; bytesDone: number }>(
  'flipword/downloadProgress',
);

export interface Viewport {
  uri: string;
  firstLine: number;
  lastLine: number;
}

export const ViewportNotification = new NotificationType<Viewport>('flipword/viewport');

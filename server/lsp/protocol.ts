// The messages that Flipword adds to the Language Server Protocol, typed once for both ends.
import { NotificationType, NotificationType0, type Range, RequestType } from 'vscode-languageserver-protocol';
import type { Proposal } from '../models/external/approval';
import type { BindingChanges } from '../workspace/bind';
import type { LabelChoices } from '../workspace/labelCheck';
import type { HelperDownload, PanelState } from './panelState';

export const Commands = {
  attack: 'flipword.attack',
  chooseModel: 'flipword.chooseModel',
  downloadModel: 'flipword.downloadModel',
  configure: 'flipword.configure',
  mapLabels: 'flipword.mapLabels',
  approve: 'flipword.approve',
  setKey: 'flipword.setKey',
  forgetApprovals: 'flipword.forgetApprovals',
  openAsText: 'flipword.openAsText',
} as const;

/** The text view of `file:///a.parquet` is `flipword-view:/a.parquet.jsonl`. */
export const VIEW_SCHEME = 'flipword-view';

export interface AttackParams {
  uri: string;
  /** Empty for a cursor. */
  range: Range;
  /** The text in `range`, since the server is not sent documents other than data files. */
  selectedText: string;
  /** What the user has asked to download. Nothing else is even offered. */
  download?: HelperDownload;
}

/** Answers when the attack ends; its results come as PanelNotification. Fails if there is nothing to attack. */
export const AttackRequest = new RequestType<AttackParams, 'ended' | 'needsModel', void>('flipword/attack');
export const PanelNotification = new NotificationType<PanelState>('flipword/panel');

export interface FileSetUp {
  /** The models that flipword.json names. */
  named: string[];
  demonstration: string;
  /** The model that the file is bound to. */
  model?: string;
  /** Where its text is sent, if that model is an endpoint. */
  origin?: string;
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
/** The client keeps approvals, by the id of their proposal, out of any workspace's reach. */
export interface InitializationOptions {
  approvals?: Record<string, Approval>;
}
/** Server to client. Null if the user declines. */
export const ApprovalRequest = new RequestType<Proposal, Approval | null, void>('flipword/approval');
/** Asks the user again about a file's model, whatever they said before. */
export const ReapproveRequest = new RequestType<{ uri: string }, null, void>('flipword/reapprove');
export const ForgetApprovalsNotification = new NotificationType0('flipword/forgetApprovals');
/** Server to client: the key that the user stored for an origin. */
export const KeyRequest = new RequestType<{ origin: string }, string | null, void>('flipword/key');

/** Opens the model that a file is bound to, downloading it if the user agrees. */
export const OpenModelRequest = new RequestType<{ uri: string }, null, void>('flipword/openModel');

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

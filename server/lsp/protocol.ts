// The messages that Flipword adds to the Language Server Protocol, typed once for both ends.
import { NotificationType, type Range, RequestType } from 'vscode-languageserver-protocol';
import type { HelperDownload, PanelState } from './panelState';

export const Commands = {
  attack: 'flipword.attack',
  chooseModel: 'flipword.chooseModel',
  downloadModel: 'flipword.downloadModel',
} as const;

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

/** The models that flipword.json names, and the demonstration model. */
export const KnownModelsRequest = new RequestType<
  { uri: string },
  { named: string[]; demonstration: string },
  void
>('flipword/knownModels');

export interface BindModelParams {
  uri: string;
  /** A hub id, a name from flipword.json, or a folder. */
  model: string;
  /** The folder to create flipword.json in, if there is none. */
  workspaceFolder?: string;
}

/** Opens the model and, if that works, records it. False if the user declined its download. */
export const BindModelRequest = new RequestType<BindModelParams, boolean, void>('flipword/bindModel');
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

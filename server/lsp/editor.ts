import { CodeLensRefreshRequest, type Connection, type Diagnostic } from 'vscode-languageserver/node';
import type { Proposal } from '../models/external/approval';
import type { ModelSource } from '../models/source';
import type { DownloadHandler } from '../runtime/hub/download';
import type { Checker } from './checker';
import { adviceOn, fileNote } from './diagnostics';
import { askBeforeDownloading } from './downloads';
import { type Approval, ApprovalRequest, type FileStatus, KeyRequest, StatusNotification } from './protocol';
import type { Services } from './services';

/** What the server needs of its client, where the extension and other editors differ. */
export interface Editor {
  download: DownloadHandler;
  /** Null if the user declines. */
  askApproval: (proposal: Proposal) => Promise<Approval | null>;
  /** What is said of a file as a whole. */
  notesOn: (checker: Checker, services: Services) => Diagnostic[];
  /** What has all of a file's findings, when there are too many to show. */
  fullList: string;
  storedKey?: (origin: string) => Promise<string | undefined>;
  showStatus?: (status: FileStatus) => void;
  refreshLenses?: () => void;
  /** Whether a file's rows are all checked unasked, since the editor does not say which are in view. */
  checksWhole?: (source: ModelSource, rows: number) => boolean;
  /** Whether an edit can name the version of the document that it is for. */
  takesVersionedEdits: () => boolean;
}

/** Flipword's own extension, which knows the messages of protocol.ts. */
export function extensionEditor(connection: Connection): Editor {
  return {
    download: askBeforeDownloading(connection),
    askApproval: (proposal) => connection.sendRequest(ApprovalRequest, proposal),
    notesOn({ results }) {
      const advice = adviceOn(results.basis?.examiner.labels);
      return advice ? [fileNote('unknown-labels', advice)] : [];
    },
    fullList: 'The report',
    storedKey: async (origin) => (await connection.sendRequest(KeyRequest, { origin })) ?? undefined,
    showStatus: (status) => void connection.sendNotification(StatusNotification, status),
    refreshLenses: () => void connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined),
    takesVersionedEdits: () => true,
  };
}

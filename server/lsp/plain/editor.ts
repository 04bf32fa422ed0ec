import prettyBytes from 'pretty-bytes';
import {
  type ClientCapabilities,
  type Connection,
  MessageType,
  ShowMessageNotification,
} from 'vscode-languageserver/node';
import type { Proposal } from '../../models/external/approval';
import { isExternal, type ModelSource } from '../../models/source';
import type { Download } from '../../runtime/hub/download';
import type { Checker } from '../checker';
import { orNothing } from '../dataFile';
import { fileNote } from '../diagnostics';
import type { Editor } from '../editor';
import { signalOf } from '../requests';
import type { Services } from '../services';
import { notesOn } from './notes';

/** A larger file would keep the processor busy for many minutes. */
const MAX_ROWS_UNASKED = 500;

/** An editor that knows only the standard protocol, and perhaps little of that. */
export class PlainEditor implements Editor {
  capabilities: ClientCapabilities = {};

  constructor(private readonly connection: Connection) {}

  /** Whether it can put a question to the user. If not, the title of the quick fix that they chose is the question. */
  get canAsk(): boolean {
    return !!this.capabilities.window?.showMessage;
  }

  readonly fullList = '"flipword check"';

  notesOn = (checker: Checker, services: Services) =>
    (orNothing(() => notesOn(checker, services)) ?? []).map(({ code, message }) => fileNote(code, message));

  takesVersionedEdits = () => !!this.capabilities.workspace?.workspaceEdit?.documentChanges;

  /** A command or an endpoint may cost money or time, so it is asked only about the rows near the cursor. */
  checksWhole = (source: ModelSource, rows: number) => !isExternal(source) && rows <= MAX_ROWS_UNASKED;

  askApproval = async ({ namedBy, action }: Proposal) =>
    this.canAsk &&
    (await this.agrees(`${namedBy} would ${action}, with hundreds of queries a row. Allow it?`, 'Allow'))
      ? ('background' as const)
      : null;

  /** Only a quick fix leads here: work in the background never downloads. */
  download = async (download: Download) => {
    const subject = `${download.model} (${prettyBytes(download.bytes)})`;
    if (!(await this.agrees(`Download ${subject} into the Hugging Face cache?`, 'Download')))
      throw new DOMException('The download was declined.', 'AbortError');
    if (!this.capabilities.window?.workDoneProgress) this.tell(`Downloading ${subject}.`);
    const progress = await this.connection.window.createWorkDoneProgress();
    progress.begin(`Downloading ${subject}`, 0, undefined, true);
    let reported = 0;
    const onProgress = (bytesDone: number) => {
      const percentage = Math.floor((100 * bytesDone) / download.bytes);
      if (percentage > reported) progress.report((reported = percentage));
    };
    await download.run(onProgress, signalOf(progress.token)).finally(() => {
      progress.done();
    });
  };

  /** For confirming what the user has just chosen, so it is true where they cannot be asked. */
  async agrees(question: string, yes: string): Promise<boolean> {
    if (!this.canAsk) return true;
    const answer = await this.connection.window.showWarningMessage(
      question,
      { title: yes },
      { title: 'Cancel' },
    );
    return answer?.title === yes;
  }

  tell(message: string, type: MessageType = MessageType.Info): void {
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message });
  }
}

import {
  type Connection,
  MessageType,
  ShowMessageNotification,
  type TextDocuments,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { Language } from '../language/language';
import { ModelRegistry } from '../models/registry';
import { Approvals } from './approvals';
import { BackgroundModels } from './backgroundModels';
import { Bindings } from './bindings';
import type { Checker } from './checker';
import { References } from './corpora';
import type { Editor } from './editor';
import { settingsSchema } from './settings';

/** What the server's features share. */
export class Services {
  /** Of the open data files, by URI. */
  readonly checkers = new Map<string, Checker>();
  readonly bindings = new Bindings(this.openText.bind(this));
  readonly references = new References(this);
  readonly approvals: Approvals;
  readonly registry: ModelRegistry;
  readonly language: Language;
  readonly background: BackgroundModels;
  readonly log: Connection['console'];
  settings = settingsSchema.parse({});

  constructor(
    readonly connection: Connection,
    readonly documents: TextDocuments<TextDocument>,
    readonly editor: Editor,
  ) {
    const showing = (type: MessageType) => (message: string) => {
      void connection.sendNotification(ShowMessageNotification.type, { type, message });
    };
    this.log = connection.console;
    this.approvals = new Approvals(editor.askApproval);
    this.registry = new ModelRegistry({
      download: editor.download,
      warn: showing(MessageType.Warning),
      log: this.log.info.bind(this.log),
      approve: (proposal) => this.approvals.obtain(proposal),
      storedKey: editor.storedKey,
      unsavedText: this.openText.bind(this),
      idleMinutes: () => this.settings.idleMinutes,
    });
    this.language = new Language(this.registry, showing(MessageType.Info));
    this.background = new BackgroundModels(this.registry, this.approvals);
  }

  /** The file's text in the editor, if it is open. */
  openText(file: string): string | undefined {
    return this.documents
      .all()
      .find(({ uri }) => uri.startsWith('file:') && URI.parse(uri).fsPath === file)
      ?.getText();
  }

  /** Call it when what may be shown has changed. */
  refresh(): void {
    for (const checker of this.checkers.values()) checker.refresh();
    this.refreshLenses();
  }

  refreshLenses(): void {
    this.editor.refreshLenses?.();
  }
}

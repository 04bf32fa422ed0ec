import {
  type CancellationToken,
  type CodeLens,
  CodeLensRefreshRequest,
  type Connection,
  MessageType,
  ShowMessageNotification,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI, Utils } from 'vscode-uri';
import { isDataFile } from '../documents/dataSet';
import { exampleAt } from '../documents/selection';
import { Language } from '../language/language';
import { ModelRegistry } from '../models/registry';
import { CONFIG_NAME } from '../workspace/fileNames';
import { Examiner } from '../workspace/examiner';
import { Approvals } from './approvals';
import { BackgroundModels } from './backgroundModels';
import { Bindings } from './bindings';
import { codeLensesOf, LENS_REACH_LINES, type LensData, predictionTitle } from './codeLenses';
import { DataFile, type Snapshot } from './dataFile';
import { Checker } from './diagnostics';
import { askBeforeDownloading } from './downloads';
import { attackForPanel } from './panelAttack';
import * as protocol from './protocol';
import { answering, signalOf } from './requests';
import { handleSetUp } from './setUp';

/** Routes the editor's messages to the features, and keeps the list of open data files. */
export class LanguageServer {
  private readonly documents = new TextDocuments(TextDocument);
  private readonly open = new Map<string, { file: DataFile; checker: Checker; lensedLine: number }>();
  private readonly registry: ModelRegistry;
  private readonly language: Language;
  private readonly bindings = new Bindings();
  private readonly approvals: Approvals;
  private readonly background: BackgroundModels;
  private latestAttack?: AbortController;

  constructor(private readonly connection: Connection) {
    const showing = (type: MessageType) => (message: string) => {
      void connection.sendNotification(ShowMessageNotification.type, { type, message });
    };
    this.approvals = new Approvals(connection);
    this.registry = new ModelRegistry({
      download: askBeforeDownloading(connection),
      warn: showing(MessageType.Warning),
      approve: (proposal) => this.approvals.obtain(proposal),
      storedKey: async (origin) =>
        (await connection.sendRequest(protocol.KeyRequest, { origin })) ?? undefined,
      unsavedText: (file) =>
        this.documents
          .all()
          .find(({ uri }) => uri.startsWith('file:') && URI.parse(uri).fsPath === file)
          ?.getText(),
    });
    this.language = new Language(this.registry, showing(MessageType.Info));
    this.background = new BackgroundModels(this.registry, this.approvals);
  }

  listen(): void {
    const { connection, documents, registry, bindings, approvals, background } = this;
    connection.onInitialize(({ initializationOptions }) => {
      approvals.reset((initializationOptions as protocol.InitializationOptions | undefined)?.approvals);
      return {
        capabilities: {
          textDocumentSync: TextDocumentSyncKind.Incremental,
          codeLensProvider: { resolveProvider: true },
          codeActionProvider: true,
        },
      };
    });
    connection.onShutdown(() => {
      registry.close();
    });

    documents.onDidOpen(({ document }) => {
      const name = Utils.basename(URI.parse(document.uri));
      if (!isDataFile(name) || name === CONFIG_NAME) return;
      const file = new DataFile(document, bindings);
      this.open.set(document.uri, {
        file,
        checker: new Checker(file, background, connection),
        lensedLine: 0,
      });
    });
    documents.onDidChangeContent(({ document }) => this.open.get(document.uri)?.checker.refresh());
    documents.onDidClose(({ document }) => {
      this.open.get(document.uri)?.checker.close();
      this.open.delete(document.uri);
    });
    connection.onDidChangeWatchedFiles(() => {
      this.refreshAll();
    });
    connection.onNotification(protocol.ViewportNotification, (viewport) => {
      this.scrolled(viewport);
    });

    connection.onCodeLens(({ textDocument }) => this.codeLenses(textDocument.uri));
    connection.onCodeLensResolve((lens, token) => this.resolveLens(lens, token));
    connection.onRequest(protocol.AttackRequest, answering(this.attack.bind(this)));
    handleSetUp({
      connection,
      documents,
      registry,
      bindings,
      approvals,
      refresh: this.refreshAll.bind(this),
    });

    documents.listen(connection);
    connection.listen();
  }

  private async attack(
    params: protocol.AttackParams,
    token: CancellationToken,
  ): Promise<'ended' | 'needsModel'> {
    const { uri, range, selectedText, download } = params;
    let snapshot: Snapshot | undefined;
    try {
      snapshot = this.open.get(uri)?.file.snapshot();
    } catch (error) {
      // A selection needs no rows.
      if (!selectedText.trim()) throw error;
    }
    const example = snapshot
      ? exampleAt(snapshot.dataSet.source, snapshot.dataSet, {
          start: snapshot.document.offsetAt(range.start),
          end: snapshot.document.offsetAt(range.end),
        })
      : exampleAt(selectedText, undefined, { start: 0, end: selectedText.length });
    const { source, options, reference } = this.bindings.of(uri);
    if (!source) return 'needsModel';

    // The panel shows one attack, so a new one silences the last.
    this.latestAttack?.abort();
    const attack = (this.latestAttack = new AbortController());
    const line = snapshot?.document.positionAt(example.span.start).line ?? range.start.line;
    await attackForPanel({
      registry: this.registry,
      language: this.language,
      source,
      example,
      place: `${Utils.basename(URI.parse(uri))}:${line + 1}`,
      examples: snapshot?.dataSet.examples ?? [],
      reference,
      download,
      examinerFor: (model) => {
        // The model may just have been downloaded or retrained.
        if (!snapshot?.isExaminedBy(model)) this.refreshAll();
        return snapshot?.examinerFor(model) ?? Examiner.open(model, [], options);
      },
      show: (state) => {
        if (!attack.signal.aborted) void this.connection.sendNotification(protocol.PanelNotification, state);
      },
      signal: AbortSignal.any([attack.signal, signalOf(token)]),
    });
    return 'ended';
  }

  private codeLenses(uri: string): CodeLens[] {
    const entry = this.open.get(uri);
    if (!entry) return [];
    entry.lensedLine = entry.file.viewport.firstLine;
    try {
      return codeLensesOf(entry.file, this.background);
    } catch {
      // The file's diagnostics say what is wrong.
      return [];
    }
  }

  private async resolveLens(lens: CodeLens, token: CancellationToken): Promise<CodeLens> {
    const { uri, row } = lens.data as LensData;
    const file = this.open.get(uri)?.file;
    const title =
      file && (await predictionTitle(file, row, this.background, signalOf(token)).catch(() => undefined));
    return { ...lens, command: { title: title ?? 'No prediction', command: '' } };
  }

  private scrolled({ uri, firstLine, lastLine }: protocol.Viewport): void {
    const entry = this.open.get(uri);
    if (!entry) return;
    entry.file.viewport = { firstLine, lastLine };
    entry.checker.refresh();
    if (Math.abs(firstLine - entry.lensedLine) > LENS_REACH_LINES / 2) this.refreshLenses();
  }

  private refreshAll(): void {
    for (const { checker } of this.open.values()) checker.refresh();
    this.refreshLenses();
  }

  private refreshLenses(): void {
    this.connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined);
  }
}

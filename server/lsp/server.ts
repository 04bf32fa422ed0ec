import {
  type Connection,
  type TextDocumentContentChangeEvent,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI, Utils } from 'vscode-uri';
import { countOf } from '../documents/lines';
import { filesOf } from '../models/source';
import { CASES_NAME, CONFIG_NAME } from '../workspace/fileNames';
import { handleCases } from './cases';
import { Checker } from './checker';
import { codeActionsAt } from './codeActions';
import { codeLensesOf, LENS_REACH_LINES } from './codeLenses';
import { DataFile, type Lines, orNothing } from './dataFile';
import { handleFixes } from './fixes';
import { hoverAt } from './hover';
import { handlePanel } from './panel';
import { promptActionsAt } from './promptViews';
import * as protocol from './protocol';
import { handleReport } from './report';
import { Services } from './services';
import { settingsSchema } from './settings';
import { handleSetUp } from './setUp';
import { fileOf } from './uris';

/** Routes the editor's messages to the features, and keeps the list of open data files. */
export function serve(connection: Connection): void {
  const documents = new TextDocuments<TextDocument>({
    create: TextDocument.create,
    update(document, changes, version) {
      checkers.get(document.uri)?.file.noteEdit(changes.flatMap(linesOf));
      return TextDocument.update(document, changes, version);
    },
  });
  const services = new Services(connection, documents);
  const { checkers, background } = services;

  connection.onInitialize(({ initializationOptions }) => {
    const { approvals, activity, settings } = (initializationOptions ?? {}) as protocol.InitializationOptions;
    services.approvals.reset(approvals);
    services.settings = settingsSchema.parse(settings);
    background.activity = activity ?? 'on';
    return {
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        codeLensProvider: {},
        codeActionProvider: { codeActionKinds: ['quickfix'] },
        hoverProvider: true,
      },
    };
  });
  connection.onShutdown(() => {
    services.registry.close();
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    services.settings = settingsSchema.parse((settings as { flipword?: unknown } | null)?.flipword);
    services.refresh();
  });
  connection.onNotification(protocol.ActivityNotification, ({ activity }) => {
    background.activity = activity;
    services.refresh();
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) {
      if (uri.endsWith(`/${CONFIG_NAME}`)) services.refresh();
      // An open file's text comes with its edits.
      else if (!documents.get(uri)) changed(uri);
    }
  });

  documents.onDidOpen(({ document }) => {
    const name = Utils.basename(URI.parse(document.uri));
    if (name !== CONFIG_NAME && name !== CASES_NAME)
      checkers.set(document.uri, new Checker(new DataFile(document, services.bindings), services));
  });
  /** A file's results also follow the files of its model, its reference and its prompts. */
  const changed = (uri: string) => {
    for (const [own, checker] of checkers) {
      const source = checker.results.basis?.source;
      const sources = [
        ...(source ? filesOf(source) : []),
        checker.results.basis?.reference,
        ...checker.prompts.files,
      ];
      if (own === uri || sources.includes(fileOf(uri) ?? uri)) checker.follow();
    }
  };
  documents.onDidChangeContent(({ document }) => {
    changed(document.uri);
  });
  documents.onDidClose(({ document }) => {
    checkers.get(document.uri)?.close();
    checkers.delete(document.uri);
    changed(document.uri);
  });
  connection.onNotification(protocol.ViewportNotification, ({ uri, ...lines }) => {
    const checker = checkers.get(uri);
    if (!checker) return;
    const isFar = Math.abs(lines.firstLine - checker.file.viewport.firstLine) > LENS_REACH_LINES / 2;
    checker.file.viewport = lines;
    checker.follow();
    if (isFar) services.refreshLenses();
  });

  /** These draw on what is known already, so they are quick. If the file cannot be read, its diagnostics say why. */
  const viewOf = async <T>(uri: string, view: (checker: Checker) => T) => {
    const checker = checkers.get(uri);
    await checker?.file.whenWorthReading();
    return (checker && orNothing(() => view(checker))) ?? null;
  };
  connection.onCodeLens(({ textDocument }) =>
    viewOf(textDocument.uri, (checker) => codeLensesOf(checker, services)),
  );
  connection.onHover(({ textDocument, position }) =>
    viewOf(textDocument.uri, (checker) => hoverAt(checker, position)),
  );
  connection.onCodeAction((params) =>
    viewOf(params.textDocument.uri, (checker) => [
      ...promptActionsAt(checker, params),
      ...codeActionsAt(checker, params),
    ]),
  );
  for (const handle of [handleSetUp, handlePanel, handleFixes, handleReport, handleCases]) handle(services);

  documents.listen(connection);
  connection.listen();
}

function linesOf(change: TextDocumentContentChangeEvent): Lines[] {
  if (!('range' in change)) return [];
  const firstLine = change.range.start.line;
  return [{ firstLine, lastLine: firstLine + countOf(change.text, '\n') }];
}

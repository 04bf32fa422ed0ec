import { type Connection, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { handleCases } from './cases';
import { codeActionsAt } from './codeActions';
import { codeLensesOf, LENS_REACH_LINES } from './codeLenses';
import { followDocuments, viewOf } from './documents';
import { extensionEditor } from './editor';
import { handleFixes } from './fixes';
import { hoverAt } from './hover';
import { handlePanel } from './panel';
import { promptActionsAt } from './promptViews';
import * as protocol from './protocol';
import { handleReport } from './report';
import { settingsSchema } from './settings';
import { handleSetUp } from './setUp';

/** Routes the extension's messages to the features. */
export function serve(connection: Connection): void {
  const services = followDocuments(connection, extensionEditor(connection));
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
  connection.onDidChangeConfiguration(({ settings }) => {
    services.settings = settingsSchema.parse((settings as { flipword?: unknown } | null)?.flipword);
    services.refresh();
  });
  connection.onNotification(protocol.ActivityNotification, ({ activity }) => {
    background.activity = activity;
    services.refresh();
  });
  connection.onNotification(protocol.ViewportNotification, ({ uri, ...lines }) => {
    const checker = checkers.get(uri);
    if (!checker) return;
    const isFar = Math.abs(lines.firstLine - checker.file.viewport.firstLine) > LENS_REACH_LINES / 2;
    checker.file.viewport = lines;
    checker.follow();
    if (isFar) services.refreshLenses();
  });

  connection.onCodeLens(({ textDocument }) =>
    viewOf(services, textDocument.uri, (checker) => codeLensesOf(checker, services)),
  );
  connection.onHover(({ textDocument, position }) =>
    viewOf(services, textDocument.uri, (checker) => hoverAt(checker, position)),
  );
  connection.onCodeAction((params) =>
    viewOf(services, params.textDocument.uri, (checker) => [
      ...promptActionsAt(checker, params),
      ...codeActionsAt(checker, params),
    ]),
  );
  for (const handle of [handleSetUp, handlePanel, handleFixes, handleReport, handleCases]) handle(services);

  connection.listen();
}

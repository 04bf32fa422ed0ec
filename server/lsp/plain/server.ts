import { type Connection, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import type { Checker } from '../checker';
import { followDocuments, viewOf } from '../documents';
import { answering } from '../requests';
import { settingsSchema } from '../settings';
import { fileOf } from '../uris';
import { PLAIN_COMMANDS, PlainCommands } from './commands';
import { PlainEditor } from './editor';
import { plainHoverAt } from './hover';
import { pollForChanges } from './polling';

/** How many lines on each side of the cursor are taken to be in view. */
const REACH_LINES = 25;

/** Serves an editor that knows none of Flipword's own messages. */
export function servePlainly(connection: Connection): void {
  const editor = new PlainEditor(connection);
  const services = followDocuments(connection, editor);
  const commands = new PlainCommands(services, editor);

  /** An editor with nothing to say sends null or `{}`, which leaves what it said before. */
  const configure = (given: unknown) => {
    const { flipword, settings } = (given ?? {}) as { flipword?: unknown; settings?: { flipword?: unknown } };
    const section = flipword ?? settings?.flipword ?? settings ?? given;
    if (!Object.keys(section ?? {}).some((name) => name in settingsSchema.parse({}))) return false;
    services.settings = settingsSchema.parse(section);
    services.refresh();
    return true;
  };
  const pullSettings = () => {
    if (editor.capabilities.workspace?.configuration)
      connection.workspace.getConfiguration('flipword').then(configure, () => undefined);
  };

  connection.onInitialize((params) => {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- many editors send only rootUri
    const { capabilities, workspaceFolders, rootUri } = params;
    editor.capabilities = capabilities;
    commands.roots = [...(workspaceFolders ?? []).map(({ uri }) => uri), rootUri].flatMap(
      (uri) => (uri ? fileOf(uri) : undefined) ?? [],
    );
    configure(params.initializationOptions);
    return {
      serverInfo: { name: 'Flipword', version },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        codeActionProvider: !capabilities.textDocument?.codeAction?.codeActionLiteralSupport || {
          codeActionKinds: ['quickfix'],
        },
        executeCommandProvider: { commands: PLAIN_COMMANDS },
        hoverProvider: true,
      },
    };
  });
  connection.onInitialized(pullSettings);
  connection.onDidChangeConfiguration(({ settings }) => {
    if (!configure(settings)) pullSettings();
  });

  /** The protocol does not say what is in view, but the user is where they edit, hover or ask for fixes. */
  const lookAt = (checker: Checker | undefined, line: number | undefined) => {
    if (!checker || line === undefined) return;
    const { firstLine, lastLine } = checker.file.viewport;
    if (firstLine <= line && line <= lastLine) return;
    checker.file.viewport = { firstLine: Math.max(0, line - REACH_LINES), lastLine: line + REACH_LINES };
    checker.follow();
  };
  services.documents.onDidChangeContent(({ document }) => {
    const checker = services.checkers.get(document.uri);
    lookAt(checker, checker?.file.edited[0]?.firstLine);
  });
  connection.onHover(({ textDocument: { uri }, position }) => {
    lookAt(services.checkers.get(uri), position.line);
    return viewOf(services, uri, (checker) => plainHoverAt(checker, position));
  });
  connection.onCodeAction((params) => {
    const { uri } = params.textDocument;
    lookAt(services.checkers.get(uri), params.range.start.line);
    return viewOf(services, uri, (checker) => commands.actionsAt(checker, params));
  });
  connection.onExecuteCommand(answering(commands.execute.bind(commands)));

  pollForChanges(services);
  connection.listen();
}

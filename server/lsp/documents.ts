import {
  type Connection,
  type TextDocumentContentChangeEvent,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI, Utils } from 'vscode-uri';
import { countOf } from '../documents/lines';
import { CASES_NAME, CONFIG_NAME, isBehaviourFile } from '../workspace/fileNames';
import { Checker } from './checker';
import { DataFile, type Lines, orNothing } from './dataFile';
import type { Editor } from './editor';
import { Services } from './services';
import { fileOf } from './uris';

/** Keeps a checker for each open data file, whatever the editor. */
export function followDocuments(connection: Connection, editor: Editor): Services {
  const documents = new TextDocuments<TextDocument>({
    create: TextDocument.create,
    update(document, changes, version) {
      checkers.get(document.uri)?.file.noteEdit(changes.flatMap(linesOf));
      return TextDocument.update(document, changes, version);
    },
  });
  const services = new Services(connection, documents, editor);
  const { checkers } = services;

  const changed = (uri: string) => {
    for (const [own, checker] of checkers)
      if (own === uri || checker.otherFiles.includes(fileOf(uri) ?? uri)) checker.follow();
  };
  documents.onDidOpen(({ document }) => {
    const name = Utils.basename(URI.parse(document.uri));
    if (name !== CONFIG_NAME && name !== CASES_NAME && !isBehaviourFile(name))
      checkers.set(document.uri, new Checker(new DataFile(document, services.bindings), services));
  });
  documents.onDidChangeContent(({ document }) => {
    changed(document.uri);
  });
  documents.onDidClose(({ document }) => {
    checkers.get(document.uri)?.close();
    checkers.delete(document.uri);
    changed(document.uri);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) {
      if (uri.endsWith(`/${CONFIG_NAME}`)) services.refresh();
      // An open file's text comes with its edits.
      else if (!documents.get(uri)) changed(uri);
    }
  });

  const close = () => {
    services.registry.close();
  };
  connection.onShutdown(() => {
    for (const checker of checkers.values()) checker.close();
    checkers.clear();
    close();
  });
  // An editor that crashes sends no shutdown, and must leave no user's command running.
  process.once('exit', close);
  documents.listen(connection);
  return services;
}

/** A view draws on what is known already, so it is quick. If the file cannot be read, its diagnostics say why. */
export async function viewOf<T>({ checkers }: Services, uri: string, view: (checker: Checker) => T) {
  const checker = checkers.get(uri);
  await checker?.file.whenWorthReading();
  return (checker && orNothing(() => view(checker))) ?? null;
}

function linesOf(change: TextDocumentContentChangeEvent): Lines[] {
  if (!('range' in change)) return [];
  const firstLine = change.range.start.line;
  return [{ firstLine, lastLine: firstLine + countOf(change.text, '\n') }];
}

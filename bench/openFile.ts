import { EventEmitter, on } from 'node:events';
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import * as lsp from 'vscode-languageserver-protocol/node';
import { DEMONSTRATION_MODEL, type Example } from '../server';
import { cacheFolder } from '../server/installation';
import type { PanelState } from '../server/lsp/panelState';
import * as protocol from '../server/lsp/protocol';
import { startLanguageServer } from './lspClient';

interface Events {
  diagnostics: lsp.PublishDiagnosticsParams;
  status: protocol.FileStatus;
  panel: PanelState;
  lensesOutdated: null;
}

export const csvOf = (rows: Pick<Example, 'text' | 'label'>[]) =>
  Papa.unparse(
    rows.map(({ text, label }) => [text, label]),
    { newline: '\n' },
  );

/** A CSV open in the language server, bound to the demonstration model, with no stored results. */
export function openFile(scratch: string, rows: Example[], settings?: object) {
  return openText(scratch, { name: 'rows.csv', text: `text,label\n${csvOf(rows)}\n`, settings });
}

/** `shelves` are the parts of the user's cache that it may use. */
export async function openText(
  scratch: string,
  {
    name,
    text,
    settings,
    shelves = ['models', 'vectors'],
  }: { name: string; text: string; settings?: object; shelves?: string[] },
) {
  const folder = mkdtempSync(path.join(scratch, 'editor-'));
  for (const shelf of shelves) {
    mkdirSync(cacheFolder(shelf), { recursive: true });
    symlinkSync(cacheFolder(shelf), path.join(folder, shelf), 'junction');
  }
  const bindings = [{ files: '*.csv', model: DEMONSTRATION_MODEL }];
  writeFileSync(path.join(folder, 'flipword.json'), JSON.stringify({ bindings }));
  const server = await startLanguageServer({ FLIPWORD_CACHE: folder }, { settings });
  const { connection } = server;
  const events = new EventEmitter();
  connection.onNotification(
    lsp.PublishDiagnosticsNotification.type,
    (sent) => void events.emit('diagnostics', sent),
  );
  connection.onNotification(protocol.StatusNotification, (sent) => void events.emit('status', sent));
  connection.onNotification(protocol.PanelNotification, (sent) => void events.emit('panel', sent));
  connection.onRequest(lsp.CodeLensRefreshRequest.type, () => void events.emit('lensesOutdated', null));

  const { href: uri } = pathToFileURL(path.join(folder, name));
  const textDocument = { uri };
  let version = 1;
  await connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
    textDocument: { uri, version, languageId: 'plaintext', text },
  });
  return {
    ...server,
    uri,
    events,
    async next<Name extends keyof Events>(
      name: Name,
      test: (sent: Events[Name]) => boolean | Promise<boolean>,
    ) {
      for await (const [sent] of on(events, name)) if (await test(sent as Events[Name])) return;
    },
    /** Gives the new version. */
    edit(range: lsp.Range, text: string) {
      void connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
        textDocument: { uri, version: ++version },
        contentChanges: [{ range, text }],
      });
      return version;
    },
    scrollTo: (firstLine: number, lines: number) =>
      connection.sendNotification(protocol.ViewportNotification, {
        uri,
        firstLine,
        lastLine: firstLine + lines - 1,
      }),
    lenses: async () => (await connection.sendRequest(lsp.CodeLensRequest.type, { textDocument })) ?? [],
    hover: (line: number) =>
      connection.sendRequest(lsp.HoverRequest.type, { textDocument, position: { line, character: 8 } }),
  };
}

export type OpenFile = Awaited<ReturnType<typeof openFile>>;

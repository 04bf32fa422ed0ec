import type { CancellationToken } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { readTextFile } from '../documents/file';
import { hashOf } from '../installation';
import { runCases } from '../workspace/caseRunner';
import { clearKnownFailures, identityOf, readCases } from '../workspace/cases';
import { rangeOf } from '../workspace/findings';
import * as protocol from './casesProtocol';
import { answering, signalOf } from './requests';
import type { Services } from './services';

/** Answers the Test Explorer's requests. */
export function handleCases({ connection, registry }: Services): void {
  connection.onRequest(
    protocol.ListCasesRequest,
    answering(({ uri, text }) => listCases(URI.parse(uri).fsPath, text)),
  );
  connection.onRequest(
    protocol.RunCasesRequest,
    answering(async ({ uri, cases, runId }, token: CancellationToken) => {
      const results = runCases(registry, URI.parse(uri).fsPath, cases, { signal: signalOf(token) });
      for await (const { row, result } of results)
        await connection.sendNotification(protocol.CaseResultNotification, { runId, row, result });
      return null;
    }),
  );
  connection.onRequest(
    protocol.ClearKnownFailuresRequest,
    answering(({ uri, cases }) => {
      clearKnownFailures(URI.parse(uri).fsPath, cases);
      return null;
    }),
  );
}

function listCases(file: string, text = readTextFile(file)): protocol.ListedCase[] {
  const document = TextDocument.create(file, '', 0, text);
  const copies = new Map<string, number>();
  return readCases(file, text).map(({ span, ...saved }) => {
    const identity = identityOf(saved);
    const copy = copies.get(identity) ?? 0;
    copies.set(identity, copy + 1);
    return { id: hashOf([identity, copy]), range: rangeOf(document, span), saved };
  });
}

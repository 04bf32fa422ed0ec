import type { CancellationToken } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { starterText } from '../analyses/behaviour/starter';
import { readTextFile } from '../documents/file';
import { defined } from '../errors';
import { type CaseResult, runCases } from '../workspace/caseRunner';
import { clearKnownFailures, identityOf, readCases } from '../workspace/cases';
import { isBehaviourFile } from '../workspace/fileNames';
import { rangeOf } from '../workspace/findings';
import { readTests, runTests } from './behaviour';
import { withIds } from './itemIds';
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
    answering(async ({ uri, runId, ...chosen }, token: CancellationToken) => {
      const [file, signal] = [URI.parse(uri).fsPath, signalOf(token)];
      const send = (row: number, result: CaseResult | protocol.ShownResult) =>
        connection.sendNotification(protocol.CaseResultNotification, { runId, row, result });
      if ('ids' in chosen) return runTests(registry, { file, ...chosen }, signal, send);
      for await (const { row, result } of runCases(registry, file, chosen.cases, { signal }))
        await send(row, result);
      return [];
    }),
  );
  connection.onRequest(protocol.StarterSuiteRequest, () => starterText());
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
  if (isBehaviourFile(file)) {
    return readTests(file, text).tests.map(({ id, item: { span, name, capability } }) => ({
      id,
      range: rangeOf(document, defined(span)),
      label: name,
      group: capability,
    }));
  }
  return withIds(readCases(file, text), identityOf).map(({ id, item: { span, ...saved } }) => ({
    id,
    range: rangeOf(document, span),
    label: saved.text,
    group: saved.file,
    saved,
  }));
}

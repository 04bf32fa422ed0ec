import path from 'node:path';
import { CodeActionKind, type Connection, type TextDocuments } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { isDataFile } from '../documents/dataSet';
import { readDataSet, readSource } from '../documents/file';
import { isCancellation } from '../errors';
import { proposalOf } from '../models/external/approval';
import type { ModelRegistry } from '../models/registry';
import { DEMONSTRATION_MODEL, isExternal } from '../models/source';
import type { Approvals } from './approvals';
import type { Bindings, Bound } from './bindings';
import { Snapshot } from './dataFile';
import { LABELS_CODE } from './diagnostics';
import * as protocol from './protocol';
import { answering } from './requests';
import { fileOf } from './uris';

export interface SetUp {
  connection: Connection;
  documents: TextDocuments<TextDocument>;
  registry: ModelRegistry;
  bindings: Bindings;
  approvals: Approvals;
  /** Called when what may be shown has changed. */
  refresh: () => void;
}

/** Answers the requests by which the user gives a file its model, columns and labels. */
export function handleSetUp({ connection, documents, registry, bindings, approvals, refresh }: SetUp): void {
  const dataDocument = (uri: string) => (isDataFile(URI.parse(uri).path) ? documents.get(uri) : undefined);
  const snapshotOf = (uri: string, bound: Bound = bindings.of(uri)) => {
    const document = dataDocument(uri);
    return document && new Snapshot(document, bound);
  };
  /** A file that cannot be read as rows may still have a model, for its selections. */
  const readable = (uri: string, bound?: Bound) => {
    try {
      return snapshotOf(uri, bound)?.dataSet;
    } catch {
      return undefined;
    }
  };
  /** Null if the user declined or cancelled. */
  const changing = async <T>(change: Promise<T>) => {
    try {
      return await change;
    } catch (error) {
      if (isCancellation(error)) return null;
      throw error;
    } finally {
      refresh();
    }
  };

  connection.onRequest(
    protocol.FileSetUpRequest,
    answering(({ uri }): protocol.FileSetUp => {
      const { textColumn, labelColumn, pair, columns } = readable(uri) ?? {};
      return {
        named: bindings.namedModels(uri),
        demonstration: DEMONSTRATION_MODEL,
        ...bindings.modelFacts(uri),
        ...(labelColumn !== undefined && { ownFit: `fit:${fileOf(uri) ?? ''}` }),
        // Any file with columns has a first, whatever is wrong with its binding.
        columns: columns ?? readable(uri, { columns: { textColumn: '1' }, options: {} })?.columns ?? [],
        ...{ textColumn, labelColumn, pair },
      };
    }),
  );

  connection.onRequest(
    protocol.BindRequest,
    answering(async (params) => {
      const { uri, changes } = params;
      const tryOut = async (bound: Bound) => {
        if (changes.textColumn) snapshotOf(uri, bound);
        if (changes.reference && bound.reference)
          await readDataSet(bound.reference.file, bound.reference.columns);
        if (changes.model && bound.source) await registry.open(bound.source, readable(uri, bound)?.examples);
      };
      return (await changing(bindings.bind(params, tryOut))) !== null;
    }),
  );

  const examinerOf = async (uri: string) => {
    const snapshot = snapshotOf(uri);
    return (
      snapshot?.source &&
      snapshot.examinerFor(await registry.open(snapshot.source, snapshot.dataSet.examples))
    );
  };
  connection.onRequest(
    protocol.OpenModelRequest,
    answering(({ uri }) => changing(examinerOf(uri)).then(() => null)),
  );
  connection.onRequest(
    protocol.LabelsRequest,
    answering(async ({ uri }) => {
      const { notice, choices, isMismatch = false } = (await changing(examinerOf(uri)))?.labels ?? {};
      return notice && choices ? { ...choices, notice, isMismatch } : null;
    }),
  );

  connection.onRequest(
    protocol.ReapproveRequest,
    answering(async ({ uri }) => {
      const { source } = bindings.of(uri);
      if (source && isExternal(source)) await changing(approvals.ask(proposalOf(source)));
      return null;
    }),
  );
  connection.onNotification(protocol.ForgetApprovalsNotification, () => {
    approvals.reset();
    registry.closeExternalModels();
    refresh();
  });

  connection.onRequest(
    protocol.TextViewRequest,
    answering(async ({ uri }) => {
      const { source, fileName } = await readSource(fileOf(uri) ?? '', bindings.of(uri).columns);
      return { text: source, extension: path.extname(fileName) };
    }),
  );

  connection.onCodeAction(({ textDocument: { uri }, context }) =>
    context.diagnostics
      .filter(({ code, source }) => source === 'Flipword' && code === LABELS_CODE)
      .map((diagnostic) => {
        const title = 'Choose what the labels mean…';
        const command = { title, command: protocol.Commands.mapLabels, arguments: [uri] };
        return { title, kind: CodeActionKind.QuickFix, diagnostics: [diagnostic], command };
      }),
  );
}
